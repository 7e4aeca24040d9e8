"""Chooses the likeliest glyphs and links that make one tree."""

import numpy as np

from engine.vision.reader.alphabet import FONTS, ORNAMENTS, ROOT, SHAPES, Gap, Glyph, Link
from engine.vision.reader.geometry import Floats
from engine.vision.reader.sighting import Sighting

_CHOICES = 6  # of a parent for each glyph
# Training shows odd fonts far more often than print does, and a needless \mathbf is the worse mistake.
_FONT_DOUBT = np.array([0 if font in ("", "upright") else 1.5 for font in FONTS])


def link_glyphs(sighting: Sighting) -> tuple[list[Glyph], Floats]:
    """The glyphs, and the log of the chance that each has its shape and its link right."""
    numbers = sighting.shapes.argmax(axis=1)
    shapes = [SHAPES[number] for number in numbers]
    links = sighting.links.copy()
    everyone = np.arange(len(shapes))
    links[everyone, everyone, Link.NEXT + 1 :] = -np.inf
    links[:, [shape != ROOT and shape not in ORNAMENTS for shape in shapes], Link.INSIDE] = -np.inf
    parents, kinds = np.array(_tree(links)).T
    fonts = (sighting.fonts - _FONT_DOUBT).argmax(axis=1)
    glyphs = [
        Glyph(shape, FONTS[font], Gap(gap), int(parent), Link(kind))
        for shape, font, gap, parent, kind in zip(
            shapes, fonts, sighting.gaps.argmax(axis=1), parents, kinds, strict=True
        )
    ]
    return glyphs, sighting.shapes[everyone, numbers] + sighting.links[everyone, parents, kinds]


def _tree(links: Floats) -> list[tuple[int, int]]:
    """Each glyph's parent and link, the surest first: one glyph to a place, one first glyph and no circle."""
    count = len(links)
    flat = links.reshape(count, -1)
    options = np.argpartition(-flat, _CHOICES)[:, :_CHOICES]
    scores = np.take_along_axis(flat, options, axis=1).ravel()
    chosen: dict[int, tuple[int, int]] = {}
    child_at: dict[tuple[int, int], int] = {}
    first = None

    def top(glyph: int) -> int:
        while glyph in chosen:
            glyph = chosen[glyph][0]
        return glyph

    for position in np.argsort(-scores)[: np.isfinite(scores).sum()].tolist():
        child = position // _CHOICES
        if child in chosen or child == first:
            continue
        place = divmod(int(options.flat[position]), len(Link))
        if place[0] == child:
            first = child if first is None else first
        elif place not in child_at and top(place[0]) != child:
            chosen[child], child_at[place] = place, child

    # What found no place goes at the end of the first line, so that nothing seen is silently lost.
    end = first = top(0) if first is None else first
    for child in range(count):
        if child != first and child not in chosen:
            while (end, Link.NEXT) in child_at:
                end = child_at[end, Link.NEXT]
            chosen[child], child_at[end, Link.NEXT] = (end, Link.NEXT), child
    return [chosen.get(child, (child, Link.NEXT)) for child in range(count)]
