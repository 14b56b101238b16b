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

from engine.service.failures import EXPECTED, describe
from engine.service.wire import HEADER, Failure, encode

_SECONDS_TO_TIDY_UP = 2.0


def main() -> None:
    # Anything that a library prints must not land among the replies.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    signal.signal(signal.SIGINT, signal.default_int_handler)
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    try:
        threading.Thread(target=_listen, args=(calls,), daemon=True).start()
        while True:
            _answer(calls.get(), replies)
    except (KeyboardInterrupt, BrokenPipeError):
        os._exit(0)


def _listen(calls: queue.SimpleQueue[bytes]) -> None:
    """Input ends when the app cancels, quits or is killed, and then so does this process."""
    requests = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    while len(header := requests.read(HEADER.size)) == HEADER.size:
        calls.put(requests.read(*HEADER.unpack(header)))
    # An interrupt lets the running call remove its partial files.
    _thread.interrupt_main()
    calls.put(b"")
    time.sleep(_SECONDS_TO_TIDY_UP)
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
