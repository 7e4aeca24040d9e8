"""Bring a picture within a platform's limits."""

import asyncio
import io
import math
from dataclasses import dataclass

from PIL import Image, ImageOps

_SHRINK = 0.7


@dataclass(frozen=True)
class PictureLimits:
    """`sides` is width plus height, and `ratio` the longer side over the shorter."""

    bytes: int
    sides: float = math.inf
    ratio: float = math.inf


async def fit_picture(png: bytes, limits: PictureLimits) -> bytes:
    """The same bytes if they fit, which takes only a look at the header; or else padded and scaled down."""
    with Image.open(io.BytesIO(png)) as image:
        if _fits(image, len(png), limits):
            return png
        return await asyncio.to_thread(_refit, image, limits)


def _fits(image: Image.Image, size: int, limits: PictureLimits) -> bool:
    in_proportion = max(image.size) <= limits.ratio * min(image.size)
    return size <= limits.bytes and sum(image.size) <= limits.sides and in_proportion


def _refit(original: Image.Image, limits: PictureLimits) -> bytes:
    image = original.convert("RGB")
    while True:
        shortest = max(image.size) / limits.ratio
        margins = tuple(max(0, math.ceil((shortest - side) / 2)) for side in image.size)
        padded = ImageOps.expand(image, margins, fill=image.getpixel((0, 0)))  # type: ignore[arg-type]
        file = io.BytesIO()
        padded.save(file, "PNG")
        if _fits(padded, file.tell(), limits):
            return file.getvalue()
        image = image.resize((math.ceil(image.width * _SHRINK), math.ceil(image.height * _SHRINK)))
