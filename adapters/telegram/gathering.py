"""Put together what Telegram delivers in pieces, with no mark for the last: albums and long pastes."""

import asyncio
import contextlib
import re
from collections.abc import Hashable, Sequence
from itertools import pairwise

from telegram import Message
from telegram.constants import MessageLimit

from bot.requests import split_command
from bot.routes import COMMANDS

# Clients cut a long paste at a convenient place in the second half of the limit.
_SHORTEST_PIECE = MessageLimit.MAX_TEXT_LENGTH // 2
_MOST_PIECES = 64
_QUIET_SECONDS = 1
_END_OF_MATHML = re.compile(r"</(?:\w+:)?math>$")


class Gatherer:
    def __init__(self) -> None:
        self._open: dict[Hashable, asyncio.Queue[Message]] = {}

    async def gather(self, message: Message) -> Sequence[Message]:
        """All the pieces, in order, for the first that arrives; nothing for the others."""
        if message.edit_date:
            return [message]
        sender = message.from_user.id if message.from_user else None
        key = (message.chat_id, message.media_group_id or (sender, bool(message.text)))
        asks_anew = split_command(message.text or "")[0] in COMMANDS
        if (arrivals := self._open.get(key)) and not asks_anew:
            arrivals.put_nowait(message)
            if not _may_go_on(message):
                del self._open[key]
            return []
        if not _may_go_on(message):
            return [message]
        pieces = [message]
        arrivals = self._open[key] = asyncio.Queue()
        with contextlib.suppress(TimeoutError):
            while _may_go_on(pieces[-1]) and len(pieces) < _MOST_PIECES:
                async with asyncio.timeout(_QUIET_SECONDS):
                    pieces.append(await arrivals.get())
        if self._open.get(key) is arrivals:
            del self._open[key]
        pieces += [arrivals.get_nowait() for _ in range(arrivals.qsize())]
        return sorted(pieces, key=lambda piece: piece.message_id)


def join_pieces(texts: Sequence[str]) -> str:
    """A cut at a space loses the space, which matters only between words, as before an XML attribute."""
    joined = texts[0]
    for before, piece in pairwise(texts):
        cut_anywhere = len(before.encode("utf-16-le")) // 2 >= MessageLimit.MAX_TEXT_LENGTH
        between_words = (before[-1:].isalnum() or before.endswith('"')) and piece[:1].isalnum()
        joined += (" " if between_words and not cut_anywhere else "") + piece
    return joined


def _may_go_on(message: Message) -> bool:
    text = message.text or ""
    return bool(message.media_group_id) or (len(text) >= _SHORTEST_PIECE and not _END_OF_MATHML.search(text))
