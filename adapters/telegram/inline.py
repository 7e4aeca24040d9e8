"""Inline mode: `@bot formula` in any chat. It cannot upload pictures, so its answers are text."""

import contextlib

from telegram import InlineQuery, InlineQueryResultArticle, InlineQueryResultsButton, InputTextMessageContent
from telegram.constants import InlineQueryLimit, MessageLimit
from telegram.error import TelegramError

from adapters.telegram.incoming import origin_of
from adapters.telegram.markup import to_html
from bot.conversation import Conversation

# Telegram cuts a longer query without saying so, and half a formula could get a wrong name.
_LONGEST_QUERY = InlineQueryLimit.MAX_QUERY_LENGTH - 6


async def answer_inline(conversation: Conversation, query: InlineQuery) -> None:
    typed, too_long = query.query.strip(), len(query.query) > _LONGEST_QUERY
    found = (
        await conversation.preview(origin_of(query.from_user, None), typed) if typed and not too_long else ()
    )
    results = [
        InlineQueryResultArticle(
            str(number),
            preview.title,
            InputTextMessageContent(to_html(preview.text, MessageLimit.MAX_TEXT_LENGTH)),
            description=preview.summary,
        )
        for number, preview in enumerate(found)
    ]
    offer = "Too long for here: send it to me directly" if too_long else "For pictures, ask me directly"
    # By now the user may have typed on, which makes the query too old to answer.
    with contextlib.suppress(TelegramError):
        # An empty answer may be down to a busy moment, so it is not cached.
        cache_time = None if results else 0
        await query.answer(
            results, cache_time, button=InlineQueryResultsButton(offer, start_parameter="inline")
        )
