"""What converters, screens, chat apps and cameras do to a picture."""

import math
from io import BytesIO
from random import Random

import numpy as np
from PIL import Image, ImageFilter

from engine.vision.ink import stretch
from training.data.picture import LARGE_EM, Picture

_Filter = Image.Resampling
_FILTERS = {_Filter.BOX: 5, _Filter.BILINEAR: 2, _Filter.HAMMING: 1, _Filter.LANCZOS: 2}
_RAMP = np.arange(256) / 255


def damage(picture: Picture, random: Random) -> Picture:
    """A copy as it would come out of the intake, with 10 to 42 pixels to the em and a thin margin."""
    border = math.ceil(picture.em / 8)
    image = Image.fromarray(np.pad(picture.ink, border))
    boxes, em = picture.boxes + border, picture.em
    photographed = random.random() < 0.07
    if photographed:
        slope = random.uniform(-1, 1) * min(0.025, 0.5 * em / image.width)
        rise = abs(slope) * image.width
        size, start = (image.width, image.height + math.ceil(rise)), -rise * (slope > 0)
        image = image.transform(size, Image.Transform.AFFINE, (1, 0, 0, slope, 1, start), _Filter.BILINEAR)
        boxes[:, 1::2] -= slope * boxes[:, ::2] + start
    if em >= LARGE_EM:
        image = _reweigh(image, random)
        (low, high), *_ = random.choices(((10.5, 12), (12, 15), (15, 22), (22, em)), (1, 6, 3, 2))
        em = random.uniform(low, high)
        across = em / picture.em * (random.uniform(0.9, 1.1) if random.random() < 0.15 else 1)
        left, top = random.uniform(0, border - 1), random.uniform(0, border - 1)
        size = round((image.width - left) * across), round((image.height - top) * em / picture.em)
        scale = size[0] / (image.width - left), size[1] / (image.height - top)
        (resampling,) = random.choices(list(_FILTERS), list(_FILTERS.values()))
        image = image.resize(size, resampling, (left, top, *image.size))
        boxes = (boxes - (left, top) * 2) * (scale * 2)
    image = (
        _matte(image, random)
        if random.random() < (0.35 if picture.em < 19 else 0.05)
        else _retone(image, em, random)
    )
    if photographed or random.random() < 0.12:
        image = image.filter(ImageFilter.GaussianBlur(random.uniform(0.015, 0.045) * em))
    if photographed:
        grain = np.random.default_rng(random.getrandbits(32)).normal(
            0, random.uniform(2, 9), image.size[::-1]
        )
        image = Image.fromarray((np.asarray(image) + grain).clip(0, 255).astype(np.uint8))
    if random.random() < 0.2:
        image = _through_jpeg(image, random.randint(35, 90))
    return Picture(stretch(np.asarray(image)), em, boxes.astype(np.float32))


def _reweigh(image: Image.Image, random: Random) -> Image.Image:
    """Some rasterisers ink every pixel that a glyph touches, and some screens thin the strokes."""
    chance = random.random()
    if chance < 0.2:
        least = random.choice((1, 10, 30, 60, 100))
        return image.point([0] * least + [255] * (256 - least))
    if chance < 0.26:
        return image.filter(ImageFilter.BoxBlur(0.5)).point(
            _levels((_RAMP * random.uniform(1.3, 2.5)).clip(0, 1))
        )
    return image.point(_levels(_RAMP ** random.uniform(1, 2))) if chance < 0.4 else image


def _retone(image: Image.Image, em: float, random: Random) -> Image.Image:
    tones = _RAMP ** math.exp(random.gauss(-0.05, 0.25))
    if random.random() < 0.25:
        tones = (tones * random.uniform(1, 1.5)).clip(0, 1)
    if random.random() < 0.02 and em > 17:
        tones = (tones > 0.35).astype(float)
    elif random.random() < 0.25:
        steps = random.choice((4, 5, 7, 9, 15))
        tones = (tones * steps).round() / steps
    return image.point(_levels(tones))


def _matte(image: Image.Image, random: Random) -> Image.Image:
    """LaTeX2HTML draws on grey and then makes that grey clear, so the faintest edge comes out dark."""
    steps, lift = (_RAMP * 15).round() / 15, random.uniform(0.15, 0.36)
    return image.point(_levels((lift + (1 - lift) * steps) * (steps > 0)))


def _levels(tones: np.ndarray) -> list[int]:
    levels: list[int] = (tones * 255).round().astype(int).tolist()
    return levels


def _through_jpeg(image: Image.Image, quality: int) -> Image.Image:
    file = BytesIO()
    image.save(file, "JPEG", quality=quality)
    return Image.open(file)
