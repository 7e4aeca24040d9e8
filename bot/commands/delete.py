"""Take an answer out of the chat."""

from bot.context import Context
from bot.errors import NotAllowedError
from bot.store import Answer


async def delete(context: Context, answer: Answer) -> None:
    if answer.asker != context.origin.user and not await context.responder.may("moderate"):
        raise NotAllowedError("only the one who asked, or a moderator, can delete this")
    await context.responder.delete(answer.messages)
    context.store.empty_answer(answer.id)
