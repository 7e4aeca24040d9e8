"""Looks at an ink at the scale that the networks were trained for, and again where they are in doubt."""

import math
from dataclasses import dataclass
from pathlib import Path

from engine.notation.layout import Row
from engine.vision.ink import Ink, blots, bounds, crop, glyph_size
from engine.vision.reader.assembly import assemble
from engine.vision.reader.confidence import evidence
from engine.vision.reader.geometry import EM
from engine.vision.reader.linking import link_glyphs
from engine.vision.reader.sighting import View, sight

_GLYPH_EMS = 0.68  # the height of a typical blot in maths
_LARGEST_PAGE = 600_000  # pixels: 20 lines of 50 ems, which take the spotter a third of a second
_WELL_SCALED = 0.13  # as a log
_OTHER_SCALES = (1.06, 1.14)  # larger, since doubt is mostly about small scripts
# As minus the log of a chance. Below the first, the reading stands; above the second, no look can save it.
_SURPRISING, _HOPELESS = 0.35, 25


@dataclass(frozen=True)
class Look:
    row: Row
    evidence: dict[str, float]


def look_at(ink: Ink, models: Path) -> Look | None:
    """None where there are no glyphs."""
    if not (box := bounds(ink)):
        return None
    ink = crop(ink, (max(box[0] - 1, 0), max(box[1] - 1, 0), box[2] + 1, box[3] + 1))
    largest = min(math.sqrt(_LARGEST_PAGE / ink.size), _LARGEST_PAGE / EM / max(ink.shape))
    em = glyph_size(blots(ink)) / _GLYPH_EMS
    for _ in range(3):
        scale = min(EM / em, largest)
        view = View(ink, scale, models)
        if not (sighting := sight([view])):
            return None
        em = EM / scale * math.exp(sighting.oversize)
        if abs(sighting.oversize) < _WELL_SCALED or scale == largest < EM / em:
            break
    assert sighting
    glyphs, chances = link_glyphs(sighting)
    if pooled := _SURPRISING < -chances.sum() < _HOPELESS and scale < largest:
        others = (View(ink, factor * EM / em, models) for factor in _OTHER_SCALES)
        sighting = sight([view, *others]) or sighting
        glyphs, chances = link_glyphs(sighting)
    return Look(assemble(glyphs), evidence(sighting, chances, em, pooled=bool(pooled)))
