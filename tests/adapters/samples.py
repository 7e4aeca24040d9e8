"""Large, clean pictures, which any reader worth shipping gets right."""

from PIL import Image

from tests.engine.vision.pictures import saved, typeset
from tests.loopback.scene import File

_PROSE = "#lorem(60)\n\n"


def formula_picture(maths="a^2 + b^2 = c^2", name="formula.png"):
    return File(name, saved(typeset(f"$ {maths} $", pixels_per_em=32), "JPEG" if ".jpg" in name else "PNG"))


def page_picture():
    page = f"{_PROSE}$ E = m c^2 $\n{_PROSE}$ a^2 + b^2 = c^2 $\n{_PROSE}"
    return File(
        "page.png", saved(typeset(f"#set block(spacing: 16pt)\n{page}", width="400pt", margin="20pt"))
    )


def photo():
    across = Image.linear_gradient("L")
    colours = Image.merge("RGB", (across, Image.radial_gradient("L"), across.rotate(90)))
    return File("holiday.jpg", saved(colours, "JPEG"))
