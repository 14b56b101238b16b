"""The log file in the home, which the app, its children and the commands share."""

import logging
import os
from contextlib import suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from engine.core.home import Home

_LONGEST = 500_000


class _PrivateFile(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        Path(self.baseFilename).parent.mkdir(0o700, parents=True, exist_ok=True)
        file = os.open(self.baseFilename, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        return os.fdopen(file, "a", encoding="utf-8", errors="backslashreplace")

    def emit(self, record: logging.LogRecord) -> None:
        super().emit(record)
        # Windows cannot rotate a file that another process holds open.
        stream, self.stream = self.stream, None
        if stream:
            with suppress(OSError):
                stream.close()

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """A full disk is reported by the work that meets it, and not over the app's screen."""


def log_path() -> Path:
    return Home.locate().root / "movierec.log"


def start_logging() -> None:
    """For a program of ours. The file appears with its first record."""
    handler = _PrivateFile(log_path(), maxBytes=_LONGEST, backupCount=1, delay=True)
    layout = "%(asctime)s %(process)d %(levelname)s %(name)s: %(message)s"
    logging.basicConfig(format=layout, handlers=[handler])
    for package in ("engine", "tui"):
        logging.getLogger(package).setLevel(logging.INFO)


def report_fault(error: BaseException) -> str:
    """Log a bug, and give the message for the person who met it."""
    logging.getLogger(__name__).error("A fault", exc_info=error)
    return f"movierec has a fault: {error!r}. To report it, send the end of {log_path()}."
