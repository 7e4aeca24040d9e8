"""People, chats and messages as the users of a platform know them."""

import asyncio
import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass, field

_DISCORD_EPOCH = 1_420_070_400
_ids = itertools.count()


def new_id(seconds_ago: int = 0) -> int:
    """Ids rise, and tell the time of their making as Discord's do."""
    return (int(time.time() - seconds_ago - _DISCORD_EPOCH) * 1000 << 22) + next(_ids)


@dataclass(eq=False)
class User:
    """One who has `blocked` the bot, or never opened a chat with it, cannot be written to directly.

    On Telegram, an `anonymous` one writes as the group.
    """

    admin: bool = False
    blocked: bool = False
    anonymous: bool = False
    id: int = field(default_factory=new_id)


@dataclass(eq=False)
class Chat:
    """A group, one of its threads or topics, or the direct chat of the user whose id it has.

    `denied` holds what the bot may not do here: "text", "pictures" or "history". `bot_is_admin` and
    `basic` (not a supergroup) matter on Telegram, and `bot_is_member` on Discord.
    """

    direct: bool = False
    parent: "Chat | None" = None
    denied: frozenset[str] = frozenset()
    bot_is_admin: bool = False
    basic: bool = False
    bot_is_member: bool = True
    id: int = field(default_factory=new_id)


@dataclass(eq=False)
class File:
    """`size` is what the platform reports, if that is to differ from the truth."""

    name: str
    content: bytes = field(repr=False)
    size: int | None = None
    alt: str | None = None
    spoiler: bool = False
    id: int = field(default_factory=new_id)


@dataclass(frozen=True)
class Rendered:
    """Markup as a client shows it. `links` and `mentions` include those that the platform finds itself."""

    text: str = ""
    code: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    mentions: tuple[str, ...] = ()
    hidden: bool = False


@dataclass(eq=False)
class Shown:
    """One message of the bot's. `buttons` gives the data behind each label."""

    chat: Chat
    rendered: Rendered = field(default_factory=Rendered)
    files: list[File] = field(default_factory=list)
    buttons: dict[str, str] = field(default_factory=dict)
    ephemeral: bool = False
    deleted: bool = False
    id: int = field(default_factory=new_id)


@dataclass(eq=False)
class Question:
    """Something that a user did, and all that came of it. The server forgets it when its caller does.

    `delivered` is false if the platform withheld it. `notices` are pop-ups, `form` is the text in a form
    that was opened, and `choices` are suggestions, each with the text that picking it sends.
    """

    user: User
    chat: Chat
    text: str = ""
    files: tuple[File, ...] = ()
    quoted: "Question | Shown | None" = None
    delivered: bool = True
    deleted: bool = False
    edited: bool = False
    asked_at: float = field(default_factory=time.monotonic)
    acknowledged_after: float | None = None
    messages: list[Shown] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    form: str | None = None
    choices: dict[str, str] | None = None
    answers: int = 0
    id: int = field(default_factory=new_id)
    _changed: asyncio.Event = field(default_factory=asyncio.Event, repr=False)

    @property
    def shown(self) -> list[Shown]:
        return [message for message in self.messages if not message.deleted]

    @property
    def said(self) -> str:
        return "\n".join([*(message.rendered.text for message in self.shown), *self.notices])

    @property
    def pictures(self) -> list[File]:
        return [file for message in self.shown for file in message.files if file.name.endswith(".png")]

    @property
    def buttons(self) -> list[str]:
        return [label for message in self.shown for label in message.buttons]

    async def answered(self, times: int = 1, patience: float = 60) -> "Question":
        """Wait for a whole answer. An edit makes a second one."""
        return await self.until(lambda: self.answers >= times, patience)

    async def until(self, condition: Callable[[], object], patience: float = 60) -> "Question":
        async with asyncio.timeout(patience):
            while not condition():
                self._changed.clear()
                await self._changed.wait()
        return self

    def acknowledge(self) -> None:
        if self.acknowledged_after is None:
            self.acknowledged_after = time.monotonic() - self.asked_at
        self._changed.set()

    def note_answer(self, *, whole: bool = True) -> None:
        self.answers += whole
        self.acknowledge()

    def button(self, label: str) -> tuple[Shown, str]:
        """The first button whose label holds those words: its message, and its data."""
        for message in self.shown:
            for title, data in message.buttons.items():
                if label in title:
                    return message, data
        raise LookupError(f"no {label!r} among {self.buttons}")
