"""What the program needs of every adapter."""

import asyncio
import contextlib
import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, ClassVar, TypeVar

from bot.conversation import Conversation

logger = logging.getLogger(__name__)

Result = TypeVar("Result")
Announce = Callable[[str], None]

_LONGEST_PAUSE_SECONDS = 60


class SetupError(Exception):
    """The operator has to change something. The message says what, in one line."""


class Adapter(ABC):
    name: ClassVar[str]

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self.connected = False

    async def run(self, stop: asyncio.Event, announce: Announce) -> None:
        """Connect, say so through `announce`, serve until `stop` is set, and finish what was accepted.

        Raises `SetupError`. While the platform is unreachable, it keeps trying.
        """
        tidying = asyncio.create_task(self._conversation.keep_tidy())
        try:
            await self._serve(stop, announce)
        finally:
            self.connected = False
            tidying.cancel()

    @abstractmethod
    async def _serve(self, stop: asyncio.Event, announce: Announce) -> None: ...

    async def _keep_trying(
        self, attempt: Callable[[], Awaitable[Result]], passing: tuple[type[Exception], ...]
    ) -> Result:
        """Repeat an attempt through the `passing` faults, with ever longer pauses."""
        pause = 1
        while True:
            try:
                return await attempt()
            except passing as error:
                logger.warning("%s is unreachable (%s); trying again in %d s", self.name, error, pause)
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)


async def unless_stopped(stop: asyncio.Event, work: Coroutine[Any, Any, Result]) -> Result | None:
    """The work's result, or None if `stop` was set first, which cancels it."""
    working, stopping = asyncio.create_task(work), asyncio.create_task(stop.wait())
    try:
        await asyncio.wait((working, stopping), return_when=asyncio.FIRST_COMPLETED)
        return working.result() if working.done() else None
    finally:
        stopping.cancel()
        if working.cancel():
            with contextlib.suppress(asyncio.CancelledError):
                await working
