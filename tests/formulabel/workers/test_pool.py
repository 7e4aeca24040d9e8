"""The jobs here are functions of the standard library, which a worker can import."""

import asyncio
import gc
import os
import signal
import sys
import time
from functools import partial

import pytest

from engine.catalogue.loader import catalogue_files
from engine.errors import BusyError, CatalogueError, JobFailedError
from formulabel.workers.pool import JobLimits, WorkerPool

LIMITS = JobLimits(seconds=60, megabytes=512)


@pytest.fixture
async def pool():
    async with WorkerPool(1, LIMITS) as pool:
        yield pool


async def test_results_and_errors_come_back_from_one_lasting_process(pool):
    worker = await pool.run(os.getpid)
    assert worker != os.getpid()
    assert await pool.run(bytes.upper, b"x" * 3_000_000) == b"X" * 3_000_000
    assert await pool.run(os.write, 1, b"noise from a library\n") == 21
    with pytest.raises(CatalogueError, match="no such catalogue"):
        await pool.run(catalogue_files, ["nowhere"])
    assert await pool.run(os.getpid) == worker


async def test_a_bug_is_logged_without_the_input(capfd):
    async with WorkerPool(1, LIMITS) as pool:
        with pytest.raises(JobFailedError):
            await pool.run(int, "my homework")
    log = capfd.readouterr().err
    assert "ValueError" in log
    assert "homework" not in log


async def test_a_native_crash_costs_only_its_own_job(pool):
    crashed, waiting = await asyncio.gather(pool.run(os.abort), pool.run(abs, -1), return_exceptions=True)
    assert isinstance(crashed, JobFailedError)
    assert (waiting, pool.replaced) == (1, 1)


async def test_a_hung_job_is_ended_and_its_worker_replaced():
    async with WorkerPool(1, JobLimits(seconds=1, megabytes=512)) as pool:
        with pytest.raises(JobFailedError, match="more than 1 seconds"):
            await pool.run(time.sleep, 600)
        while isinstance(
            answer := (await asyncio.gather(pool.run(abs, -1), return_exceptions=True))[0], BusyError
        ):
            pass
        assert answer == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit on memory")
async def test_a_job_past_the_memory_limit_fails(pool):
    with pytest.raises(JobFailedError, match="memory"):
        await pool.run(bytearray, 600 << 20)
    assert await pool.run(abs, -1) == 1


async def test_a_worker_killed_from_outside_costs_no_job(pool):
    worker = await pool.run(os.getpid)
    os.kill(worker, signal.SIGKILL)
    assert await pool.run(os.getpid) != worker


async def test_a_worker_that_dies_while_idle_is_replaced_before_the_next_job(pool):
    os.kill(await pool.run(os.getpid), signal.SIGKILL)
    async with asyncio.timeout(60):
        while not pool.replaced:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert await pool.run(abs, -1) == 1


async def test_a_job_that_gets_its_workers_killed_is_given_up(pool):
    with pytest.raises(JobFailedError):
        await pool.run(signal.raise_signal, signal.SIGKILL)
    assert await pool.run(abs, -1) == 1
    assert pool.replaced == 2


async def test_a_caller_who_gives_up_leaves_no_reply_for_the_next(pool):
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(pool.run(time.sleep, 0.3), 0.05)
    assert await pool.run(abs, -1) == 1


async def test_the_error_of_a_job_that_was_given_up_is_not_logged(pool, caplog):
    worker = await pool.run(os.getpid)
    os.kill(worker, signal.SIGSTOP)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(pool.run(catalogue_files, ["my homework"]), 0.05)
    os.kill(worker, signal.SIGCONT)
    assert await pool.run(abs, -1) == 1
    gc.collect()
    assert not caplog.records


async def test_workers_are_not_given_the_tokens(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    async with WorkerPool(1, LIMITS) as pool:
        assert await pool.run(os.getenv, "DISCORD_TOKEN") is None


async def test_a_mistake_found_while_warming_up_stops_the_start():
    with pytest.raises(CatalogueError):
        async with WorkerPool(2, LIMITS, partial(catalogue_files, ["nowhere"])):
            pass
