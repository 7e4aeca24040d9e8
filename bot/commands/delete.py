"""Take an answer out of the chat."""

from bot.context import Context
from bot.errors import NotAllowedError
from bot.store import Answer


async def delete(context: Context, answer: Answer) -> None:
    origin = context.origin
    # A client can send a button's key from any chat, such as one that its user moderates.
    if answer.asker != origin.user and not (
        answer.chat == origin.chat and await context.responder.may("moderate")
    ):
        raise NotAllowedError("only the one who asked, or a moderator, can delete this")
    await context.responder.delete(answer.messages)
    context.store.empty_answer(answer.id)
