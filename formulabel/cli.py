"""The `formulabel` command's entry: prepares the process, and only then imports the rest."""

import atexit
import gc
import io
import os
import sys

from formulabel.arguments import parse_arguments

_INTERRUPTED = 130


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = parse_arguments(sys.argv[1:])
    # A third of a short run would go to starting numpy's threads, and to collecting garbage at the exit.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)
    try:
        from formulabel.commands import run_command

        return run_command(arguments)
    except KeyboardInterrupt:
        return _INTERRUPTED
