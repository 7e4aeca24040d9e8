"""The commands that run until they are stopped: `serve` and `worker`."""

import asyncio
import gc
import logging
import math
import signal
from contextlib import AsyncExitStack, closing
from functools import partial

from bot.conversation import Conversation
from bot.limits import Limits
from bot.store import Store, StoreError
from formulabel.assembly import open_engine
from formulabel.errors import UsageError
from formulabel.logs import start_logging
from formulabel.monitor import Monitor
from formulabel.platforms import announce, configured_platforms, keep_running
from formulabel.settings import Settings
from formulabel.workers.dispatcher import Dispatcher
from formulabel.workers.lanes import LANES, QUICK, Lane
from formulabel.workers.pool import JobLimits, WorkerPool
from formulabel.workers.redis_queue import RedisQueue
from formulabel.workers.warm_up import warm_up

log = logging.getLogger(__name__)


async def serve(settings: Settings) -> None:
    platforms = configured_platforms(settings)
    start_logging(settings.secrets)
    stop = _stop_on_signals()
    async with AsyncExitStack() as stack:
        store = stack.enter_context(closing(_open_store(settings)))
        monitor = await _start_monitor(settings, stack)
        start_runners = _open_queues if settings.redis_url else _start_pools
        dispatcher = Dispatcher(await start_runners(settings, stack, monitor))
        for lane in LANES:
            monitor.jobs.labels(lane.name).set_function(partial(dispatcher.load.__getitem__, lane))
        engine = await stack.enter_async_context(open_engine(settings, dispatcher))
        limits = Limits(user_per_minute=settings.user_per_minute, chat_per_minute=settings.chat_per_minute)
        conversation = Conversation(engine, store, limits=limits, observe=monitor.observe)
        gc.freeze()  # or each full collection would stall every chat to walk the libraries
        await asyncio.gather(*(keep_running(make, conversation, monitor, stop) for make in platforms))
    if not stop.is_set():
        raise UsageError("no platform is left running; the log above says why")


async def work(settings: Settings) -> None:
    if not settings.redis_url:
        raise UsageError("a worker takes its jobs from Redis: set FORMULABEL_REDIS_URL")
    start_logging(settings.secrets)
    stop = _stop_on_signals()
    async with AsyncExitStack() as stack:
        monitor = await _start_monitor(settings, stack)
        pools = await _start_pools(settings, stack, monitor)
        queues = await _open_queues(settings, stack, monitor)
        announce("Worker: ready.")
        await asyncio.gather(*(queues[lane].work(pools[lane], stop) for lane in LANES))


def _open_store(settings: Settings) -> Store:
    try:
        return Store(settings.database)
    except StoreError as error:
        raise UsageError(f"FORMULABEL_DATABASE: {error}") from error


def _stop_on_signals() -> asyncio.Event:
    stop = asyncio.Event()
    loop = asyncio.get_running_loop()

    def on_signal(number: int, _: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # a second one ends the program at once
        loop.call_soon_threadsafe(stop.set)

    signal.signal(signal.SIGINT, on_signal)
    signal.signal(signal.SIGTERM, on_signal)
    return stop


async def _start_monitor(settings: Settings, stack: AsyncExitStack) -> Monitor:
    monitor = Monitor()
    await stack.enter_async_context(monitor.listening(settings.monitor_host, settings.monitor_port))
    return monitor


async def _start_pools(settings: Settings, stack: AsyncExitStack, monitor: Monitor) -> dict[Lane, WorkerPool]:
    log.info("Starting the workers. The first start also builds the catalogue's index.")
    pools = {}
    for lane in LANES:
        limits = JobLimits(settings.job_seconds, settings.job_megabytes, lane.niceness)
        pool = WorkerPool(
            math.ceil(settings.workers * lane.share),
            limits,
            partial(warm_up, settings.catalogues, settings.pages),
        )
        pools[lane] = await stack.enter_async_context(pool)
        monitor.replaced.labels(lane.name).set_function(partial(getattr, pool, "replaced"))
    return pools


async def _open_queues(settings: Settings, stack: AsyncExitStack, monitor: Monitor) -> dict[Lane, RedisQueue]:
    assert settings.redis_url
    queues = {
        lane: await stack.enter_async_context(RedisQueue(settings.redis_url, lane, settings.job_seconds))
        for lane in LANES
    }
    monitor.checks["Redis"] = queues[QUICK].reachable
    return queues
