"""What buttons do. Actions are stored as JSON under these class and field names, so renaming one
needs a migration in `bot.store`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from engine.values import Theme

# A formula's number, its LaTeX, and whether a picture's reader was sure of it (None if it was typed).
Numbered = tuple[int, str, bool | None]


@dataclass(frozen=True)
class Annotate:
    """`words` help to choose among names, as those around a typed formula do."""

    formulas: Sequence[Numbered]
    words: str = ""


@dataclass(frozen=True)
class Explain:
    concept: str


@dataclass(frozen=True)
class Search:
    term: str
    start: int = 0


@dataclass(frozen=True)
class Copy:
    notation: Literal["LaTeX", "MathML"]
    source: str


@dataclass(frozen=True)
class Correct:
    latex: str


@dataclass(frozen=True)
class SetTheme:
    theme: Theme


@dataclass(frozen=True)
class SetWatching:
    watching: bool


@dataclass(frozen=True)
class Forget:
    pass


@dataclass(frozen=True)
class Delete:
    pass


Action = Annotate | Explain | Search | Copy | Correct | SetTheme | SetWatching | Forget | Delete

_KINDS: dict[str, type[Action]] = {kind.__name__: kind for kind in get_args(Action)}


def dump_action(action: Action) -> str:
    return json.dumps([type(action).__name__, vars(action)])


def load_action(stored: str) -> Action:
    kind, fields = json.loads(stored)
    return _KINDS[kind](**fields)
