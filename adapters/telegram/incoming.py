"""Telegram's messages as requests."""

import io
import re
from collections.abc import Sequence

import telegram
from telegram.constants import ChatType, MessageLimit

from adapters.telegram.gathering import join_pieces
from adapters.telegram.markup import as_typed
from bot.errors import DownloadError
from bot.requests import Address, Attachment, Content, Message, Origin, Platform, split_command
from bot.routes import COMMANDS
from bot.text import Code

TELEGRAM = Platform(
    "telegram",
    to_point="For someone else's message, reply to it with the command.",
    to_see_pictures="Make me an admin here, or have my operator turn privacy mode off and add me again.",
    tips=(
        ("Put a formula in `backticks` so that Telegram leaves its signs alone.",),
        ("To hide an answer, ask with ", Code("/private"), " or ", Code("/spoiler"), "."),
    ),
)

# A message this close to the limit went on in another, which privacy mode, an edit or a quote leaves out.
_SURELY_CUT = MessageLimit.MAX_TEXT_LENGTH - 96


def origin_of(user: telegram.User | telegram.Chat, chat: telegram.Chat | None) -> Origin:
    """With no chat, as in inline mode, the user's own chat with the bot stands in."""
    return Origin(TELEGRAM, str(user.id), str((chat or user).id), not chat or chat.type == ChatType.PRIVATE)


def read_message(pieces: Sequence[telegram.Message], bot: telegram.User) -> Message | None:
    """`pieces` are an album, a long paste, or just one message."""
    first = next((piece for piece in pieces if piece.text or piece.caption), pieces[0])
    # An anonymous admin writes as the group.
    sender = first.sender_chat or first.from_user
    # With neither text nor attachment, it is a service message.
    if sender is None or first.via_bot == bot or not (first.text or first.effective_attachment):
        return None
    # An album's edit comes without the other pictures, so it could only spoil or repeat the answer.
    if first.edit_date and first.media_group_id:
        return None
    origin = origin_of(sender, first.chat)
    written = first.text or first.caption or ""
    command, _ = split_command(unnamed := _without_name(written, bot))
    named = unnamed != written
    # In a group, a command that names another bot, or that we lack, is not ours.
    if command and not (origin.direct or named) and (command not in COMMANDS or "@" in written.split()[0]):
        return None
    replied_to = first.reply_to_message
    if replied_to and replied_to.forum_topic_created:
        replied_to = None
    to_bot = replied_to is not None and replied_to.from_user == bot
    address: Address = "replied" if to_bot else "overheard"
    if origin.direct or named or command:
        address = "asked"
    return Message(
        origin,
        command,
        _content(pieces, bot, whole=origin.direct and not first.edit_date),
        id=str(first.message_id),
        quoted=_content([replied_to], bot, whole=False) if replied_to and not to_bot else None,
        address=address,
        age=((first.edit_date or first.date) - first.date).total_seconds(),
    )


def _content(pieces: Sequence[telegram.Message], bot: telegram.User, *, whole: bool) -> Content:
    """`whole` says that no piece of a long paste can be missing."""

    def question(texts: Sequence[str]) -> str:
        _, text = split_command(_without_name(join_pieces(texts), bot))
        return text.strip()

    texts = [piece.text or piece.caption or "" for piece in pieces]
    entities = [piece.entities or piece.caption_entities for piece in pieces]
    typed, shown = question(list(map(as_typed, texts, entities))), question(texts)
    files = [piece.photo[-1] if piece.photo else piece.document for piece in pieces if not piece.animation]
    attachments = tuple(_attachment(file) for file in files if file)
    cut_off = not whole and len(texts[-1]) >= _SURELY_CUT
    return Content(typed, attachments, shown if shown != typed else None, cut_off)


def _without_name(text: str, bot: telegram.User) -> str:
    return re.sub(rf"@{bot.username}\b", "", text, flags=re.IGNORECASE)


def _attachment(file: telegram.PhotoSize | telegram.Document) -> Attachment:
    async def read() -> bytes:
        try:
            await (await file.get_file()).download_to_memory(content := io.BytesIO())
        except (telegram.error.TelegramError, OSError):
            # Not chained: the address of a download holds the token.
            raise DownloadError from None
        return content.getvalue()

    name, media_type = "photo.jpg", "image/jpeg"
    if isinstance(file, telegram.Document):
        name, media_type = file.file_name or "", file.mime_type or ""
    return Attachment(file.file_unique_id, name, media_type, file.file_size or 0, read)
