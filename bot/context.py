"""What a command is given, and what it gives back."""

from dataclasses import dataclass

from bot.replies import Reply, Responder
from bot.requests import Origin, Visibility
from bot.store import Store
from bot.text import Text
from engine.facade import Engine
from engine.values import Theme


@dataclass(frozen=True)
class Context:
    engine: Engine
    store: Store
    origin: Origin
    responder: Responder
    visibility: Visibility

    @property
    def theme(self) -> Theme:
        return self.store.theme(self.origin)


@dataclass(frozen=True)
class Notice:
    """A few words in passing, of which nothing is kept."""

    text: Text


@dataclass(frozen=True)
class Revision:
    """A reply that takes the place of the one whose button was pressed."""

    reply: Reply


# None is silence.
Outcome = Reply | Notice | Revision | None
