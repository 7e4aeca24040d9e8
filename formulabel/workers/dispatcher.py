"""Answers a job from the cache, turns it away, or hands it to its lane's runner."""

import hashlib
import pickle
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, cast

from cachetools import TTLCache

from engine import jobs
from engine.errors import BusyError
from engine.runner import Arguments, Result, Runner
from formulabel.workers.lanes import QUICK, Lane, lane_for

_CACHE_BYTES = 32_000_000
_CACHE_SECONDS = 600
# These depend on their arguments alone. A search also depends on files that change.
_REPEATABLE: tuple[object, ...] = (jobs.annotate, jobs.explain)


class Dispatcher:
    """`load` counts each lane's jobs that wait or run."""

    def __init__(self, runners: Mapping[Lane, Runner]) -> None:
        self._runners = runners
        self._results: TTLCache[bytes, Any] = TTLCache(
            _CACHE_BYTES, _CACHE_SECONDS, getsizeof=lambda result: len(pickle.dumps(result))
        )
        self.load: Counter[Lane] = Counter()

    async def run(self, job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        if job not in _REPEATABLE:
            return await self._run_in(lane_for(arguments), job, *arguments)
        key = hashlib.sha256(repr((job.__name__, arguments)).encode()).digest()
        if (result := self._results.get(key)) is None:
            result = self._results[key] = await self._run_in(QUICK, job, *arguments)
        return cast(Result, result)

    async def _run_in(
        self, lane: Lane, job: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        if self.load[lane] >= lane.capacity:
            raise BusyError(f"The queue of {lane.name} jobs is full.")
        self.load[lane] += 1
        try:
            return await self._runners[lane].run(job, *arguments)
        finally:
            self.load[lane] -= 1
