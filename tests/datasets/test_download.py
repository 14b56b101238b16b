"""The real download code, against a server of the test's own on loopback."""

import errno
import hashlib
import shutil
import ssl
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import trustme
from click.testing import CliRunner

from engine.core.errors import DatasetError
from engine.sources import download
from engine.sources.movielens.releases import RELEASES, Release
from tui.cli.root import movierec

NAME = "ml-test"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        host.requests += 1
        if host.is_silent:
            host.finished.wait()
            return
        self.send_response(host.status)
        self.send_header("Content-Length", str(len(host.body) + host.withheld))
        self.end_headers()
        self.wfile.write(host.body)

    def log_message(self, *args):
        pass


class Host(HTTPServer):
    status, withheld, is_silent, requests = 200, 0, False, 0

    def __init__(self, body):
        super().__init__(("127.0.0.1", 0), Handler)
        self.body, self.finished = body, threading.Event()

    def handle_error(self, request, client_address):
        """The client hangs up on purpose."""


@pytest.fixture
def serve(make_release, monkeypatch):
    """Offer a small release by name, from a host that can be made to misbehave."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    body = make_release(name="served.zip").read_bytes()
    host = Host(body)

    def start(tls=None, **faults):
        vars(host).update(faults)
        if tls:
            host.socket = tls.wrap_socket(host.socket, server_side=True)
        url = f"{'https' if tls else 'http'}://127.0.0.1:{host.server_port}"
        release = Release(NAME, "A test", len(body), hashlib.sha256(body).hexdigest(), host=url)
        monkeypatch.setitem(RELEASES, NAME, release)
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        return host

    yield start
    host.finished.set()
    host.shutdown()
    host.server_close()


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    """A server's side of TLS, from an authority that the client trusts."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))

    def issue(**dates):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1", **dates).configure_cert(context)
        return context

    return issue


def assert_fails(store, home, cause):
    with pytest.raises(DatasetError, match=cause) as failure:
        store.download(NAME)
    assert f"movierec data add PATH/{NAME}.zip" in str(failure.value)
    assert not store.has(NAME)
    assert not [path for path in (home.datasets / NAME).rglob("*") if path.is_file()]


def test_a_release_is_fetched_checked_and_parsed(store, serve, certificate):
    serve(certificate())
    events = []
    assert store.download(NAME, on_progress=events.append).summary.ratings == 3
    fractions = [event.fraction for event in events]
    assert fractions == sorted(fractions)
    assert (events[0].stage, fractions[-1]) == (f"Downloading {NAME}", 1)


def test_finished_stages_are_not_repeated(store, serve):
    host = serve()

    def cancel(progress):
        if progress.stage == "Reading ratings":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.download(NAME, on_progress=cancel)
    assert not store.has(NAME)
    store.download(NAME)
    assert store.download(NAME, on_progress=cancel).summary.ratings == 3
    assert host.requests == 1


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ({"status": 404}, "error 404"),
        ({"withheld": 100}, "cut short"),
        ({"body": b"something else"}, "checksum"),
        ({"body": bytes(1 << 20)}, "checksum"),
        ({"is_silent": True}, "stopped answering"),
    ],
    ids=["missing", "cut", "wrong", "oversized", "silent"],
)
def test_a_faulty_host_gets_a_plain_message(store, home, serve, monkeypatch, faults, cause):
    if "is_silent" in faults:
        monkeypatch.setattr(download, "TIMEOUT", 0.1)
    serve(**faults)
    assert_fails(store, home, cause)


def test_a_dead_host(store, home, serve):
    host = serve()
    host.shutdown()
    host.server_close()
    assert_fails(store, home, "could not be reached")


def test_a_lapsed_certificate_is_not_accepted(store, home, serve, certificate):
    host = serve(certificate(not_after=datetime(2020, 1, 1)))
    assert_fails(store, home, "certificate has lapsed")
    assert host.requests == 0


def test_a_full_disk(store, home, serve, monkeypatch):
    def move(*args):
        raise OSError(errno.ENOSPC, "No space left on device")

    serve()
    monkeypatch.setattr(shutil, "move", move)
    assert_fails(store, home, "disk is full")


def test_the_command_shows_size_and_terms_and_asks_nothing_of_a_script(serve):
    host = serve()
    first, again = (CliRunner().invoke(movierec, ["data", "add", NAME]) for _ in range(2))
    assert (first.exit_code, first.stdout) == (0, "")
    assert f"MB from {RELEASES[NAME].url}\n{RELEASES[NAME].terms}" in first.stderr
    assert "already have" in again.stderr
    assert host.requests == 1
