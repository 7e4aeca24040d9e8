"""The conversation, as adapters see it: a request goes in, and the answer leaves through a responder."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import TypeVar
from weakref import WeakValueDictionary

from bot.commands.preview import Preview, previews
from bot.context import Context
from bot.errors import ExpiredButtonError, RateLimitedError, RestartingError, UndeliverableError
from bot.exchange import Exchange, Result, classify, digest_of, log_surprise
from bot.limits import Gate, Limits
from bot.replies import Responder
from bot.requests import Message, Origin, Press, Request
from bot.routes import Route, route_message, route_press
from bot.store import Answer, Store
from bot.wording.errors import describe_error
from engine.errors import BusyError, EngineError
from engine.facade import Engine

logger = logging.getLogger(__name__)

Found = TypeVar("Found")
# Called once for each request, with its platform, command, result and seconds.
Observer = Callable[[str, str, str, float], None]

# An edit of an unanswered message asks anew only this soon. Later, it is more likely a pin or a reaction.
_FRESH_EDIT_SECONDS = 600
# Discord waits 3 s for suggestions.
_LOOKUP_SECONDS = 2
_TIDY_SECONDS = 600


class Conversation:
    def __init__(
        self, engine: Engine, store: Store, limits: Limits | None = None, observe: Observer | None = None
    ) -> None:
        self._engine = engine
        self._store = store
        self._gate = Gate(limits or Limits())
        self._observe = observe
        self._questions: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def handle(self, request: Request, responder: Responder) -> None:
        """Answer a request once, or not at all if it is not meant for the bot."""
        if isinstance(request, Press):
            await self._handle_press(request, responder)
        elif route := route_message(request, self._store):
            await self._handle_message(request, route, responder)

    async def turn_away(self, request: Request, responder: Responder) -> None:
        """Say that the bot is stopping."""
        await self._refuse(request, RestartingError(), responder)

    async def suggest(self, origin: Origin, typed: str) -> Sequence[str]:
        """Terms that complete what has been typed."""
        return await self._look_up(origin, lambda: self._engine.suggest(typed))

    async def preview(self, origin: Origin, typed: str) -> Sequence[Preview]:
        return await self._look_up(origin, lambda: previews(self._engine, typed))

    def move_chat(self, platform: str, old: str, new: str) -> None:
        """Carry a chat's settings over to its new id."""
        self._store.move_chat(platform, old, new)

    async def keep_tidy(self) -> None:
        """Erase what has expired, until cancelled."""
        while True:
            try:
                self._store.drop_expired()
            except sqlite3.Error:
                logger.exception("Could not erase what has expired; trying again later")
            await asyncio.sleep(_TIDY_SECONDS)

    async def _handle_press(self, press: Press, responder: Responder) -> None:
        if found := self._store.button(press.origin, press.key):
            await self._answer(press, route_press(*found), responder, earlier=found[1])
        else:
            await self._refuse(press, ExpiredButtonError(), responder)

    async def _handle_message(self, message: Message, route: Route, responder: Responder) -> None:
        if message.id is None:
            await self._answer(message, route, responder, earlier=None)
            return
        # An edit waits for the answer that it is to replace.
        question = (message.origin.platform.name, message.origin.chat, message.id)
        async with self._questions.setdefault(question, asyncio.Lock()):
            earlier = self._store.answer_to(message.origin, message.id)
            is_new = earlier.digest != digest_of(message) if earlier else message.age < _FRESH_EDIT_SECONDS
            if is_new:
                await self._answer(message, route, responder, earlier)

    async def _answer(
        self, request: Request, route: Route, responder: Responder, earlier: Answer | None
    ) -> None:
        started, origin = time.monotonic(), request.origin
        context = Context(self._engine, self._store, origin, responder, route.visibility)
        result: Result = "failed"
        try:
            with self._gate.admit(origin):
                result = await Exchange(request, route, context, earlier).run(self._gate)
        except (RateLimitedError, BusyError) as error:
            result = classify(error)
            await self._refuse(request, error, responder)
        except UndeliverableError as error:
            logger.warning("%s: gave up an answer in chat %s: %s", origin.platform.name, origin.chat, error)
        except Exception as error:
            log_surprise(route, error)
            await self._refuse(request, error, responder)
        finally:
            if self._observe:
                self._observe(origin.platform.name, route.name, result, time.monotonic() - started)

    async def _refuse(self, request: Request, error: Exception, responder: Responder) -> None:
        # A slash command or a button must be answered, and its answer costs the chat nothing.
        if isinstance(request, Message) and request.id is not None:
            flooding = isinstance(error, RateLimitedError) and not self._gate.may_warn(request.origin)
            if flooding or request.address == "overheard":
                return
        try:
            await responder.notify(describe_error(error))
        except UndeliverableError as failure:
            logger.warning("%s: gave up a notice: %s", request.origin.platform.name, failure)

    async def _look_up(
        self, origin: Origin, find: Callable[[], Awaitable[Sequence[Found]]]
    ) -> Sequence[Found]:
        """A failure finds nothing: half-typed text is often unreadable, and the next key asks again."""
        if not self._gate.admits_lookup(origin):
            return ()
        try:
            async with asyncio.timeout(_LOOKUP_SECONDS):
                return await find()
        except (EngineError, TimeoutError):
            return ()
