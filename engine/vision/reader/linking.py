"""Chooses the likeliest glyphs and links that make one tree."""

from string import ascii_letters

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from engine.vision.reader.alphabet import FONTS, ORNAMENTS, ROOT, SHAPES, Gap, Glyph, Link
from engine.vision.reader.geometry import Floats
from engine.vision.reader.sighting import Sighting

_BRACKETS = np.array([SHAPES.index(bracket) for bracket in "()[]{}⟨⟩⌊⌋⌈⌉‖|"])
_LONE_BRACKET = 2.0  # minus the log of how rare one is
_CLEARLY_SLANTED = -4.5  # the log of the chance that such a letter is upright
_GAP_BELIEF = np.array([1.5 * (gap == Gap.WORD) for gap in Gap])  # text fonts have narrower spaces than TeX
_FIRST_PICK = 1000  # added to the score of the best choice's links
_CHOICES = 6  # of a parent for each glyph
# Training shows odd fonts far more often than print does, and a needless \mathbf is the worse mistake.
_FONT_DOUBT = np.array([0 if font in ("", "upright") else 1.5 for font in FONTS])


def link_glyphs(sighting: Sighting) -> tuple[list[Glyph], Floats]:
    """The glyphs, and the log of the chance that each has its shape and its link right."""
    numbers = _balanced(sighting.shapes)
    shapes = [SHAPES[number] for number in numbers]
    links = sighting.links.copy()
    everyone = np.arange(len(shapes))
    links[everyone, everyone, Link.NEXT + 1 :] = -np.inf
    links[:, [shape != ROOT and shape not in ORNAMENTS for shape in shapes], Link.INSIDE] = -np.inf
    parents, kinds = np.array(_tree(links)).T
    fonts = _fonts(special.log_softmax(sighting.fonts, axis=1), shapes)
    gaps = (sighting.gaps + _GAP_BELIEF).argmax(axis=1)
    glyphs = [
        Glyph(shape, FONTS[font], Gap(gap), int(parent), Link(kind))
        for shape, font, gap, parent, kind in zip(shapes, fonts, gaps, parents, kinds, strict=True)
    ]
    return glyphs, sighting.shapes[everyone, numbers] + sighting.links[everyone, parents, kinds]


def _fonts(chances: Floats, shapes: list[str]) -> NDArray[np.intp]:
    """Where no letter is clearly slanted, all are upright: the formula was typed in a text font."""
    fonts: NDArray[np.intp] = (chances - _FONT_DOUBT).argmax(axis=1)
    upright = FONTS.index("upright")
    plain = np.isin(shapes, list(ascii_letters)) & np.isin(fonts, (FONTS.index(""), upright))
    if (chances[plain, upright] > _CLEARLY_SLANTED).all():
        fonts[plain] = upright
    return fonts


def _balanced(shapes: Floats) -> NDArray[np.intp]:
    """The likeliest shapes, but that a doubtful bracket takes the shape that gives another its partner."""
    numbers: NDArray[np.intp] = shapes.argmax(axis=1)
    brackets = np.flatnonzero(np.isin(numbers, _BRACKETS))
    chances = shapes[brackets][:, _BRACKETS]
    kinds, one_of = chances.argmax(axis=1), np.eye(len(_BRACKETS))
    for _ in brackets:
        counts = one_of[kinds].sum(axis=0)
        scores = chances - _lone_cost(counts - one_of[kinds][:, None] + one_of)
        gains = scores - np.take_along_axis(scores, kinds[:, None], axis=1)
        if gains.max() <= 0:
            break
        bracket, kind = divmod(int(gains.argmax()), len(_BRACKETS))
        kinds[bracket] = kind
    numbers[brackets] = _BRACKETS[kinds]
    return numbers


def _lone_cost(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """The last axis counts each of `_BRACKETS`. A lone | is common, as in P(A|B)."""
    lone = abs(counts[..., :-2:2] - counts[..., 1:-2:2]).sum(axis=-1) + counts[..., -2:] % 2 @ (1, 0.3)
    cost: NDArray[np.float64] = _LONE_BRACKET * lone
    return cost


def _best_places(flat: Floats) -> NDArray[np.intp]:
    """For each glyph a (parent, link) of its own, as a column of `flat`."""
    everyone = np.arange(len(flat))
    as_first = everyone * len(Link) + Link.NEXT
    costs = np.column_stack([-flat, -flat[everyone, as_first]])
    costs[everyone, as_first] = np.inf
    _, places = optimize.linear_sum_assignment(costs)
    return np.where(places == flat.shape[1], as_first, places)


def _tree(links: Floats) -> list[tuple[int, int]]:
    """Each glyph's parent and link, with one glyph to a place and one first glyph.

    The best such choice may hold a circle, so its links are taken surest first, and others where they must.
    """
    count = len(links)
    flat = links.reshape(count, -1).copy()
    flat[np.arange(count), _best_places(flat)] += _FIRST_PICK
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
