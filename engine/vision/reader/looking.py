"""Looks at an ink at the scale that the networks were trained for, which they themselves help to find."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from engine.notation.layout import Row
from engine.vision.ink import Ink, blots, bounds, crop, glyph_size
from engine.vision.reader.assembly import assemble
from engine.vision.reader.confidence import evidence
from engine.vision.reader.geometry import EM
from engine.vision.reader.linking import link_glyphs
from engine.vision.reader.sighting import Sighting, sight

_GLYPH_EMS = 0.68  # the height of a typical blot in maths
_LARGEST_PAGE = 600_000  # pixels: 30 lines of 50 ems, which take the spotter a third of a second
_WELL_SCALED = 0.13  # as a log
_OTHER_SCALES = (1.11, 0.95, 1.04, 1.18)


@dataclass(frozen=True)
class Look:
    row: Row
    evidence: dict[str, float]


def looks_at(ink: Ink, models: Path) -> Iterator[Look]:
    """The best look first. Each further one is at a slightly different scale, and is only taken on demand."""
    if not (box := bounds(ink)):
        return
    ink = crop(ink, (max(box[0] - 1, 0), max(box[1] - 1, 0), box[2] + 1, box[3] + 1))
    height, width = ink.shape
    largest = min(math.sqrt(_LARGEST_PAGE / ink.size), _LARGEST_PAGE / 4 / EM / max(height, width))
    em = glyph_size(blots(ink)) / _GLYPH_EMS
    for tries_left in (2, 1, 0):
        scale = min(EM / em, largest)
        if not (sighting := sight(ink, scale, models)):
            return
        em = EM / scale * math.exp(sighting.oversize)
        if abs(sighting.oversize) < _WELL_SCALED or scale == largest < EM / em or not tries_left:
            yield _look(sighting, em)
            break
    for factor in _OTHER_SCALES:
        if factor * EM / em < largest and (sighting := sight(ink, factor * EM / em, models)):
            yield _look(sighting, em)


def _look(sighting: Sighting, em: float) -> Look:
    glyphs, chances = link_glyphs(sighting)
    return Look(assemble(glyphs), evidence(sighting, chances, em))
