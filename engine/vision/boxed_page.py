"""The user's page, given back with its formulas boxed and numbered."""

import io
from collections.abc import Sequence

from PIL import ImageDraw, ImageFont, ImageStat

from engine.render.palette import PALETTES
from engine.values import Box
from engine.vision.intake import Sheet

MOST_PIXELS = 2_500_000  # chat apps shrink anything larger


def draw_boxed_page(sheet: Sheet, boxes: Sequence[Box]) -> bytes:
    """`boxes` are in the file's pixels. The colours suit the page's own theme, not the chat's."""
    image = sheet.pixels.image
    shrink = min(1.0, (MOST_PIXELS / (image.width * image.height)) ** 0.5)
    page = image.resize((max(1, round(image.width * shrink)), max(1, round(image.height * shrink)))).convert(
        "RGB"
    )
    scale = page.width / sheet.pixels.size[0]
    radius = max(10.0, 1.1 * sheet.glyph_size * shrink)
    font = ImageFont.load_default(1.3 * radius)
    draw = ImageDraw.Draw(page)
    for number, box in enumerate(boxes, 1):
        left, top = (side * scale - radius / 2 for side in box[:2])
        right, bottom = (side * scale + radius / 2 for side in box[2:])
        behind = page.crop((round(left), round(top), round(right), round(bottom))).convert("L")
        palette = PALETTES["dark" if ImageStat.Stat(behind).median[0] < 110 else "light"]
        colour = palette.mark(number)
        draw.rounded_rectangle(
            (left, top, right, bottom), radius / 3, outline=colour, width=round(radius / 5)
        )
        # The number stands beside the box where there is room, so that it hides nothing.
        beside = left >= 2 * radius
        centre = (
            (left - radius, (top + bottom) / 2) if beside else (max(left, radius), max(top - radius, radius))
        )
        draw.circle(centre, radius, fill=colour)
        draw.text(centre, str(number), fill=palette.paper, font=font, anchor="mm")
    png = io.BytesIO()
    page.save(png, "PNG", compress_level=1)
    return png.getvalue()
