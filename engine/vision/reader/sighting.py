"""What the networks see in an ink. Views of it at several scales can be pooled, glyph by glyph."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, special

from engine.vision.ink import Ink
from engine.vision.network import open_model
from engine.vision.reader.geometry import (
    HEAT_CELL,
    MARGIN,
    Floats,
    cells_around,
    nearest_pieces,
    page_side,
    pieces_of,
    places_of,
    rescale,
)

MOST_GLYPHS = 400  # the linker's work grows with their square
_FAINTEST_PEAK = 0.2
_FAIR_PEAK = 0.4
_AROUND = np.arange(-1, 2)
# From a glyph's spot to where its other pieces may be, as in i, = and ≡.
_TO_OTHER_PIECES = np.array(((0, 0), (0, -4), (0, 4), (0, -7), (-4, 0), (4, 0)), np.float32)


class View:
    """The spotter's work on an ink at one scale."""

    def __init__(self, ink: Ink, scale: float, models: Path) -> None:
        scaled = rescale(ink, scale)
        page = np.zeros(tuple(map(page_side, scaled.shape)), np.uint8)
        page[MARGIN : MARGIN + scaled.shape[0], MARGIN : MARGIN + scaled.shape[1]] = scaled
        heat, features = open_model(models / "spotter.onnx").run(
            None, {"page": page[None].astype(np.float32)}
        )
        self.heat: Floats = special.expit(heat[0])
        self.pieces = pieces_of(page)
        self._size = np.array(scaled.shape[::-1], np.float32)
        self._features = features.reshape(-1, features.shape[-1])
        self._linker = open_model(models / "linker.onnx")

    def heat_over(self, other: "View") -> Floats:
        """The heat map, laid over another view's."""
        zoom = (self._size / other._size)[::-1]
        start = (MARGIN / HEAT_CELL - 0.5) * (1 - zoom)
        heat: Floats = ndimage.affine_transform(self.heat, zoom, start, other.heat.shape, order=1)
        return heat

    def describe(self, spots: Floats, other: "View") -> list[Floats]:
        """The linker's logits for spots that are given in another view's pixels."""
        spots = (spots - MARGIN) * self._size / other._size + MARGIN
        patches = self._features[cells_around(spots, self.pieces.shape)].reshape(1, len(spots), -1)
        inputs = {"patches": patches, "places": places_of(self.pieces, spots)[None]}
        return [output[0] for output in self._linker.run(None, inputs)]


@dataclass(frozen=True)
class Sighting:
    """A row of logits for each glyph. `shapes` and `links[child, parent, link]` are logs of chances."""

    shapes: Floats
    fonts: Floats
    gaps: Floats
    links: Floats
    peaks: Floats  # how sure the spotter was of each glyph
    doubt: float  # the same for the likeliest of the spots that were thrown out
    unexplained: int  # pixels of ink that are in no glyph
    oversize: float  # the log of how much larger the type is than the networks like it


def sight(views: Sequence[View]) -> Sighting | None:
    """None where the networks see no glyph."""
    first, *others = views
    spots, peaks = _peaks(np.mean([first.heat, *(view.heat_over(first) for view in others)], axis=0))
    if not len(spots):
        return None
    described = zip(*(view.describe(spots, first) for view in views), strict=True)
    shapes, fonts, gaps, links, sizes = (np.mean(logits, axis=0) for logits in described)
    # The linker's odds on a true glyph take no account of the spotter's own doubt.
    odds = special.logsumexp(shapes[:, 1:], axis=1) - shapes[:, 0] + 2 * np.log(peaks / _FAIR_PEAK)
    real = odds > 0
    if not real.any():
        return None
    shapes[:, 0] = -np.inf
    return Sighting(
        shapes=special.log_softmax(shapes[real], axis=1),
        fonts=fonts[real],
        gaps=gaps[real],
        links=special.log_softmax(links[real][:, real], axis=(1, 2)),
        peaks=(peaks * special.expit(odds))[real],
        doubt=float(peaks[~real].max(initial=0)),
        unexplained=_unexplained(first.pieces, spots[real]),
        oversize=float(np.median(sizes[real])),
    )


def _unexplained(pieces: NDArray[np.int32], spots: Floats) -> int:
    areas = np.bincount(pieces.ravel())
    areas[0] = areas[nearest_pieces(pieces, (spots[:, None] + _TO_OTHER_PIECES).reshape(-1, 2))] = 0
    return int(areas.sum())


def _peaks(heat: Floats) -> tuple[Floats, Floats]:
    """The (x, y) of each peak in the page's pixels, at its centre of mass, and its height."""
    rows, columns = np.nonzero((heat > _FAINTEST_PEAK) & (heat == ndimage.maximum_filter(heat, 3)))
    highest = np.argsort(-heat[rows, columns])[:MOST_GLYPHS]
    rows, columns = rows[highest], columns[highest]
    around = np.pad(heat, 1)[rows[:, None, None] + 1 + _AROUND[:, None], columns[:, None, None] + 1 + _AROUND]
    shifts = np.stack([around.sum(axis=1) @ _AROUND, around.sum(axis=2) @ _AROUND], axis=1)
    cells = np.stack([columns, rows], axis=1) + shifts / around.sum(axis=(1, 2))[:, None]
    return ((cells + 0.5) * HEAT_CELL).astype(np.float32), heat[rows, columns]
