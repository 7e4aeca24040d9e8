"""Labelled pictures: made in shards that are kept on disk, then damaged afresh for every batch."""

import math
import pickle
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.notation.layout import Row
from engine.vision.ink import INKED, Ink, bounds
from engine.vision.reader.alphabet import FONTS, SHAPES
from engine.vision.reader.geometry import (
    CELL,
    EM,
    HEAT_CELL,
    MARGIN,
    PEAK_WIDTH,
    Floats,
    cells_around,
    guess_em,
    page_side,
    pieces_of,
    places_of,
    rescale,
)
from training.data.clutter import crowded, framed
from training.data.damage import damage
from training.data.formulas import formulas
from training.data.picture import Picture, Typeset
from training.data.typeset import typeset
from training.reader.targets import UnlinkableError, linked_glyphs

Labels = NDArray[np.int32]  # for each glyph: shape, font, gap, parent, link

_BATCH_PIXELS = 160_000  # some 16 formulas: in smaller batches the optimiser takes a fifth of the time
_AIM = 0.55  # pixels by which the spotter misses a glyph's spot
_SHAPE_NUMBERS = {shape: number for number, shape in enumerate(SHAPES)}


@dataclass(frozen=True)
class Example:
    packed_ink: bytes
    height: int
    em: float
    boxes: Floats
    labels: Labels

    def picture(self) -> Picture:
        ink = np.frombuffer(zlib.decompress(self.packed_ink), np.uint8).reshape(self.height, -1)
        return Picture(ink, self.em, self.boxes)


class Batch(NamedTuple):
    pages: Floats
    heat: Floats
    cells: NDArray[np.int32]
    places: Floats
    present: Floats
    labels: Labels
    log_scales: Floats


class _Shown(NamedTuple):
    ink: Ink
    spots: Floats
    labels: Labels
    log_scale: float


def shard(file: Path, real: Sequence[Row], seed: str, size: int) -> list[Example]:
    """Made on first use."""
    if not file.exists():
        random = Random(seed)
        examples = map(_example, typeset(islice(formulas(real, random), size), random, run=min(125, size)))
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(".part")
        draft.write_bytes(pickle.dumps(list(filter(None, examples))))
        draft.replace(file)
    kept: list[Example] = pickle.loads(file.read_bytes())
    return kept


def _example(formula: Typeset) -> Example | None:
    try:
        glyphs = linked_glyphs(formula.row)
    except UnlinkableError:
        return None
    picture = formula.picture
    box_of = dict(zip(formula.owners, picture.boxes, strict=True))
    if len(glyphs) != len(formula.owners):
        return None
    labels = [
        (_SHAPE_NUMBERS[g.shape], FONTS.index(g.font), g.gap, g.parent, g.link) for g in glyphs.values()
    ]
    packed, boxes = zlib.compress(picture.ink.tobytes(), 1), np.array([box_of[owner] for owner in glyphs])
    return Example(packed, len(picture.ink), picture.em, boxes, np.array(labels, np.int32))


def batches(examples: Sequence[Example], random: Random) -> Iterator[Batch]:
    """Each example once. Pictures of a size go together, so that little work is spent on padding."""
    shown = list(filter(None, (_show(example, random) for example in examples)))
    shown.sort(key=lambda one: (page_side(one.ink.shape[0]), one.ink.shape[1]))
    groups: list[list[_Shown]] = [[]]
    for one in shown:
        height, width = map(page_side, one.ink.shape)
        group = groups[-1]
        narrower = group and width < 0.7 * group[-1].ink.shape[1]
        if group and (narrower or (len(group) + 0.5) * height * width > _BATCH_PIXELS):
            groups.append([])
        groups[-1].append(one)
    random.shuffle(groups)
    noise = np.random.default_rng(random.getrandbits(32))
    return (_batch(group, noise) for group in groups if group)


