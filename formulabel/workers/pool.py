"""A runner on warm worker processes, where a job that hangs or crashes costs only itself."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import Any, Self, cast

from engine.errors import BusyError, EngineError
from engine.runner import Arguments, Result
from formulabel.workers.child import confine
from formulabel.workers.process import WorkerKilledError, WorkerLostError, WorkerProcess

_START_SECONDS = 300  # the first start builds the catalogue's index
_RESTART_PAUSE = 2

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class JobLimits:
    """A job may run for `seconds`, and wait as long again for a worker."""

    seconds: float
    megabytes: int
    niceness: int = 0


class WorkerPool:
    """Use with `async with`. Each process runs `warm_up` before its first job."""

    def __init__(self, size: int, limits: JobLimits, warm_up: Callable[[], object] = tuple) -> None:
        self.size = size
        self.replaced = 0
        self._limits = limits
        self._warm_up = warm_up
        self._workers: set[WorkerProcess] = set()
        self._idle: asyncio.Queue[WorkerProcess] = asyncio.Queue()
        self._tasks: set[asyncio.Task[Any]] = set()

    async def __aenter__(self) -> Self:
        try:
            # The first goes alone: it fills the cache on disk for the others, or finds what is wrong.
            await self._add_worker()
            await asyncio.gather(*(self._spawn(self._add_worker()) for _ in range(self.size - 1)))
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await asyncio.gather(*(worker.stop() for worker in self._workers))

    async def run(self, job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        try:
            return cast(Result, await self._attempt(job, arguments))
        except WorkerKilledError:
            return cast(Result, await self._attempt(job, arguments))

    async def _attempt(self, job: Callable[..., Any], arguments: tuple[Any, ...]) -> object:
        try:
            async with asyncio.timeout(self._limits.seconds):
                while not (worker := await self._idle.get()).alive:
                    pass
        except TimeoutError:
            raise BusyError("No worker came free in time.") from None
        # If the caller gives up, the reply must still be read, or the next job would get it.
        running = self._spawn(self._run_on(worker, job, arguments))
        # So must its error, or asyncio would log a user's mistake as a fault of ours.
        running.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(running)

    async def _run_on(
        self, worker: WorkerProcess, job: Callable[..., Any], arguments: tuple[Any, ...]
    ) -> object:
        healthy = True
        try:
            return await worker.call(job, arguments, self._limits.seconds)
        except WorkerLostError as error:
            healthy = False
            log.warning("A job lost its worker", extra={"job": job.__name__, "cause": str(error)})
            self._spawn(worker.stop())
            raise
        except asyncio.CancelledError:
            healthy = False  # the pool is closing, and the reply is still in the pipe
            raise
        finally:
            if healthy:
                self._idle.put_nowait(worker)

    async def _replace_when_ended(self, worker: WorkerProcess) -> None:
        log.warning("Replacing a worker", extra={"status": await worker.ended()})
        self.replaced += 1
        self._workers.discard(worker)
        while True:
            try:
                return await self._add_worker()
            except (EngineError, OSError) as error:
                log.error("A worker did not start", extra={"cause": str(error)})
                await asyncio.sleep(_RESTART_PAUSE)

    async def _add_worker(self) -> None:
        worker = await WorkerProcess.start()
        self._workers.add(worker)
        try:
            await worker.call(confine, (self._limits.megabytes, self._limits.niceness), _START_SECONDS)
            await worker.call(self._warm_up, (), _START_SECONDS)
        except EngineError:
            await worker.stop()
            self._workers.discard(worker)
            raise
        self._idle.put_nowait(worker)
        self._spawn(self._replace_when_ended(worker))

    def _spawn(self, work: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task
