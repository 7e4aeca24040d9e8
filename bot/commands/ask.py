"""Work out what a message asks about: its pictures, its files, its text, or the message it replies to."""

import re

from bot.actions import Search
from bot.commands.annotate import annotate_text
from bot.commands.formulas import search
from bot.commands.help import show_help
from bot.commands.pictures import inspect_pictures
from bot.context import Context
from bot.errors import NothingSentError, UnsupportedFileError
from bot.files import is_picture, is_text, read_text
from bot.replies import Card, Reply
from bot.requests import Content, Message
from bot.terms import names_concept
from engine.errors import NoFormulaError

_MOST_WORDS_IN_TERM = 12
_GREETING = re.compile(
    r"(?:(?:hi+|hey+|hello)(?: there)?\W*)?(?:what (?:can|do) you do|how does this work"
    r"|(?:(?:can|could) \w+ |i need |please )?help(?: me)?"
    r"(?: with (?:my |this |some )?(?:homework|maths?))?)?\W*",
    re.IGNORECASE,
)
_THANKS = re.compile(r"(?:ok,? )?(?:thanks|thank you|thx)(?: a lot| so much)?\W*", re.IGNORECASE)


async def annotate(context: Context, message: Message) -> Reply | None:
    """`/annotate`: a formula or a picture in the message, or else in the one that it replies to."""
    failure: Exception = NothingSentError()
    for content in filter(None, (message.content, message.quoted)):
        try:
            if content.attachments or content.text.strip():
                return await _annotate_content(context, content)
        except NoFormulaError as error:
            failure = error
    raise failure


async def ask(context: Context, message: Message) -> Reply | None:
    """With no command, a name, or a few words that hold no formula, are a term to look up."""
    term = _possible_term(message)
    if not await names_concept(context.engine, term):
        try:
            return await annotate(context, message)
        except NoFormulaError:
            if not term:
                raise
    if _GREETING.fullmatch(term):
        return await show_help(context, message)
    if _THANKS.fullmatch(term):
        return Reply((Card((("You are welcome.",),)),))
    return await search(context, Search(term))


async def follow_up(context: Context, message: Message) -> Reply | None:
    """A bare reply to the bot gets an answer only if it holds a formula or a picture."""
    try:
        return await annotate(context, message)
    except (NoFormulaError, NothingSentError, UnsupportedFileError):
        return None


async def overhear(context: Context, message: Message) -> Reply | None:
    pictures = list(filter(is_picture, message.content.attachments))
    return await inspect_pictures(context, pictures, message.content.text, unprompted=True)


def _possible_term(message: Message) -> str:
    words = (message.content.as_shown or message.content.text).split()
    # Beside a quoted message, the words are a question about it ("what is this?").
    is_more = message.quoted or message.content.attachments or len(words) > _MOST_WORDS_IN_TERM
    return "" if is_more else " ".join(words)


async def _annotate_content(context: Context, content: Content) -> Reply | None:
    if pictures := list(filter(is_picture, content.attachments)):
        return await inspect_pictures(context, pictures, content.text)
    if files := list(filter(is_text, content.attachments)):
        texts = [content.text, *[await read_text(file) for file in files]]
        return await annotate_text(context, Content("\n\n".join(texts).strip()))
    try:
        return await annotate_text(context, content)
    except NoFormulaError:
        if content.attachments:
            raise UnsupportedFileError from None
        raise