def _show(example: Example, random: Random) -> _Shown | None:
    picture = example.picture()
    if random.random() < 0.04:
        picture = random.choice((framed, crowded))(picture, random)
    picture = damage(picture, random)
    if not (box := bounds(picture.ink)):
        return None
    left, top = (max(0, edge - random.randint(0, 1)) for edge in box[:2])
    cropped = picture.ink[top : box[3] + random.randint(0, 1), left : box[2] + 1]
    # The first guess at a picture's scale can be far out, and the networks must then tell by how much.
    log_scale = random.gauss(0, 0.09) if random.random() < 0.92 else random.uniform(-0.55, 0.5)
    if random.random() < 1 / (1 + len(example.labels) / 3):
        log_scale = min(max(math.log(picture.em / guess_em(cropped)), -0.6), 0.7)
    ink = rescale(cropped, EM / picture.em * math.exp(log_scale))
    boxes = (picture.boxes - (left, top) * 2) * np.tile(np.divide(ink.shape, cropped.shape)[::-1], 2)
    # A glyph's spot is its middle, or near its top left corner if it runs on further than the spotter sees.
    reach = np.array((0.5, 0.7)) * EM * math.exp(log_scale)
    spots = np.minimum((boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, :2] + reach)
    return _Shown(ink, spots.astype(np.float32), example.labels, log_scale)


def _batch(group: list[_Shown], noise: np.random.Generator) -> Batch:
    height, width = (page_side(max(one.ink.shape[axis] for one in group)) for axis in (0, 1))
    most = max(len(one.spots) for one in group) + 1
    pages = np.zeros((len(group), height, width), np.uint8)
    heat = np.zeros((len(group), height // HEAT_CELL, width // HEAT_CELL), np.float32)
    cells, labels = np.zeros((len(group), most, 9), np.int32), np.zeros((len(group), most, 5), np.int32)
    places, present = np.zeros((len(group), most, 8), np.float32), np.zeros((len(group), most), np.float32)
    for number, (page, one) in enumerate(zip(pages, group, strict=True)):
        top, left = MARGIN + noise.integers(
            np.subtract(page.shape, one.ink.shape).clip(0, 16) - 2 * MARGIN + 1
        )
        page[top : top + one.ink.shape[0], left : left + one.ink.shape[1]] = one.ink
        spots = one.spots + np.array((left, top), np.float32)
        heat[number] = _heat(spots, heat.shape[1:])
        seen = np.vstack([spots + noise.normal(0, _AIM, spots.shape), _false_spot(page, spots, noise)])
        seen = seen.astype(np.float32)
        cells[number, : len(seen)] = cells_around(seen, page.shape) + number * page.size // CELL**2
        places[number, : len(seen)] = places_of(pieces_of(page), seen)
        present[number, : len(seen)] = 1
        labels[number, : len(spots)] = one.labels
    log_scales = np.array([one.log_scale for one in group], np.float32)
    return Batch(pages.astype(np.float32), heat, cells, places, present, labels, log_scales)


def _heat(spots: Floats, shape: tuple[int, ...]) -> Floats:
    down, across = (
        np.exp(-0.5 * (((np.arange(length) + 0.5) * HEAT_CELL - spots[:, axis, None]) / PEAK_WIDTH) ** 2)
        for length, axis in zip(shape, (1, 0), strict=True)
    )
    heat: Floats = (down.T @ across).clip(0, 1)
    return heat


def _false_spot(page: Ink, spots: Floats, noise: np.random.Generator) -> Floats:
    """None or one, on ink but on no glyph's spot: the spotter's mistakes, for the linker to throw out."""
    tries = (spots[noise.integers(len(spots), size=4)] + noise.normal(0, 5, (4, 2))).astype(np.float32)
    x, y = tries.astype(np.int64).clip(0, np.subtract(page.shape[::-1], 1)).T
    apart = np.linalg.norm(tries[:, None] - spots, axis=2).min(axis=1) > 3.2
    chosen: Floats = tries[apart & (page[y, x] >= INKED // 2)][:1]
    return chosen
