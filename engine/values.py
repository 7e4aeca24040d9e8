"""The plain values that go in and out of the engine."""

from dataclasses import dataclass
from typing import Literal

Theme = Literal["light", "dark"]
Certainty = Literal["is", "resembles"]
Box = tuple[int, int, int, int]  # x0, y0, x1, y1, in the pixels of the upright picture


@dataclass(frozen=True)
class Letter:
    """One of the user's own letters, numbers or expressions, in plain Unicode, and what it stands for."""

    symbol: str
    meaning: str


@dataclass(frozen=True)
class Label:
    """A name for a formula or for a part of it.

    `concept` is what `Engine.explain` takes: the name itself, or for a role such as "Prior", that
    of the whole. `number` is its mark in the picture. With "resembles", `difference` says what
    differs, as a clause: "has −4ac where this has +4ac". `text` is `latex` in plain Unicode.
    """

    name: str
    concept: str
    latex: str
    whole: bool
    certainty: Certainty
    meaning: str
    link: str
    letters: tuple[Letter, ...] = ()
    number: int | None = None
    difference: str | None = None
    text: str = ""


@dataclass(frozen=True)
class Annotation:
    """One formula with its labels, best first. `opaque` counts the pieces that were not understood."""

    latex: str
    mathml: str
    text: str
    opaque: int
    labels: tuple[Label, ...]
    png: bytes | None = None


@dataclass(frozen=True)
class Explanation:
    """A concept in depth. `forms` are LaTeX, `png` shows them, and `related` names other concepts."""

    name: str
    field: str
    meaning: str
    link: str
    aliases: tuple[str, ...]
    forms: tuple[str, ...]
    letters: tuple[Letter, ...]
    related: tuple[str, ...]
    png: bytes | None = None


@dataclass(frozen=True)
class PictureFormula:
    """A formula in a picture. `confidence` is the chance that the reading is right.

    Unless `sure`, no label says "is". Without an `annotation`, nothing could be read.
    """

    box: Box
    meaningful: bool
    reason: str
    confidence: float
    sure: bool
    annotation: Annotation | None


@dataclass(frozen=True)
class PictureReport:
    """`meaningful` says that the picture as a whole is one meaningful formula.

    For a `page`, `png` is the page with its formulas boxed and numbered from 1, in reading order.
    """

    meaningful: bool
    reason: str
    page: bool
    formulas: tuple[PictureFormula, ...]
    png: bytes | None = None


@dataclass(frozen=True)
class FoundFormula:
    """A search result. `credit` is the notice that the source's licence asks for."""

    name: str
    source: str
    link: str | None
    latex: str | None
    page: str | None = None
    image: str | None = None
    credit: str | None = None
    png: bytes | None = None


@dataclass(frozen=True)
class SearchResults:
    """At most ten formulas, best first; with none, the `nearest` names in the catalogue.

    `missing` has a sentence for each source that gave no answer.
    """

    formulas: tuple[FoundFormula, ...]
    nearest: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
