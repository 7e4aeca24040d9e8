"""What the bot answers, in terms that belong to no platform, and what an adapter must do with it."""

import secrets
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import Literal, Protocol

from bot.actions import Action
from bot.requests import Visibility
from bot.text import Text

# What one message holds on the strictest platform. One more button, Delete, is added to every reply.
MAX_CARDS = 10
MAX_BUTTONS = 24

Power = Literal["moderate", "configure"]


@dataclass(frozen=True)
class Picture:
    png: bytes = field(repr=False)
    alt: str


@dataclass(frozen=True)
class Document:
    name: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class Button:
    """The platform carries only the `key`. The action waits for it in the store."""

    label: str
    action: Action
    key: str = field(default_factory=lambda: secrets.token_urlsafe(12), compare=False)


@dataclass(frozen=True)
class Card:
    """Text with at most one file. An adapter shortens the text to its platform's limits."""

    text: Text
    file: Picture | Document | None = None
    buttons: tuple[Button, ...] = ()


@dataclass(frozen=True)
class Reply:
    """`draft` is a formula for the user to edit: a platform with forms shows one in place of the cards."""

    cards: tuple[Card, ...]
    draft: str | None = None

    @property
    def buttons(self) -> tuple[Button, ...]:
        return tuple(button for card in self.cards for button in card.buttons)


class Responder(Protocol):
    """An adapter's way back to the one who made a request.

    Messages are named by strings of the adapter's own making. A call that the platform refuses for
    good raises `UndeliverableError`.
    """

    def working(self, visibility: Visibility) -> AbstractAsyncContextManager[None]:
        """Acknowledge the request at once, and show that work is going on."""

    async def send(self, reply: Reply, visibility: Visibility, replacing: Sequence[str]) -> Sequence[str]:
        """Show the reply in place of any earlier messages, and name its own. Raises `NoPrivateChatError`."""

    async def notify(self, notice: Text) -> None:
        """Say something short that needs no keeping, to the user alone where that is possible."""

    async def delete(self, messages: Sequence[str]) -> None:
        """Remove the answer whose button was pressed."""

    async def may(self, power: Power) -> bool:
        """Whether the user may delete others' messages ("moderate") or manage the chat ("configure")."""

    async def sees_pictures(self) -> bool:
        """Whether the platform shows the bot the pictures that nobody addressed to it in this chat."""
