"""Screenshots of real documentation pages in Chromium, restyled and with more maths than they came with."""

import base64
import io
import re
import shutil
from collections.abc import Generator, Iterator
from pathlib import Path
from random import Random

from PIL import Image
from playwright.sync_api import Browser, sync_playwright

from engine.notation.write_latex import write_latex
from engine.values import Box
from training.data.damage import damage
from training.data.picture import Typeset
from training.layout.debian import files_by_manual
from training.layout.material import JOINING_WORDS, Page, Stock

_DRESS = Path(__file__).with_name("dress.js")
_FONTS = ("Liberation Sans", "Liberation Serif", "DejaVu Sans", "DejaVu Serif", "Noto Sans", "TeX Gyre Heros")
_MATHS_FONTS = ("Latin Modern Math", "STIX Math", "TeX Gyre Termes Math", "TeX Gyre Pagella Math")
_LARGEST_PAGE = 120_000  # bytes of HTML; larger ones are slow to lay out


def web_pages(manuals: Path, stock: Stock, random: Random) -> Generator[Page, None, None]:
    wordy = [[file for file in files if _is_wordy(file)] for files in files_by_manual(manuals, ".html")]
    wordy = [files for files in wordy if files]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        while True:
            yield from _shoot(browser, random.choices(random.choice(wordy), k=4), manuals, stock, random)


def _is_wordy(file: Path) -> bool:
    return file.stat().st_size < _LARGEST_PAGE and len(re.findall(rb"<p ?>", file.read_bytes())) >= 10


def _shoot(
    browser: Browser, files: list[Path], manuals: Path, stock: Stock, random: Random
) -> Iterator[Page]:
    width, density = random.choice(((390, 2), (412, 2), (640, 1), (760, 1.5), (900, 1), (1280, 1), (1280, 1)))
    height = 1800 if width > 500 else 2200
    katex = manuals / "usr/share/javascript/katex"
    with browser.new_context(
        viewport={"width": width, "height": height}, device_scale_factor=density, offline=True
    ) as context:
        tab = context.new_page()
        tab.route("**/*.js", lambda route: route.abort())  # the pages' own scripts would move things about
        for file in files:
            tab.goto(file.as_uri())
            tab.add_style_tag(url=(katex / "katex.min.css").as_uri())
            tab.add_script_tag(path=katex / "katex.min.js")
            found = tab.evaluate(_DRESS.read_text(encoding="utf-8"), _plan(height, stock, random))
            displayed, inline = (
                _in_view(found[kind], density, width, height) for kind in ("displayed", "inline")
            )
            yield Page(tab.screenshot(), displayed, inline)


def _in_view(boxes: list[list[float]], density: float, width: int, height: int) -> list[Box]:
    clipped = ((max(x0, 0), max(y0 - 1, 0), min(x1, width), min(y1 + 1, height)) for x0, y0, x1, y1 in boxes)
    return [
        (round(x0 * density), round(y0 * density), round(x1 * density), round(y1 * density))
        for x0, y0, x1, y1 in clipped
        if x1 - x0 > 2 and y1 - y0 > 2
    ]


def _plan(height: int, stock: Stock, random: Random) -> dict[str, object]:
    # LaTeX2HTML's pages have no style sheet and pictures for formulas.
    unstyled = random.random() < 0.22
    pictures = random.random() < (0.8 if unstyled else 0.35)
    describe = (lambda formula: _as_picture(formula, random)) if pictures else _as_latex
    return {
        "seed": random.randrange(1, 2**31 - 1),
        "height": height,
        "unstyled": unstyled,
        "css": _css(random, unstyled),
        "pictures": pictures,
        "output": random.choice(("html", "html", "html", "mathml")),
        "maths_size": random.uniform(0.65, 1.25),
        "stray_rules": random.choice((0, 0.6)) if unstyled else 0,
        "gap": random.uniform(0.5, 2.2 if unstyled else 1.4),
        "alignment": "text-align:center" if random.random() < 0.8 else "text-align:left; margin-left:1.6em",
        "numbered": random.choice((0, 0, 0.4, 1)) or unstyled,
        "numbers_first": random.random() < 0.1,
        "inline_share": random.choice((0.01, 0.04, 0.1)),
        "display_share": random.choice((0.25, 0.4, 0.55)),
        "joining_words": JOINING_WORDS,
        "displayed": [describe(formula) for formula in random.choices(stock.displayed, k=40)],
        "inline": [describe(formula) for formula in random.choices(stock.inline, k=25)],
    }


def _css(random: Random, unstyled: bool) -> str:
    rules = [
        f".katex {{font-size: {random.uniform(0.95, 1.3):.2f}em}} .katex-display {{margin: 0}}",
        f"math {{font-family: '{random.choice(_MATHS_FONTS)}'}}",
        ".dressed-displayed img, .dressed-inline img {max-height: none !important}",
    ]
    if random.random() < (0.2 if unstyled else 0.5):
        rules.append(f"p, li, dd, td {{font-family: '{random.choice(_FONTS)}' !important}}")
    if random.random() < 0.25:
        rules.append("p {text-align: justify}")
    if random.random() < 0.3:
        rules.append(f"pre {{background: {random.choice(('#efc', '#eee', '#fff', '#272822'))} !important}}")
    if random.random() < 0.15:
        rules.append("html {background: #245 !important} body {margin: 0 8% !important; background: #fff}")
    return " ".join(rules)


def _as_latex(formula: Typeset) -> dict[str, object]:
    return {"latex": write_latex(formula.row)}


def _as_picture(formula: Typeset, random: Random) -> dict[str, object]:
    picture = damage(formula.picture, random)
    alpha = Image.fromarray(picture.ink)
    file = io.BytesIO()
    Image.merge("LA", (Image.new("L", alpha.size), alpha)).save(file, "PNG", compress_level=1)
    address = "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
    return {"picture": address, "width": alpha.width / picture.em}
