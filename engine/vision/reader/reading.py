"""Reads inks, and says how sure each reading is."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.notation.layout import Row
from engine.notation.write_latex import write_latex
from engine.vision.ink import Ink
from engine.vision.network import MODELS
from engine.vision.reader.confidence import confidence
from engine.vision.reader.looking import look_at

_SURE = 0.8


@dataclass(frozen=True)
class Reading:
    """`confidence` is the chance that all is right but for fonts and spaces. No glyphs give an empty row."""

    latex: str
    row: Row
    confidence: float
    sure: bool


def read_formulas(inks: Sequence[Ink], models: Path = MODELS) -> list[Reading]:
    """Each ink is one formula, at any scale. Nothing is known of any formula but what its picture shows."""
    return [_read(ink, models) for ink in inks]


def _read(ink: Ink, models: Path) -> Reading:
    look = look_at(ink, models)
    if not (look and look.row):
        return Reading("", (), 0, sure=False)
    chance = confidence(look.evidence, models)
    return Reading(write_latex(look.row), look.row, chance, chance >= _SURE)
