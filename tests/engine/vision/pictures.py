"""Pictures for the tests, typeset by Typst."""

import io
from functools import cache

import numpy as np
import typst
from PIL import Image

QUADRATIC = "$ x = (-b plus.minus sqrt(b^2 - 4 a c)) / (2 a) $"


@cache
def typeset(markup, *, pixels_per_em=24, width="auto", columns=1, height="auto", margin="4pt"):
    source = f"""
        #set page(width: {width}, height: {height}, margin: {margin}, columns: {columns})
        #set text(size: 10pt, top-edge: "bounds", bottom-edge: "bounds")
        {markup}
    """
    png = typst.compile(source.encode(), format="png", ppi=7.2 * pixels_per_em, ignore_system_fonts=True)
    return Image.open(io.BytesIO(png)).convert("L")


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.copy().save(file, format, **options)
    return file.getvalue()


def recoloured(image, ink, paper):
    picture = Image.new("RGBA" if len(paper) == 4 else "RGB", image.size, ink)
    picture.paste(paper, mask=image)
    return picture


def photographed(image, degrees):
    """Tilted, in a shadow that deepens to one side, on tinted paper, with grain."""
    turned = np.asarray(image.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255))
    light = np.linspace(0.85, 0.4, turned.shape[1])
    grain = np.random.default_rng(0).normal(0, 3, turned.shape)
    grey = (40 + turned * 0.84) * light + grain
    return Image.fromarray((grey[..., None] * (1, 0.96, 0.88)).clip(0, 255).astype(np.uint8))
