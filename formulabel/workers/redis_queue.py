"""Jobs through taskiq on Redis, to `formulabel worker` on any number of machines.

The queue carries only a job's id. Its arguments and outcome lie under keys that expire, so no message
or picture lingers in Redis. A worker holds a short lease on the job and keeps renewing it. When the
caller finds no lease, it queues the id again, and so a killed worker's job goes to another within
seconds. (taskiq's stream broker redelivers only when new jobs arrive, and keeps finished ones.)
"""

import asyncio
import contextlib
import logging
import uuid
from collections.abc import Callable
from typing import Self, cast

from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis
from taskiq.exceptions import SendTaskError
from taskiq.kicker import AsyncKicker
from taskiq.receiver import Receiver
from taskiq_redis import ListQueueBroker

from engine.errors import BusyError, EngineError, JobFailedError
from engine.runner import Arguments, Result
from formulabel.workers import wire
from formulabel.workers.lanes import Lane
from formulabel.workers.pool import WorkerPool

_TASK = "formulabel.job"
_BEAT = 1  # seconds between renewals of a lease, and between the caller's looks at it
_LEASE = 3 * _BEAT
_KEPT = 120  # seconds after which Redis drops what a dead caller left behind

log = logging.getLogger(__name__)


class RedisQueue:
    """One lane's queue: a runner for `serve`, and a source of work for `worker`. Use with `async with`.

    A job may wait `seconds` for a worker.
    """

    def __init__(self, url: str, lane: Lane, seconds: float) -> None:
        self._seconds = seconds
        self._name = f"formulabel:queue:{lane.name}"
        # An idle worker waits on its queue for ever, and each waiting job takes a connection.
        self._broker = ListQueueBroker(url, queue_name=self._name, socket_timeout=None)
        self._kicker: AsyncKicker[[str], None] = AsyncKicker(_TASK, self._broker, {})
        self._redis = Redis.from_pool(BlockingConnectionPool.from_url(url, max_connections=lane.capacity + 8))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._broker.shutdown()
        await self._redis.aclose()

    async def reachable(self) -> bool:
        try:
            return bool(await self._redis.ping())
        except RedisError:
            return False

    async def run(self, job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        job_id = uuid.uuid4().hex
        try:
            await self._redis.set(_key("call", job_id), wire.write_call(job, arguments), ex=_KEPT)
            try:
                outcome = await self._await_outcome(job_id)
            finally:
                await self._redis.delete(_key("call", job_id))
        except (RedisError, SendTaskError) as error:
            log.error("Redis cannot be reached", extra={"cause": str(error)})
            raise JobFailedError("The queue of jobs cannot be reached.") from None
        return cast(Result, wire.read_outcome(job, outcome))

    async def _await_outcome(self, job_id: str) -> bytes:
        unattended = 0
        while unattended < self._seconds:
            if not unattended or not await self._redis.exists(_key("lease", job_id)):
                unattended += _BEAT
                await self._kicker.kiq(job_id)
                # With no worker alive, the queue would otherwise only grow.
                await self._redis.expire(self._name, _KEPT)
            if reply := await self._redis.blpop([_key("outcome", job_id)], timeout=_BEAT):
                return cast(bytes, reply[1])
        raise BusyError("No worker took the job in time.")

    async def work(self, pool: WorkerPool, stop: asyncio.Event) -> None:
        """Take jobs until `stop` is set, then finish those in hand."""

        async def take(job_id: str) -> None:
            await self._take(job_id, pool)

        self._broker.register_task(take, _TASK)
        while not stop.is_set():
            try:
                await Receiver(self._broker, max_async_tasks=pool.size, run_startup=False).listen(stop)
            except* RedisError as errors:
                log.error("Redis cannot be reached", extra={"cause": str(errors.exceptions[0])})
                await asyncio.sleep(_BEAT)

    async def _take(self, job_id: str, pool: WorkerPool) -> None:
        lease = _key("lease", job_id)
        if not await self._redis.set(lease, "", nx=True, ex=_LEASE):
            return
        if not (call := await self._redis.get(_key("call", job_id))):
            return
        work = asyncio.create_task(_outcome(cast(bytes, call), pool))
        while not (await asyncio.wait([work], timeout=_BEAT))[0]:
            with contextlib.suppress(RedisError):
                await self._redis.expire(lease, _LEASE)
        async with self._redis.pipeline() as transaction:
            transaction.rpush(_key("outcome", job_id), work.result())
            transaction.expire(_key("outcome", job_id), _KEPT)
            await transaction.execute()


def _key(kind: str, job_id: str) -> str:
    return f"formulabel:{kind}:{job_id}"


async def _outcome(call: bytes, pool: WorkerPool) -> bytes:
    try:
        job, arguments = wire.read_call(call)
        return wire.write_result(job, await pool.run(job, *arguments))
    except EngineError as error:
        return wire.write_error(error)
