"""The one downloader, against a host that misbehaves in each known way."""

import gzip
import hashlib
import random
import ssl
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
import trustme

from engine.sources import download
from engine.sources.download import FetchError
from tests.sources.mirror import Answer, Mirror

FILE, URL = "/host.test/file", "https://host.test/file"
BODY = random.Random(0).randbytes(1_000_000)


@pytest.fixture
def get(mirror, tmp_path):
    mirror.files[FILE] = BODY

    def get(limit=2_000_000, checksums=(), on_bytes=lambda here, size: None):
        download.download(URL, tmp_path / "got" / "file", limit, on_bytes, checksums)
        return (tmp_path / "got" / "file").read_bytes()

    return get


def cut(after):
    return lambda request, right: replace(right, sent=after)


def test_an_unchanged_file_is_not_sent_again(mirror, get):
    assert get() == get(on_bytes=pytest.fail) == BODY
    mirror.files[FILE] = b"newer"
    assert get() == b"newer"
    assert mirror.requests[0].headers["User-Agent"].startswith("movierec/")


def test_a_transfer_that_keeps_breaking_is_resumed_to_its_end(mirror, get):
    mirror.fail(FILE, cut(140_000))
    assert get() == BODY
    assert len(mirror.requests) > len(download.WAITS) + 1
    assert all("Range" in request.headers for request in mirror.requests[1:])


def test_a_cancelled_download_is_resumed_by_the_next(mirror, get):
    def cancel(here, size):
        if here > size / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        get(on_bytes=cancel)
    assert get() == BODY
    assert int(mirror.requests[1].headers["Range"][6:-1]) >= len(BODY) / 2


@pytest.mark.parametrize("honours_if_range", [True, False])
def test_a_file_that_changes_midway_is_never_spliced(mirror, get, honours_if_range):
    newer = BODY[::-1]

    def change(request, right):
        if mirror.files[FILE] == BODY:
            mirror.files[FILE] = newer
            return replace(right, sent=300_000)
        if "Range" in request.headers and not honours_if_range:
            start = int(request.headers["Range"][6:-1])
            span = {"Content-Range": f"bytes {start}-{len(newer) - 1}/{len(newer)}"}
            return Answer(206, newer[start:], right.headers | span)
        return right

    mirror.fail(FILE, change)
    assert get() == newer


def test_a_refused_range_starts_again(mirror, get):
    mirror.fail(
        FILE,
        lambda request, right: Answer(416) if "Range" in request.headers else cut(99_999)(0, right),
        times=2,
    )
    assert get() == BODY


def test_waits_grow_and_retry_after_is_obeyed(mirror, get):
    mirror.fail(FILE, Answer(503), times=3)
    assert (get(), mirror.waits) == (BODY, [1, 2, 4])
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=200), usegmt=True)
    for retry_after, least in (("37", 37), (soon, 100), ("nonsense", 1)):
        mirror.fail(FILE, Answer(429, b"<html>", {"Retry-After": retry_after}), times=1)
        assert get() == BODY
        assert least <= mirror.waits[-1] <= 200


@pytest.mark.parametrize(
    ("fault", "cause", "tries"),
    [
        (Answer(404), "error 404", 1),
        (Answer(500), "error 500", 5),
        (Answer(429, headers={"Retry-After": "3600"}), "asks for 60 minutes", 1),
        (Answer(200, b"whole", sent=2), "cut short", 5),
        (Answer(200, bytes(2_000_001)), "far more", 1),
        (Answer(200, bytes(2_000_001), {"Content-Length": None}), "far more", 1),
    ],
)
def test_a_lasting_fault_is_named_and_the_old_file_stays(
    mirror, get, tmp_path, fault, cause, tries
):
    get()
    mirror.fail(FILE, fault)
    with pytest.raises(FetchError, match=cause):
        get()
    assert len(mirror.requests) == 1 + tries
    assert (tmp_path / "got" / "file").read_bytes() == BODY


def test_a_silent_host(mirror, get, monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT", 0.05)
    mirror.fail(FILE, lambda request, right: mirror.finished.wait())
    with pytest.raises(FetchError, match="stopped answering"):
        get()
    assert mirror.waits == [1, 2], "someone who is offline is told soon"


def test_a_checksum_is_held_to(mirror, get, tmp_path):
    with pytest.raises(FetchError, match="checksum"):
        get(checksums=["md5:0"])
    assert not list((tmp_path / "got").iterdir())
    right = ["sha256:0", f"md5:{hashlib.md5(BODY).hexdigest()}"]
    assert get(checksums=right) == get(checksums=right) == BODY
    assert len(mirror.requests) == 2


def test_a_redirect_stays_on_the_mirror(mirror, get):
    mirror.files["/cdn.test/file"] = b"moved"
    mirror.fail(FILE, Answer(302, headers={"Location": "https://cdn.test/file"}))
    assert download._mirrored("https://cdn.test/file") == f"{mirror.url}/cdn.test/file"
    assert get() == b"moved"


def test_the_limit_is_on_what_an_answer_unpacks_to(mirror):
    mirror.fail(FILE, Answer(200, gzip.compress(bytes(10**7)), {"Content-Encoding": "gzip"}))
    with pytest.raises(FetchError, match="far more"):
        download.fetch(URL, {"query": "?"}, "text/csv", 10**6)


@pytest.mark.parametrize("has_lapsed", [False, True])
def test_only_a_valid_certificate_is_accepted(mirror, get, tmp_path, monkeypatch, has_lapsed):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    dates = {"not_after": datetime(2020, 1, 1)} if has_lapsed else {}
    authority.issue_cert("127.0.0.1", **dates).configure_cert(context)
    host = Mirror()
    host.socket, host.files = context.wrap_socket(host.socket, server_side=True), mirror.files
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))
    monkeypatch.setenv(download.MIRROR_VARIABLE, host.url.replace("http", "https"))
    with host:
        if has_lapsed:
            with pytest.raises(FetchError, match="certificate has lapsed"):
                get()
            assert (host.requests, mirror.waits) == ([], [])
        else:
            assert get() == BODY
