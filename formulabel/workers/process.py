"""The parent's end of one worker process."""

import asyncio
import contextlib
import os
import pickle
import sys
from collections.abc import Callable
from typing import Any, Self

from engine.errors import EngineError, JobFailedError
from formulabel.settings import SECRET_VARIABLES
from formulabel.workers.child import LENGTH, frame

# There is a process for each core, so threads inside one would only contend.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}
_SIGKILL = 9
_SLICE_BYTES = 1 << 18


class WorkerLostError(JobFailedError):
    """The process hung or died, and can take no other job."""


class WorkerKilledError(WorkerLostError):
    """The process was killed from outside, so the job may be blameless."""


class WorkerProcess:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout
        self._process = process
        self._requests = process.stdin
        self._replies = process.stdout

    @classmethod
    async def start(cls) -> Self:
        environment = {name: value for name, value in os.environ.items() if name not in SECRET_VARIABLES}
        return cls(
            await asyncio.create_subprocess_exec(
                sys.executable,
                "-P",  # or a folder named `bot` or `engine` in the working directory would shadow ours
                "-c",
                "from formulabel.workers.child import main; main()",
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                env=environment | _ONE_THREAD,
            )
        )

    async def call(self, job: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> object:
        try:
            async with asyncio.timeout(seconds):
                await self._send((job, arguments, seconds))
                header = await self._replies.readexactly(LENGTH.size)
                outcome = pickle.loads(await self._replies.readexactly(*LENGTH.unpack(header)))
        except TimeoutError:
            raise WorkerLostError(f"The job took more than {seconds:g} seconds.") from None
        except (asyncio.IncompleteReadError, ConnectionError):
            status = await self.ended()
            failure = WorkerKilledError if status == -_SIGKILL else WorkerLostError
            raise failure(f"The job's worker ended with status {status}.") from None
        if isinstance(outcome, EngineError):
            raise outcome
        return outcome

    async def _send(self, value: object) -> None:
        # In slices, or the event loop would stand still while a photo is copied into the pipe's buffer.
        for part in frame(value):
            for start in range(0, len(part), _SLICE_BYTES):
                self._requests.write(part[start : start + _SLICE_BYTES])
                await self._requests.drain()

    @property
    def alive(self) -> bool:
        return self._process.returncode is None

    async def ended(self) -> int:
        return await self._process.wait()

    async def stop(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()
        self._requests.close()
        await self._process.communicate()
