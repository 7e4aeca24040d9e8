"""A worker process: runs the jobs that its parent sends, until the parent closes the pipe or dies."""

import faulthandler
import logging
import os
import pickle
import signal
import struct
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from engine.errors import EngineError, JobFailedError
from formulabel.logs import start_logging

LENGTH = struct.Struct("!Q")

log = logging.getLogger("formulabel.worker")


def frame(value: object) -> list[bytes]:
    """In parts, as pickle hands a file a large picture without copying it."""
    parts: list[bytes] = []
    pickle.dump(value, SimpleNamespace(write=parts.append))
    return [LENGTH.pack(sum(map(len, parts))), *parts]


def confine(megabytes: int, niceness: int) -> None:
    if sys.platform != "win32":
        import resource

        os.nice(niceness)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold users' pictures
        if sys.platform == "linux":
            # Unlike RLIMIT_AS, this leaves out mapped files and the space that allocators only reserve.
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))


def _outcome(job: Callable[..., Any], arguments: tuple[Any, ...]) -> object:
    try:
        return job(*arguments)
    except EngineError as error:
        return error
    except MemoryError:
        return JobFailedError("The job ran out of memory.")
    except Exception:
        log.exception("A job failed")
        return JobFailedError("The job failed.")


def main() -> None:
    # A terminal and systemd signal the whole group, but jobs that were accepted must finish.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    start_logging()
    # Whatever a library prints goes to the log, and not between the replies.
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while header := requests.read(LENGTH.size):
        job, arguments, seconds = pickle.loads(requests.read(*LENGTH.unpack(header)))
        # The parent enforces the time limit. This ends a hung job whose parent was killed.
        faulthandler.dump_traceback_later(seconds + 5, exit=True)
        replies.writelines(frame(_outcome(job, arguments)))
        replies.flush()
        faulthandler.cancel_dump_traceback_later()
        del arguments
