"""Looks at an ink at the scale that the networks were trained for, and again where they are in doubt."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.notation.layout import Row
from engine.vision.ink import INKED, Ink, bounds, crop
from engine.vision.reader.assembly import assemble
from engine.vision.reader.confidence import evidence
from engine.vision.reader.geometry import EM, guess_em
from engine.vision.reader.linking import link_glyphs
from engine.vision.reader.sighting import View, sight

_LARGEST_PAGE = 600_000  # pixels: 20 lines of 50 ems, which take the spotter a third of a second
_RULED = 0.9  # of a row or column
_WELL_SCALED = 0.13  # as a log
_X_HEIGHT_ONLY = 1.5  # how far too small the first guess is for a formula such as mn
_OTHER_SCALES = (1.06, 1.14)  # larger, since doubt is mostly about small scripts
# As minus the log of a chance. Below the first, the reading stands; above the second, no look can save it.
_SURPRISING, _HOPELESS = 0.35, 25


@dataclass(frozen=True)
class Look:
    row: Row
    evidence: dict[str, float]


def look_at(ink: Ink, models: Path) -> Look | None:
    """None where there are no glyphs."""
    ink = _unframed(ink)
    if not (box := bounds(ink)):
        return None
    ink = crop(ink, (max(box[0] - 1, 0), max(box[1] - 1, 0), box[2] + 1, box[3] + 1))
    largest = min(math.sqrt(_LARGEST_PAGE / ink.size), _LARGEST_PAGE / EM / max(ink.shape))
    em = guess_em(ink)
    for _ in range(3):
        scale = min(EM / em, largest)
        view = View(ink, scale, models)
        if not (sighting := sight([view])):
            em *= _X_HEIGHT_ONLY
            continue
        em = EM / scale * math.exp(sighting.oversize)
        if abs(sighting.oversize) < _WELL_SCALED or scale == largest < EM / em:
            break
    if not sighting:
        return None
    glyphs, chances = link_glyphs(sighting)
    if pooled := _SURPRISING < -chances.sum() < _HOPELESS and scale < largest:
        others = (View(ink, factor * EM / em, models) for factor in _OTHER_SCALES)
        sighting = sight([view, *others]) or sighting
        glyphs, chances = link_glyphs(sighting)
    return Look(assemble(glyphs), evidence(sighting, chances, em, pooled=bool(pooled)))


def _unframed(ink: Ink) -> Ink:
    """What is inside a box, whose top left corner looks much like a root."""
    if not (box := bounds(ink)):
        return ink
    inked = crop(ink, box) >= INKED
    spans = []
    for axis in (0, 1):
        ruled = inked.mean(axis=axis) > _RULED
        between = np.flatnonzero(~ruled)
        if not (between.size and ruled[0] and ruled[-1]):
            return ink
        spans.append(slice(between[0] + 1, between[-1]))
    inside = crop(ink, box)[spans[1], spans[0]]
    return inside if inside.size and bounds(inside) else ink
