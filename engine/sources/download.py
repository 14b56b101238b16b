"""The one way onto the network. It waits, tries again, resumes, and takes only whole answers."""

import hashlib
import os
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from typing import IO, TypeVar
from urllib.parse import urlsplit

import requests

from engine.core.errors import MovierecError
from engine.core.progress import OnProgress, Progress

MIRROR_VARIABLE = "MOVIEREC_MIRROR"
TIMEOUT = 70.0
"""Seconds that a host may stay silent. Wikidata may think for 60."""
WAITS: tuple[float, ...] = (1, 2, 4, 8)
"""Seconds before each further try. A try that gains ground starts them afresh."""
LONGEST_WAIT = 300.0
_CONNECT_TIMEOUT, _BRIEF_TIMEOUT = 10.0, 5.0
_CHUNK = 1 << 16
_LONGEST_COMPLAINT = 1 << 16
_MOST_TRIES, _TRIES_OFFLINE = 100, 3

T = TypeVar("T")
OnBytes = Callable[[int, int], None]
"""Hears how many bytes are here, and of how many, or of 0 if the host does not say."""


class FetchError(MovierecError):
    """What went wrong with a host, as a sentence. The caller knows the way out."""

    def __init__(self, message: str, wait: float = 0) -> None:
        super().__init__(message)
        self.wait = wait
        """Seconds for which the host asked to be left alone."""


class TooLargeError(FetchError):
    """A question that the host could not answer within its limits or ours."""


class _PassingError(FetchError):
    """One that another try may get past."""


class _UnreachableError(_PassingError):
    def __init__(self, url: str) -> None:
        super().__init__(f"{_host(url)} could not be reached, or stopped answering.")


class CutShortError(_PassingError):
    def __init__(self, url: str) -> None:
        super().__init__(f"The transfer from {_host(url)} was cut short.")


class _MirroredSession(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> str | None:
        target = super().get_redirect_target(resp)
        return target and _mirrored(target)


def _mirrored(url: str) -> str:
    mirror = os.environ.get(MIRROR_VARIABLE, "").rstrip("/")
    if mirror and url.startswith("https://") and not url.startswith(f"{mirror}/"):
        return f"{mirror}/{url.removeprefix('https://')}"
    return url


def fetch(url: str, form: Mapping[str, str], accept: str, limit: int) -> bytes:
    """Post a form, and give the whole answer, which may be up to `limit` bytes unpacked."""

    def attempt() -> bytes:
        with _request(url, {"Accept": accept, "Accept-Encoding": "gzip"}, form) as response:
            return b"".join(_chunks(url, response, limit))

    return _persist(attempt)


def fetch_once(url: str, accept: str, limit: int) -> bytes:
    """For when a person is waiting: one short try."""
    with _request(url, {"Accept": accept}, timeout=_BRIEF_TIMEOUT) as response:
        return b"".join(_chunks(url, response, limit))


def download(
    url: str, path: Path, limit: int, on_bytes: OnBytes, checksums: Collection[str] = ()
) -> None:
    """Bring `path` up to date with `url`. It is replaced only by a whole file.

    A file that has one of `checksums`, or that the host says is unchanged, is not fetched again.
    What an interrupted download received is kept for the next.
    """
    if checksums and path.exists() and _has_checksum(path, checksums):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f"{path.name}.part")
    known = stamp_of(path) if not checksums else ""
    if not _persist(lambda: _transfer(url, part, known, limit, on_bytes), lambda: _size(part)):
        return
    if checksums and not _has_checksum(part, checksums):
        discard(part)
        raise FetchError(f"What {_host(url)} sent fails its checksum, and was thrown away.")
    _stamp_file(path).unlink(missing_ok=True)
    part.replace(path)
    _stamp_file(part).replace(_stamp_file(path))


def reporting(stage: str, on_progress: OnProgress) -> OnBytes:
    on_progress(Progress(stage, 0))
    return lambda here, size: on_progress(Progress(stage, min(here / size, 1) if size else 0))


def stamp_of(path: Path) -> str:
    """The ETag that a downloaded file came with, if any."""
    with suppress(FileNotFoundError):
        stamp = _stamp_file(path).read_text("latin-1")
        return stamp if path.exists() and stamp.isprintable() and stamp == stamp.strip() else ""
    return ""


def discard(path: Path) -> None:
    """Delete a download that turned out to be no good, so that it is fetched again."""
    _stamp_file(path).unlink(missing_ok=True)
    path.unlink(missing_ok=True)


def has_checksum(file: IO[bytes], checksums: Collection[str]) -> bool:
    """Each checksum is an algorithm and a digest, as in `md5:d472…`."""
    names = {checksum.partition(":")[0] for checksum in checksums}
    digests = [hashlib.new(name, usedforsecurity=False) for name in names]
    while block := file.read(1 << 20):
        for digest in digests:
            digest.update(block)
    return any(f"{digest.name}:{digest.hexdigest()}" in checksums for digest in digests)


