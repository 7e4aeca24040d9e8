"""Discord's messages and interactions as requests."""

import re
from collections.abc import Iterable

import aiohttp
import discord

from adapters.discord.outgoing import FORM_ID
from bot.errors import DownloadError
from bot.requests import (
    Address,
    Attachment,
    Content,
    Message,
    Origin,
    Platform,
    Press,
    Request,
    split_command,
)
from bot.text import Code

MENU_NAME = "Explain this formula"
DISCORD = Platform(
    "discord",
    to_point=f"For someone else's message, open its menu and choose Apps, then “{MENU_NAME}”.",
    to_see_pictures="The bot must be in this server, and its operator must turn on the message intent.",
    tips=(("To hide an answer, add the option ", Code("private"), " or ", Code("spoiler"), "."),),
)


def origin_of(event: discord.Message | discord.Interaction) -> Origin:
    if isinstance(event, discord.Message):
        user, chat, direct = event.author, event.channel.id, event.guild is None
    else:
        user, chat, direct = (
            event.user,
            event.channel_id or 0,
            not (event.guild_id or event.context.private_channel),
        )
    if isinstance(event.channel, discord.Thread):
        chat = event.channel.parent_id
    return Origin(DISCORD, str(user.id), str(chat), direct)


def content_of(text: str, attachments: Iterable[discord.Attachment]) -> Content:
    # Mentions, channels and custom emoji travel as <…> codes, which would read as inequalities.
    return Content(
        re.sub(r"<(?:@[!&]?|#|a?:\w+:)\d+>", " ", text).strip(), tuple(map(_attachment, attachments))
    )


def read_message(message: discord.Message, bot: discord.ClientUser) -> Message | None:
    if message.author.bot or message.is_system():
        return None
    replied_to = message.reference.resolved if message.reference else None
    if not isinstance(replied_to, discord.Message):
        replied_to = None
    to_bot = replied_to is not None and replied_to.author.id == bot.id
    address: Address = "replied" if to_bot else "overheard"
    if message.guild is None or re.search(rf"<@!?{bot.id}>", message.content):
        address = "asked"
    content = whole_content(message)
    command, text = split_command(content.text)
    return Message(
        origin_of(message),
        command,
        Content(text, content.attachments),
        id=str(message.id),
        quoted=whole_content(replied_to) if replied_to and not to_bot else None,
        address=address,
        # Not the time of the edit: pinning a message that was once edited brings that edit again.
        age=(discord.utils.utcnow() - message.created_at).total_seconds() if message.edited_at else 0,
    )


def whole_content(message: discord.Message) -> Content:
    """A forwarded message has its text and files in a snapshot."""
    source = message.message_snapshots[0] if message.message_snapshots else message
    return content_of(source.content, source.attachments)


def read_component(interaction: discord.Interaction) -> Request | None:
    """A pressed button or a filled-in form. Commands reach the command tree instead."""
    data = dict(interaction.data or {})
    if interaction.type is discord.InteractionType.component:
        return Press(origin_of(interaction), str(data["custom_id"]))
    if interaction.type is discord.InteractionType.modal_submit and data["custom_id"] == FORM_ID:
        formula = data["components"][0]["component"]["value"]  # type: ignore[index]
        return Message(origin_of(interaction), "annotate", Content(formula), visibility="private")
    return None


def _attachment(attachment: discord.Attachment) -> Attachment:
    async def read() -> bytes:
        try:
            return await attachment.read()
        except (discord.HTTPException, aiohttp.ClientError, TimeoutError) as error:
            raise DownloadError from error

    return Attachment(
        str(attachment.id), attachment.filename, attachment.content_type or "", attachment.size, read
    )
