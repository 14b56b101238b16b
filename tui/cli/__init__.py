"""The command line."""

import gc
import io
import sys
from contextlib import suppress


def main() -> None:
    # Importing torch makes a million lasting objects. Searching them for cycles, again and again
    # and once more at exit, would be a large part of a command's time.
    gc.set_threshold(100_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        # Imported here, so that an early Ctrl-C is quiet too.
        from engine.core.log import start_logging
        from tui.cli.root import movierec
        from tui.cli.windows import prepare_streams

        if sys.platform == "win32":
            prepare_streams()
        start_logging()
        # On Windows, click would read the *, ?, $ and % of a title or a note as a shell does.
        movierec(prog_name="movierec", windows_expand_args=False)
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        # Training loads triton where it is installed, and it lists frozen objects as leaks.
        if "triton" not in sys.modules:
            gc.freeze()
        # A write that failed has been reported. Python would try it, and report it, again.
        with suppress(OSError):
            sys.stdout.close()
