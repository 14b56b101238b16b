"""The program that a child process runs: it calls the functions that it is sent, in turn."""

import _thread
import os
import pickle
import queue
import signal
import sys
import threading
import time
from typing import BinaryIO

from engine.core.errors import EXPECTED, describe
from engine.core.log import report_fault, start_logging
from engine.service.wire import HEADER, SECONDS_TO_TIDY_UP, Failure, encode


def main() -> None:
    # Anything that a library prints must not land among the replies.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    requests = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    # On Windows, numpy's import hangs for as long as another thread waits on standard input.
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    start_logging()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    try:
        threading.Thread(target=_listen, args=(requests, calls), daemon=True).start()
        while True:
            _answer(calls.get(), replies)
    except (KeyboardInterrupt, BrokenPipeError):
        os._exit(0)
    except Exception as error:
        sys.exit(report_fault(error))


def _listen(requests: BinaryIO, calls: queue.SimpleQueue[bytes]) -> None:
    """Input ends when the app cancels, quits or is killed, and then so does this process."""
    while len(header := requests.read(HEADER.size)) == HEADER.size:
        calls.put(requests.read(*HEADER.unpack(header)))
    # An interrupt lets the running call remove its partial files.
    _thread.interrupt_main()
    calls.put(b"")
    time.sleep(SECONDS_TO_TIDY_UP)
    os._exit(0)


def _answer(call: bytes, replies: BinaryIO) -> None:
    def send(message: object) -> None:
        replies.write(encode(message))
        replies.flush()

    function, reports_progress = pickle.loads(call)
    try:
        send(function(on_progress=send) if reports_progress else function())
    except EXPECTED as error:
        send(Failure(describe(error)))


if __name__ == "__main__":
    main()
