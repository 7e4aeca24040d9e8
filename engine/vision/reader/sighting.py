"""One look at an ink, at one scale: the networks' view of every glyph in it."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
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
_AROUND = np.arange(-1, 2)


@dataclass(frozen=True)
class Sighting:
    """Logs of chances, with a row for each glyph. `links` is indexed by child, parent and link."""

    shapes: Floats
    fonts: Floats
    gaps: Floats
    links: Floats
    peaks: Floats  # how sure the spotter was of each glyph
    doubt: float  # the same for the likeliest of the spots that were thrown out
    unexplained: float  # pixels of ink that are in no glyph
    oversize: float  # the log of how much larger the type was than the networks like it


def sight(ink: Ink, scale: float, models: Path) -> Sighting | None:
    """None where the networks see no glyph."""
    scaled = rescale(ink, scale)
    page = np.zeros(tuple(map(page_side, scaled.shape)), np.uint8)
    page[MARGIN : MARGIN + scaled.shape[0], MARGIN : MARGIN + scaled.shape[1]] = scaled
    heat, features = open_model(models / "spotter.onnx").run(None, {"page": page[None].astype(np.float32)})
    spots, peaks = _peaks(special.expit(heat[0]))
    if not len(spots):
        return None
    pieces = pieces_of(page)
    patches = features.reshape(-1, features.shape[-1])[cells_around(spots, page.shape)]
    inputs = {"patches": patches.reshape(1, len(spots), -1), "places": places_of(pieces, spots)[None]}
    shapes, fonts, gaps, links, sizes = (
        out[0] for out in open_model(models / "linker.onnx").run(None, inputs)
    )

    shapes = special.log_softmax(shapes, axis=1)
    # The linker has seen few false spots, and never learnt of the spotter's own doubt.
    odds = -np.expm1(shapes[:, 0]) * (peaks / 0.4) ** 2
    realness = odds / (odds + np.exp(shapes[:, 0]) + 1e-9)
    real = realness > 0.5
    if not real.any():
        return None
    explained = np.zeros(pieces.max() + 1, bool)
    explained[0] = True
    for step in ((0, 0), (0, -4), (0, 4), (0, -7), (-4, 0), (4, 0)):  # i, = and ≡ come in several pieces
        explained[nearest_pieces(pieces, spots[real] + np.array(step, np.float32))] = True
    return Sighting(
        shapes=special.log_softmax(np.where(np.arange(shapes.shape[1]), shapes[real], -math.inf), axis=1),
        fonts=special.log_softmax(fonts[real], axis=1),
        gaps=special.log_softmax(gaps[real], axis=1),
        links=special.log_softmax(links[real][:, real], axis=(1, 2)),
        peaks=(peaks * realness)[real],
        doubt=float(peaks[~real].max(initial=0)),
        unexplained=float((~explained[pieces]).sum()),
        oversize=float(np.median(sizes[real])),
    )


def _peaks(heat: Floats) -> tuple[Floats, Floats]:
    """The (x, y) of each peak in the page's pixels, at its centre of mass, and its height."""
    rows, columns = np.nonzero((heat > _FAINTEST_PEAK) & (heat == ndimage.maximum_filter(heat, 3)))
    highest = np.argsort(-heat[rows, columns])[:MOST_GLYPHS]
    rows, columns = rows[highest], columns[highest]
    around = np.pad(heat, 1)[rows[:, None, None] + 1 + _AROUND[:, None], columns[:, None, None] + 1 + _AROUND]
    shifts = np.stack([around.sum(axis=1) @ _AROUND, around.sum(axis=2) @ _AROUND], axis=1)
    cells = np.stack([columns, rows], axis=1) + shifts / around.sum(axis=(1, 2))[:, None]
    return ((cells + 0.5) * HEAT_CELL).astype(np.float32), heat[rows, columns]
