"""One admitted request: its command is run, and the outcome is delivered and remembered."""

import hashlib
import logging
import traceback
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from typing import Literal

from bot.actions import Delete
from bot.context import Context, Notice, Outcome, Revision
from bot.errors import NoPrivateChatError, NothingSentError, RateLimitedError
from bot.limits import Gate
from bot.replies import Button, Card, Reply
from bot.requests import Message, Request
from bot.routes import Route
from bot.store import Answer
from bot.wording.errors import describe_error, is_worded
from engine.errors import BusyError, JobFailedError, NoFormulaError

logger = logging.getLogger(__name__)

Result = Literal["ok", "refused", "limited", "busy", "failed"]


@dataclass(frozen=True)
class Exchange:
    """`earlier` is the answer to the message before it was edited, or the one whose button was pressed."""

    request: Request
    route: Route
    context: Context
    earlier: Answer | None

    async def run(self, gate: Gate) -> Result:
        result: Result = "ok"
        async with AsyncExitStack() as waiting:
            if self.route.uses_engine:
                if not isinstance(self.request, Message) or self.request.address == "asked":
                    await waiting.enter_async_context(self.context.responder.working(self.route.visibility))
                await waiting.enter_async_context(gate.turn(self.context.origin))
            try:
                outcome = await self.route.run(self.context)
            except Exception as error:
                result = classify(error)
                outcome = self._explain(error)
        await self._deliver(outcome)
        return result

    def _explain(self, error: Exception) -> Outcome:
        if not is_worded(error):
            log_surprise(self.route, error)
        text = describe_error(error)
        if not isinstance(self.request, Message):
            return Reply((Card(text),)) if self.route.uses_engine else Notice(text)
        if self.request.address == "overheard":
            return None
        origin = self.request.origin
        if isinstance(error, NothingSentError | NoFormulaError) and not origin.direct:
            text = (*text, (origin.platform.to_point,))
        return Reply((Card(text),))

    async def _deliver(self, outcome: Outcome) -> None:
        match outcome:
            case Notice(text):
                await self.context.responder.notify(text)
            case Revision(reply):
                await self._send(reply, replacing=self.earlier)
            case Reply():
                await self._send(
                    outcome, replacing=self.earlier if isinstance(self.request, Message) else None
                )

    async def _send(self, reply: Reply, replacing: Answer | None) -> None:
        store, visibility = self.context.store, self.context.visibility
        *first, last = reply.cards
        last = replace(last, buttons=(*last.buttons, Button("Delete", Delete())))
        reply = replace(reply, cards=(*first, last))
        question, digest = None, ""
        if isinstance(self.request, Message):
            question, digest = self.request.id, digest_of(self.request)
        # The buttons are stored first, as they can be pressed before the platform confirms the message.
        answer = store.add_answer(self.context.origin, question, digest, visibility, reply.buttons)
        try:
            messages = await self.context.responder.send(
                reply, visibility, replacing.messages if replacing else ()
            )
        except NoPrivateChatError as error:
            store.empty_answer(answer)
            await self.context.responder.notify(describe_error(error))
            return
        store.set_messages(answer, messages)
        if replacing:
            store.remove_answer(replacing.id)


def classify(error: Exception) -> Result:
    if isinstance(error, RateLimitedError):
        return "limited"
    if isinstance(error, BusyError):
        return "busy"
    return "refused" if is_worded(error) and not isinstance(error, JobFailedError) else "failed"


def log_surprise(route: Route, error: Exception) -> None:
    # The exception's own text may quote the user, so the log gets its type and place only.
    place = "".join(traceback.format_tb(error.__traceback__))
    logger.error("%s failed with %s\n%s", route.name, type(error).__name__, place)


def digest_of(message: Message) -> str:
    """Stands for a message's content, to tell a real edit from a link preview or a second delivery."""
    content = message.content
    parts = (message.command, content.text, [attachment.id for attachment in content.attachments])
    return hashlib.blake2b(ascii(parts).encode(), digest_size=16).hexdigest()
