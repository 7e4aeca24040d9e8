"""The whole bot, running on a real chat library against a loopback server."""

import asyncio
import contextlib
from dataclasses import dataclass, field
from pathlib import Path

from adapters.discord.adapter import DiscordAdapter
from adapters.telegram.adapter import TelegramAdapter
from bot.conversation import Conversation
from bot.limits import Limits
from bot.store import Store
from engine.facade import Engine
from tests.loopback.discord import FakeDiscord
from tests.loopback.telegram import FakeTelegram

PLATFORMS = ("discord", "telegram")
QUADRATIC = r"x=\frac{-b\pm\sqrt{b^2-4ac}}{2a}"
PYTHAGORAS = "a^2+b^2=c^2"
NO_LIMITS = Limits(user_per_minute=0, chat_per_minute=0)


class SteeredRunner:
    """Runs the engine's real jobs, but can hold them up or make them fail."""

    def __init__(self):
        self.failures = []
        self.entered = asyncio.Semaphore(0)
        self._open = asyncio.Event()
        self._open.set()

    async def run(self, job, *arguments):
        if not self._open.is_set():
            self.entered.release()
            await self._open.wait()
        if self.failures:
            raise self.failures.pop()
        return job(*arguments)

    @contextlib.contextmanager
    def held(self):
        """Meanwhile, each job that arrives releases `entered` once."""
        self.entered = asyncio.Semaphore(0)
        self._open.clear()
        try:
            yield
        finally:
            self._open.set()


@dataclass
class Stage:
    server: FakeDiscord | FakeTelegram
    runner: SteeredRunner = field(default_factory=SteeredRunner)
    stop: asyncio.Event = field(default_factory=asyncio.Event)
    announced: asyncio.Queue = field(default_factory=asyncio.Queue)
    results: asyncio.Queue = field(default_factory=asyncio.Queue)

    @property
    def on_discord(self):
        return isinstance(self.server, FakeDiscord)

    def adapter(self, conversation, token=None, **options):
        if self.on_discord:
            return DiscordAdapter(
                conversation, token or self.server.token, api_url=self.server.url, **options
            )
        options.setdefault("paced", False)
        return TelegramAdapter(conversation, token or self.server.token, api_url=self.server.url, **options)

    async def next_result(self, *wanted):
        """Wait until a request ends with one of those results."""
        async with asyncio.timeout(60):
            while await self.results.get() not in wanted:
                pass

    async def assert_silent_about(self, question):
        # A user's requests take turns, so once a later one is answered, this one has been dealt with.
        await self.server.command(question.user, question.chat, "annotate", PYTHAGORAS).answered()
        assert not question.messages


def fake(platform, **options):
    options.setdefault("rate_limits", False)
    # A loaded machine must not fail a test, so interactions wait longer than Discord's 3 s.
    return FakeDiscord(patience=60, **options) if platform == "discord" else FakeTelegram(**options)


@contextlib.asynccontextmanager
async def running(server, *, store=Path(":memory:"), limits=NO_LIMITS, search=None, wait=True, **options):
    """Start the bot on a server that is already up, and stop it as an operator would."""
    stage = Stage(server)
    engine = Engine(stage.runner, search=search)
    # The first call may have to build the catalogue's index, which is best done while nothing waits.
    await engine.annotate("x = 1")
    with contextlib.closing(Store(store)) as opened:
        conversation = Conversation(engine, opened, limits, lambda *seen: stage.results.put_nowait(seen[2]))
        stage.store = opened
        stage.bot = stage.adapter(conversation, **options)
        server.ready.clear()
        stage.task = asyncio.create_task(stage.bot.run(stage.stop, stage.announced.put_nowait))
        try:
            if wait:
                stage.greeting = await asyncio.wait_for(stage.announced.get(), 60)
                await asyncio.wait_for(server.ready.wait(), 60)
            yield stage
        finally:
            stage.stop.set()
            await asyncio.wait_for(stage.task, 60)
            await engine.close()
    assert not server.violations
