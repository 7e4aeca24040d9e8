"""What users ask, in terms that belong to no platform."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Literal

from bot.text import Text

Visibility = Literal["public", "spoiler", "private"]
# "asked": a command, a mention or a direct message. "replied": a bare reply to the bot, which may
# be just a thank-you. "overheard": any other message of a group.
Address = Literal["asked", "replied", "overheard"]

_COMMAND = re.compile(r"\s*/(?P<name>[A-Za-z]\w*)(?:@\w+)?(?:\s+|$)")


@dataclass(frozen=True)
class Platform:
    """A platform's name, and the sentences of help that are true only there."""

    name: str
    to_point: str = ""  # how to ask about someone else's message
    to_see_pictures: str = ""  # what lets the bot see a group's pictures
    tips: Text = ()


@dataclass(frozen=True)
class Origin:
    """Who asks, and where. A thread or a topic counts as its channel or group."""

    platform: Platform
    user: str
    chat: str
    direct: bool


@dataclass(frozen=True)
class Attachment:
    """A file that is only downloaded by `read`, which raises `DownloadError`. `size` is in bytes."""

    id: str
    name: str
    media_type: str
    size: int
    read: Callable[[], Awaitable[bytes]] = field(repr=False, compare=False)


@dataclass(frozen=True)
class Content:
    """Text and files.

    Where a client may have turned `**` or `||` into formatting, `text` has the signs put back and
    `as_shown` is without them. `cut_off` says that the platform withheld the end of the text.
    """

    text: str = ""
    attachments: tuple[Attachment, ...] = ()
    as_shown: str | None = None
    cut_off: bool = False


@dataclass(frozen=True)
class Message:
    """A command or a plain message, new or edited.

    `id` is None for what cannot be edited or sent twice, such as a slash command. `quoted` is the
    message that it replies to. `age` is the seconds between the message and this edit of it.
    """

    origin: Origin
    command: str | None
    content: Content
    id: str | None = None
    quoted: Content | None = None
    address: Address = "asked"
    visibility: Visibility = "public"
    age: float = 0


@dataclass(frozen=True)
class Press:
    """A press of the button with that key."""

    origin: Origin
    key: str


Request = Message | Press


def split_command(text: str) -> tuple[str | None, str]:
    """The name of the `/command` that the text starts with, if any, and the rest with its line breaks."""
    match = _COMMAND.match(text)
    return (match["name"].lower(), text[match.end() :]) if match else (None, text)
