"""Discord's refusals. The library has already retried 429 and 5xx, so whatever reaches us is final."""

from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.errors import UndeliverableError

ALREADY_ANSWERED = 40060
CANNOT_MESSAGE_USER = 50007

_REASONS = {
    10015: "the interaction has expired",
    10062: "the interaction was not acknowledged within 3 s",
    50001: "the bot lacks the View Channel permission",
    50013: "the bot lacks a permission: it needs Send Messages, Attach Files and Embed Links",
    50027: "the interaction has expired",
}


@contextmanager
def giving_up() -> Iterator[None]:
    """The error's own text is left out, as Discord may quote the message, and a URL holds a token."""
    try:
        yield
    except discord.HTTPException as error:
        raise UndeliverableError(
            _REASONS.get(error.code, f"HTTP {error.status}, code {error.code}")
        ) from None
    except (aiohttp.ClientError, OSError) as error:
        raise UndeliverableError(f"the connection failed ({type(error).__name__})") from None
