"""A picture file's bytes as upright, opaque pixels."""

import io
import math
import warnings
from dataclasses import dataclass

import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from engine.errors import TooLargeError, UnreadablePictureError

MAX_BYTES = 25 * 2**20
MAX_PIXELS = 64_000_000  # a phone's 48 or 50 megapixel photo fits
MAX_SIDE = 30_000
WORKING_PIXELS = 6_000_000  # anything larger is reduced first
FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "HEIF", "BMP")

pillow_heif.register_heif_opener()


@dataclass(frozen=True)
class Pixels:
    """A grey or RGB `image`, and the `size` of the upright picture before any reduction."""

    image: Image.Image
    size: tuple[int, int]


def decode(data: bytes) -> Pixels:
    """Raises `TooLargeError` from the file's header alone, or `UnreadablePictureError`."""
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"The picture is larger than {MAX_BYTES >> 20} MB.")
    try:
        return _upright(_open(data))
    except UnidentifiedImageError:
        raise UnreadablePictureError("The file is not a PNG, JPEG, GIF, WebP, HEIC or BMP picture.") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise UnreadablePictureError("The picture is damaged or cut short.") from error


def _open(data: bytes) -> Image.Image:
    too_large = TooLargeError(
        f"The picture has more than {MAX_PIXELS // 10**6} million pixels, or a side over {MAX_SIDE:,}."
    )
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=FORMATS)
    except Image.DecompressionBombError:
        raise too_large from None
    if image.width * image.height > MAX_PIXELS or max(image.size) > MAX_SIDE:
        raise too_large
    return image


def _upright(image: Image.Image) -> Pixels:
    width, height = image.size
    if (factor := _reduction(image)) > 1:
        image.draft(None, (math.ceil(width / factor), math.ceil(height / factor)))
    stored = image.size
    ImageOps.exif_transpose(image, in_place=True)
    size = (width, height) if image.size == stored else (height, width)
    image = _opaque(image)
    factor = _reduction(image)
    return Pixels(image.reduce(factor) if factor > 1 else image, size)


def _reduction(image: Image.Image) -> int:
    return math.ceil(math.sqrt(image.width * image.height / WORKING_PIXELS))


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow's own conversion clips 16 bits instead of scaling them
        return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if not image.has_transparency_data:
        return image if image.mode in ("L", "RGB") else image.convert("RGB")
    image = image.convert("RGBA")
    alpha = image.getchannel("A")
    # What is drawn on nothing was meant for the paper that it shows on. Mostly opaque pictures bring
    # their own paper, which the rest (round corners, a shadow) should match.
    drawn = np.array(image.convert("L").histogram(alpha.point([0] * 64 + [255] * 192)))
    shade = 0 if drawn[:128].sum() < 0.03 * drawn.sum() else 255
    if drawn.sum() > 0.6 * image.width * image.height:
        shade = int(drawn.argmax())
    paper = Image.new("RGB", image.size, (shade,) * 3)
    paper.paste(image, mask=alpha)
    return paper
