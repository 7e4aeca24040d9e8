"""What the networks see in an ink. Views of it at several scales can be pooled, glyph by glyph."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, special

from engine.vision.ink import Ink
from engine.vision.network import open_model
from engine.vision.reader.alphabet import Gap
from engine.vision.reader.geometry import (
    EM,
    HEAT_CELL,
    MARGIN,
    Floats,
    boxes_of,
    cells_around,
    nearest_pieces,
    page_side,
    pieces_of,
    places_of,
    rescale,
)
from engine.vision.reader.spots import find_spots

_FAIR_WEIGHT = 0.5  # at which the spotter is as often right as wrong
_GLYPH_REACH = 7  # pixels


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
    weights: Floats  # near 1 where both networks are sure that there is just one glyph
    doubt: float  # the same for the likeliest of the spots that were thrown out
    unexplained: int  # pixels in the largest piece of ink that is in no glyph
    oversize: float  # the log of how much larger the type is than the networks like it


def sight(views: Sequence[View]) -> Sighting | None:
    """None where the networks see no glyph."""
    first, *others = views
    spots, weights = find_spots(np.mean([first.heat, *(view.heat_over(first) for view in others)], axis=0))
    if not len(spots):
        return None
    described = zip(*(view.describe(spots, first) for view in views), strict=True)
    shapes, fonts, gaps, links, sizes = (np.mean(logits, axis=0) for logits in described)
    # The linker's odds on a true glyph take no account of the spotter's own doubt.
    odds = special.logsumexp(shapes[:, 1:], axis=1) - shapes[:, 0] + 2 * np.log(weights / _FAIR_WEIGHT)
    real = odds > 0
    if not real.any():
        return None
    shapes[:, 0] = -np.inf
    gaps[_after_wide_blank(first.pieces, spots), Gap.WIDE] = np.inf
    return Sighting(
        shapes=special.log_softmax(shapes[real], axis=1),
        fonts=fonts[real],
        gaps=gaps[real],
        links=special.log_softmax(links[real][:, real], axis=(1, 2)),
        weights=(weights * special.expit(odds))[real],
        doubt=float(weights[~real].max(initial=0)),
        unexplained=_unexplained(first.pieces, spots[real]),
        oversize=float(np.median(sizes[real])),
    )


def _after_wide_blank(pieces: NDArray[np.int32], spots: Floats) -> NDArray[np.bool_]:
    """Training shows no gap as wide as that before an equation's number, but it is easily measured."""
    inked = np.flatnonzero(pieces.any(axis=0))
    return np.isin(boxes_of(pieces)[nearest_pieces(pieces, spots), 0], inked[1:][np.diff(inked) > 1.5 * EM])


def _unexplained(pieces: NDArray[np.int32], spots: Floats) -> int:
    """A piece near a spot may be part of its glyph, as in i or ≡, and one around all spots is a frame."""
    areas = np.bincount(pieces.ravel())
    areas[0] = areas[nearest_pieces(pieces, spots)] = 0
    boxes = boxes_of(pieces)[areas > 0]
    starts, ends = boxes[:, None, :2], boxes[:, None, 2:]
    apart = np.linalg.norm(spots.clip(starts, ends) - spots, axis=2)
    return int(areas[areas > 0][apart.min(axis=1) > _GLYPH_REACH].max(initial=0))
