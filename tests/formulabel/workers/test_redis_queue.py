import asyncio
import os
import signal
from contextlib import asynccontextmanager

import psutil
import pytest
from redis.asyncio import Redis

from engine.errors import BusyError, JobFailedError, NoFormulaError
from engine.facade import Engine
from formulabel.workers.lanes import QUICK
from formulabel.workers.pool import JobLimits, WorkerPool
from formulabel.workers.redis_queue import RedisQueue
from tests.formulabel.processes import PATIENCE, read_until, running

FORMULA = "a^2 + b^2 = c^2"


@asynccontextmanager
async def worker(url):
    stop = asyncio.Event()
    async with WorkerPool(1, JobLimits(PATIENCE, 2048)) as pool, RedisQueue(url, QUICK, PATIENCE) as queue:
        working = asyncio.create_task(queue.work(pool, stop))
        yield
        stop.set()
        await working


async def test_answers_are_those_of_the_engine_and_nothing_of_them_stays(redis_server):
    url = redis_server.url
    async with worker(url), RedisQueue(url, QUICK, PATIENCE) as queue, Redis.from_url(url) as redis:
        remote, local = Engine(queue), Engine()
        (annotation,) = await remote.annotate(FORMULA, "dark")
        assert (annotation,) == await local.annotate(FORMULA, "dark")
        assert await remote.inspect(annotation.png, "dark") == await local.inspect(annotation.png, "dark")
        assert await remote.formulas("variance", "dark") == await local.formulas("variance", "dark")
        with pytest.raises(NoFormulaError):
            await remote.annotate("good morning everyone")
        assert [key for key in await redis.keys() if b":call:" in key or b":outcome:" in key] == []


async def test_the_job_of_a_killed_worker_is_finished_by_another(redis_server, tmp_path):
    url = redis_server.url
    async with RedisQueue(url, QUICK, PATIENCE) as queue, Redis.from_url(url) as redis:
        async with running("worker", tmp_path, FORMULABEL_REDIS_URL=url) as doomed:
            await read_until(doomed, "ready")
            for child in psutil.Process(doomed.pid).children():
                child.suspend()
            answer = asyncio.create_task(Engine(queue).annotate(FORMULA))
            while not await redis.keys("formulabel:lease:*"):  # noqa: ASYNC110
                await asyncio.sleep(0.02)
            os.killpg(doomed.pid, signal.SIGKILL)
            await doomed.wait()
        assert not answer.done()
        async with worker(url):
            assert await answer == await Engine().annotate(FORMULA)


async def test_both_ends_go_on_after_redis_restarts(redis_server):
    async with worker(redis_server.url), RedisQueue(redis_server.url, QUICK, PATIENCE) as queue:
        before = await Engine(queue).annotate(FORMULA)
        await redis_server.stop()
        await redis_server.start()
        assert await Engine(queue).annotate(FORMULA) == before


async def test_with_no_worker_the_answer_is_busy(redis_server):
    async with RedisQueue(redis_server.url, QUICK, seconds=1) as queue:
        with pytest.raises(BusyError):
            await Engine(queue).annotate(FORMULA)


async def test_with_no_redis_the_job_fails(redis_server):
    await redis_server.stop()
    async with RedisQueue(redis_server.url, QUICK, PATIENCE) as queue:
        assert not await queue.reachable()
        with pytest.raises(JobFailedError, match="cannot be reached"):
            await Engine(queue).annotate(FORMULA)
