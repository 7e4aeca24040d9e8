"""The running program: `serve` on both loopback platforms with their rate limits lifted, and its workers."""

import asyncio
import contextlib
import os
import tempfile
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

from benchmarks.traffic import Request
from engine.runner import Runner
from formulabel.workers.lanes import QUICK
from formulabel.workers.pool import JobLimits, WorkerPool
from formulabel.workers.redis_queue import RedisQueue
from formulabel.workers.warm_up import warm_up
from tests.formulabel.processes import PATIENCE, RedisServer, pointing_at, read_until, running
from tests.loopback.discord import FakeDiscord
from tests.loopback.scene import File, Question, User
from tests.loopback.server import FakePlatform
from tests.loopback.telegram import FakeTelegram


@dataclass(frozen=True)
class Person:
    platform: FakePlatform
    user: User

    def ask(self, request: Request) -> Question:
        files = [File("picture.png", request.picture)] if request.picture else []
        chat = self.platform.direct(self.user)
        return self.platform.command(self.user, chat, request.command, request.text, files=files)


@dataclass(frozen=True)
class Platforms:
    discord: FakeDiscord
    telegram: FakeTelegram

    def people(self, count: int) -> list[Person]:
        """On Discord and Telegram by turns."""
        platforms = [(self.discord, self.telegram)[number % 2] for number in range(count)]
        return [Person(platform, platform.user()) for platform in platforms]

    async def connected(self) -> None:
        await asyncio.wait_for(asyncio.gather(self.discord.ready.wait(), self.telegram.ready.wait()), 60)


@contextlib.asynccontextmanager
async def loopback(fault_rate: float = 0) -> AsyncIterator[Platforms]:
    async with (
        FakeDiscord(rate_limits=False, fault_rate=fault_rate) as discord,
        FakeTelegram(rate_limits=False, fault_rate=fault_rate) as telegram,
    ):
        yield Platforms(discord, telegram)


@contextlib.asynccontextmanager
async def serving(platforms: Platforms) -> AsyncIterator[psutil.Process]:
    """With a worker for each core, and no limit on the requests of a minute."""
    settings = pointing_at(platforms.discord, platforms.telegram) | {
        "TELEGRAM_PACED": "off",
        "FORMULABEL_USER_PER_MINUTE": "0",
        "FORMULABEL_CHAT_PER_MINUTE": "0",
        "FORMULABEL_WORKERS": str(os.cpu_count()),
    }
    with tempfile.TemporaryDirectory() as folder:
        async with running("serve", Path(folder), **settings) as bot:
            await read_until(bot, "ready as")
            await read_until(bot, "ready as")
            await platforms.connected()
            yield psutil.Process(bot.pid)


@contextlib.asynccontextmanager
async def local_workers(count: int) -> AsyncIterator[Runner]:
    async with WorkerPool(count, JobLimits(PATIENCE, 2048), partial(warm_up, (), None)) as pool:
        yield pool


@contextlib.asynccontextmanager
async def redis_workers(count: int) -> AsyncIterator[Runner]:
    """Each is a `formulabel worker` of its own, as on another machine."""
    async with contextlib.AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        redis = RedisServer()
        await redis.start()
        stack.push_async_callback(redis.stop)
        for _ in range(count):
            worker = running("worker", folder, FORMULABEL_REDIS_URL=redis.url)
            await read_until(await stack.enter_async_context(worker), "ready")
        yield await stack.enter_async_context(RedisQueue(redis.url, QUICK, PATIENCE))


def busy_cores() -> str:
    """What else the machine is doing, as the figures depend on it."""
    cores = os.cpu_count() or 1
    return f"{psutil.cpu_percent(1) * cores / 100:.1f} of {cores} cores busy beforehand"
