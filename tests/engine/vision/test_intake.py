import math
import struct
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from engine.errors import TooLargeError, UnreadablePictureError
from engine.vision.decode import MAX_BYTES
from engine.vision.intake import take_in
from tests.engine.vision.pictures import QUADRATIC, photographed, recoloured, saved, typeset

CLEAN = typeset(QUADRATIC)


def turned_with_exif(image):
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(image.transpose(Image.Transpose.ROTATE_90), "JPEG", quality=95, exif=exif)


FILES = {
    "jpeg": lambda image: saved(image, "JPEG", quality=70),
    "gif": lambda image: saved(image, "GIF"),
    "webp": lambda image: saved(image, "WEBP"),
    "heic": lambda image: saved(image.convert("RGB"), "HEIF", quality=90),
    "palette": lambda image: saved(image.convert("RGB").quantize(16)),
    "16 bits": lambda image: saved(Image.fromarray(np.asarray(image).astype(np.uint16) * 257)),
    "cmyk": lambda image: saved(image.convert("CMYK"), "JPEG", quality=95),
    "dark ink on nothing": lambda image: saved(recoloured(image, (0, 0, 0, 255), (0, 0, 0, 0))),
    "light ink on nothing": lambda image: saved(recoloured(image, (255,) * 4, (255, 255, 255, 0))),
    "dark theme": lambda image: saved(recoloured(image, (219, 222, 225), (49, 51, 56))),
    "blue on cream": lambda image: saved(recoloured(image, (40, 80, 200), (255, 248, 220))),
    "loose margins": lambda image: saved(ImageOps.expand(image, (400, 30, 90, 250), 255)),
    "black bars": lambda image: saved(ImageOps.expand(ImageOps.expand(image, 30, 255), (0, 400), 0)),
    "exif rotation": turned_with_exif,
}


@pytest.mark.parametrize("save", FILES.values(), ids=FILES)
def test_every_way_of_saving_gives_the_same_ink(save):
    clean, ink = take_in(saved(CLEAN)).ink, take_in(save(CLEAN)).ink
    assert ink.shape == pytest.approx(clean.shape, abs=1)
    thumbnails = [np.ravel(Image.fromarray(each).resize((40, 10))) for each in (ink, clean)]
    assert np.corrcoef(thumbnails)[0, 1] > 0.9


@pytest.mark.parametrize("degrees", [-6, -2, 3, 8])
def test_a_photo_is_levelled_and_evenly_lit(degrees):
    page = ImageOps.expand(typeset(QUADRATIC, pixels_per_em=48), 80, 255)
    clean, sheet = take_in(saved(page)), take_in(saved(photographed(page, degrees), "JPEG"))
    assert math.degrees(sheet.tilt) == pytest.approx(-degrees, abs=0.6)
    assert sheet.ink.shape == pytest.approx(clean.ink.shape, abs=5)
    assert sheet.ink.mean() == pytest.approx(clean.ink.mean(), rel=0.35)


def test_boxes_are_in_the_pixels_of_a_large_file():
    page = Image.new("L", (4000, 3000), 255)
    page.paste(typeset(QUADRATIC, pixels_per_em=96), (2500, 700))
    sheet = take_in(saved(page, "JPEG", quality=90))
    assert sheet.in_file(sheet.whole) == pytest.approx(ImageOps.invert(page).getbbox(), abs=4)


def test_a_stray_rule_below_is_dropped():
    ruled = ImageOps.expand(CLEAN, (0, 0, 0, 12), 255)
    ImageDraw.Draw(ruled).rectangle((0, ruled.height - 2, ruled.width, ruled.height), 0)
    assert np.array_equal(take_in(saved(ruled)).ink, take_in(saved(CLEAN)).ink)


@pytest.mark.parametrize("markup", ["$underline(x)$", "$=$", "$<=$", "$underline(A B)$"])
def test_a_rule_that_belongs_is_kept(markup):
    image = typeset(markup)
    _, top, _, bottom = ImageOps.invert(image).getbbox()
    assert len(take_in(saved(image)).ink) == pytest.approx(bottom - top, abs=2)


@pytest.mark.parametrize("size", [(1, 1), (1, 500), (300, 200)])
def test_a_blank_picture_has_no_ink(size):
    assert take_in(saved(Image.new("RGB", size, "teal"))) is None
    assert take_in(saved(Image.new("RGBA", size))) is None


@pytest.mark.parametrize("data", [b"", b"%PDF-1.7", b"<svg/>", b"x = 1"])
def test_a_file_that_is_no_picture_is_refused(data):
    with pytest.raises(UnreadablePictureError, match="not a PNG"):
        take_in(data)


@pytest.mark.parametrize("format", ["PNG", "JPEG", "GIF", "WEBP", "HEIF"])
def test_a_truncated_file_is_refused(format):
    whole = saved(CLEAN.convert("RGB"), format)
    with pytest.raises(UnreadablePictureError):
        take_in(whole[: len(whole) * 2 // 3])


@pytest.mark.parametrize("size", [(9000, 9000), (12_000, 12_000), (60_000, 60_000), (40_000, 2)])
def test_too_many_pixels_are_refused_from_the_header(size):
    png = saved(CLEAN)
    header = b"IHDR" + struct.pack(">II", *size) + png[24:29]
    with pytest.raises(TooLargeError, match="64 million pixels"):
        take_in(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


def test_too_many_bytes_are_refused():
    with pytest.raises(TooLargeError, match="25 MB"):
        take_in(saved(CLEAN) + bytes(MAX_BYTES))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.sampled_from(["PNG", "JPEG", "GIF", "WEBP"]), st.integers(12, 600), st.binary(min_size=1, max_size=4)
)
def test_a_spoilt_file_gives_ink_or_a_named_error(format, place, spoilt):
    data = bytearray(saved(CLEAN, format))
    data[place : place + len(spoilt)] = spoilt
    with suppress(UnreadablePictureError, TooLargeError):
        sheet = take_in(bytes(data))
        assert sheet is None or sheet.ink.any()
