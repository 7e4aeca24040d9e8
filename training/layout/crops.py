"""Cuts labelled pages into training batches."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from scipy import ndimage

from engine.values import Box
from engine.vision.ink import INKED, Ink, bounds, crop, resize
from engine.vision.intake import Sheet, take_in
from engine.vision.network import MARGIN
from engine.vision.page import DISPLAYED, INLINE, STRIDE, page_scale
from training.fitting import Batch
from training.layout.material import Page

# Heights and widths. In small crops alone the network never sees as far around as it does on a page.
CROPS = ((160, 416), (192, 352), (128, 640), (160, 768), (256, 512))
PIXELS_IN_BATCH = 420_000


@dataclass(frozen=True)
class ScaledPage:
    """An ink as the network gets it, and tight boxes in its pixels."""

    ink: Ink
    displayed: NDArray[np.float64]
    inline: NDArray[np.float64]


def tight_boxes(sheet: Sheet, boxes: Sequence[Box]) -> Iterator[Box]:
    """Boxes of the file, as boxes of the sheet that are shrunk to their ink."""
    shrink = sheet.pixels.image.width / sheet.pixels.size[0]
    for box in boxes:
        left, top, right, bottom = (np.multiply(box, shrink) - sheet.origin * 2).clip(0).astype(int).tolist()
        inside = crop(sheet.ink, (left, top, right, bottom))
        if inside.size and (found := bounds(inside)):
            yield left + found[0], top + found[1], left + found[2], top + found[3]


def scaled_copies(page: Page, random: Random) -> Iterator[ScaledPage]:
    """The page as it is and as a chat app passes it on, each with a slightly wrong size of type."""
    for file in (page.file, _passed_on(page.file, random)):
        if (sheet := take_in(file)) and not sheet.tilt:
            scale = page_scale(sheet) * random.uniform(0.84, 1.2)
            boxes = (
                np.reshape(list(tight_boxes(sheet, each)), (-1, 4)) for each in (page.displayed, page.inline)
            )
            yield ScaledPage(resize(sheet.ink, scale), *(each * scale for each in boxes))


def _passed_on(file: bytes, random: Random) -> bytes:
    image = Image.open(io.BytesIO(file)).convert("L")
    if random.random() < 0.4:
        image = image.filter(ImageFilter.BoxBlur(random.uniform(0.2, 0.7)))
    again = io.BytesIO()
    image.save(again, "JPEG", quality=random.randint(40, 90))
    return again.getvalue()


def batch_of(pages: Sequence[ScaledPage], random: np.random.Generator) -> Batch:
    height, width = CROPS[random.integers(len(CROPS))]
    chosen = random.integers(len(pages), size=PIXELS_IN_BATCH // (height * width))
    crops = [_crop(pages[index], height, width, random) for index in chosen]
    inks, targets = map(np.stack, zip(*crops, strict=True))
    return inks[..., None], targets


def _crop(page: ScaledPage, height: int, width: int, random: np.random.Generator) -> Batch:
    focus = random.uniform(0, page.ink.shape[::-1])
    boxes = page.displayed if random.random() < 0.6 else page.inline[: 999 * (random.random() < 0.5)]
    if len(boxes):
        focus = boxes[random.integers(len(boxes))].reshape(2, 2).mean(axis=0)
    stretch = random.uniform(0.9, 1.1) * random.uniform(0.95, 1.05, 2)
    size = np.round((width, height) / stretch)
    corner = focus - random.uniform(0.2, 0.8, 2) * size
    if random.random() < 0.7:  # a real page starts at the network's margin
        corner = np.minimum(corner, page.ink.shape[::-1] - size + MARGIN).clip(-MARGIN)
    corner = corner.round()
    window = Image.fromarray(page.ink).crop((*corner, *(corner + size)))
    ink = np.array(window.resize((width, height), Image.Resampling.BICUBIC), np.float32)
    ink = 255 * (ink / 255 * random.uniform(0.7, 1.3)).clip(0, 1) ** random.uniform(0.75, 1.3)
    classes = np.zeros((height // STRIDE, width // STRIDE), np.int64)
    for kind, boxes in ((INLINE, page.inline), (DISPLAYED, page.displayed)):
        # Every cell that a box touches, so that the centre of its last dot is inside.
        cells = (boxes - np.tile(corner, 2)) * np.tile((width, height) / size, 2) / STRIDE + (
            0.1,
            0.1,
            0.9,
            0.9,
        )
        for x0, y0, x1, y1 in cells.clip(0).astype(int).tolist():
            classes[y0:y1, x0:x1] = kind
    if random.random() < 0.25:  # a snip, down to a single line
        reach = random.integers(2, 5, 2) if random.random() < 0.5 else random.integers(2, 16, 2)
        row = int((focus[1] - corner[1]) * stretch[1]) // STRIDE
        outside = np.abs(np.arange(len(classes)) - row - (reach[1] - reach[0]) / 2) > reach.mean()
        ink[outside.repeat(STRIDE)], classes[outside] = 0, 0
    inked = ink.reshape(height // STRIDE, STRIDE, -1, STRIDE).max(axis=(1, 3)) >= INKED
    displayed = classes == DISPLAYED
    # The paper just around a display matters: it is what parts two displays.
    weights = np.where(ndimage.binary_dilation(displayed, iterations=2), 2.0, np.where(inked, 1.0, 0.15))
    return ink.astype(np.float32), (np.eye(3)[classes] * weights[..., None]).astype(np.float32)
