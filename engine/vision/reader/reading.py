"""Reads an ink, looks again where in doubt, and says how sure it is."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.notation.layout import Row
from engine.notation.write_latex import write_latex
from engine.vision.ink import Ink
from engine.vision.network import MODELS
from engine.vision.reader.confidence import confidence
from engine.vision.reader.likeness import shown
from engine.vision.reader.looking import looks_at

_SURE = 0.8
# After each look: the confidence between which another is worth its time.
_IN_DOUBT = ((0.01, 0.9), (0.02, 0.85), (0.05, 0.6), (0.05, 0.5))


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
    """Each look votes for what it read with its confidence."""
    votes: defaultdict[str, list[tuple[float, Row]]] = defaultdict(list)
    row: Row = ()
    share = 0.0
    for count, look in enumerate(looks_at(ink, models), 1):
        votes[shown(look.row)].append((confidence(look.evidence, models), look.row))
        winner = max(votes.values(), key=lambda agreeing: sum(chance for chance, _ in agreeing))
        share, row = sum(chance for chance, _ in winner) / count, max(winner, key=lambda vote: vote[0])[1]
        if count > len(_IN_DOUBT) or not _IN_DOUBT[count - 1][0] < share < _IN_DOUBT[count - 1][1]:
            break
    return Reading(write_latex(row), row, share, share >= _SURE)