def _has_checksum(path: Path, checksums: Collection[str]) -> bool:
    with path.open("rb") as file:
        return has_checksum(file, checksums)


def _stamp_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.etag")


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _host(url: str) -> str:
    return urlsplit(url).netloc


def _persist(attempt: Callable[[], T], ground: Callable[[], int] = lambda: 0) -> T:
    waits, furthest, tries = iter(WAITS), ground(), 0
    while True:
        try:
            return attempt()
        except _PassingError as error:
            if ground() > furthest:
                waits, furthest = iter(WAITS), ground()
            wait, tries = next(waits, None), tries + 1
            if error.wait > LONGEST_WAIT:
                raise FetchError(f"{error} It asks for {error.wait / 60:.0f} minutes.") from error
            is_offline = isinstance(error, _UnreachableError) and not furthest
            if wait is None or tries >= (_TRIES_OFFLINE if is_offline else _MOST_TRIES):
                raise
            time.sleep(max(wait, error.wait))


def _transfer(url: str, part: Path, known: str, limit: int, on_bytes: OnBytes) -> bool:
    """Complete `part`, or return False if the file is still the `known` one."""
    stamp = stamp_of(part)
    # One byte is asked for again, so that the range is never empty.
    start = max(_size(part) - 1, 0) if stamp else 0
    headers = {"Accept-Encoding": "identity"}
    headers |= {"If-None-Match": known} if known else {}
    headers |= {"Range": f"bytes={start}-", "If-Range": stamp} if start else {}
    with _request(url, headers) as response:
        if known and response.status_code == HTTPStatus.NOT_MODIFIED:
            discard(part)
            return False
        now = response.headers.get("ETag", "")
        span = response.headers.get("Content-Range", "")
        if response.status_code == HTTPStatus.OK:
            start, total = 0, response.headers.get("Content-Length", "")
            discard(part)
            _stamp_file(part).write_text(now, "latin-1")
        elif start and now in ("", stamp) and span.startswith(f"bytes {start}-"):
            total = span.rpartition("/")[2]
        else:
            discard(part)
            raise _PassingError(f"The file changed on {_host(url)} during the download.")
        size = int(total) if total.isdecimal() and len(total) < 20 else 0
        try:
            _check_size(url, size, limit)
            with part.open("ab") as file:
                file.truncate(start)
                for chunk in _chunks(url, response, limit - start):
                    start += file.write(chunk)
                    on_bytes(start, size)
                file.flush()
                os.fsync(file.fileno())
        except TooLargeError:
            discard(part)
            raise
    if start < size:
        raise CutShortError(url)
    return True


def _chunks(url: str, response: requests.Response, limit: int) -> Iterator[bytes]:
    received = 0
    for chunk in response.iter_content(_CHUNK):
        received += len(chunk)
        _check_size(url, received, limit)
        yield chunk


def _check_size(url: str, size: int, limit: int) -> None:
    if size > limit:
        raise TooLargeError(f"{_host(url)} sends far more than it should, so it was refused.")


@contextmanager
def _request(
    url: str, headers: Mapping[str, str], form: Mapping[str, str] | None = None, timeout: float = 0
) -> Iterator[requests.Response]:
    host, response = _host(url), None
    agent = f"movierec/{version('movierec')} (a personal film recommender) python-requests"
    try:
        with _MirroredSession() as session:
            response = session.request(
                "POST" if form else "GET",
                _mirrored(url),
                data=form,
                headers={"User-Agent": agent, **headers},
                stream=True,
                timeout=(timeout or _CONNECT_TIMEOUT, timeout or TIMEOUT),
            )
            with response:
                _check_status(host, response)
                yield response
    except requests.RequestException as error:
        if response is not None:
            raise CutShortError(url) from error
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise FetchError(f"{host}'s certificate has lapsed or cannot be trusted.") from error
        if isinstance(error, ValueError):
            raise FetchError(f"{_mirrored(url)} is no address. Check {MIRROR_VARIABLE}.") from error
        raise _UnreachableError(url) from error


def _check_status(host: str, response: requests.Response) -> None:
    status = response.status_code
    if response.ok or status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
        return
    complaint = next(response.iter_content(_LONGEST_COMPLAINT), b"")
    # QLever says "too many requests" of a query that ran out of time or memory, too.
    gave_up = b"Operation timed out" in complaint or b"Tried to allocate" in complaint
    if response.request.body and (gave_up or status == HTTPStatus.GATEWAY_TIMEOUT):
        raise TooLargeError(f"{host} ran out of time.")
    message = f"{host} answered with error {status}."
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.REQUEST_TIMEOUT) or status >= 500:
        raise _PassingError(message, _seconds_until(response.headers.get("Retry-After", "")))
    raise FetchError(message)


def _seconds_until(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    with suppress(ValueError, TypeError, OverflowError):
        return (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
    return 0
