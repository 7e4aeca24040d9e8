"""Pages laid out by Typst: in one and two columns, and from a phone's width to a desktop's."""

import io
import json
from collections.abc import Generator, Iterator
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import typst
from PIL import Image

from engine.values import Box
from engine.vision.ink import Ink, resize
from training.data.damage import damage
from training.data.picture import Typeset
from training.layout.material import JOINING_WORDS, Page, Stock, drawing, listing, sentences

_TEMPLATE = Path(__file__).with_name("printed.typ")
# Typst falls back to a font of its own for any that the machine lacks.
_FONTS = (
    *["New Computer Modern"] * 3, "Libertinus Serif", "TeX Gyre Termes", "Liberation Serif",
    "TeX Gyre Pagella", "Lato", *["Liberation Sans"] * 2, "DejaVu Sans", "Latin Modern Sans", "Noto Sans",
)  # fmt: skip
_CODE_FONTS = ("DejaVu Sans Mono", "Latin Modern Mono", "Liberation Mono")
_LINES = ((17, 25), (25, 44), (25, 44), (44, 75))  # in ems

Json = dict[str, object]


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


def printed_pages(stock: Stock, random: Random) -> Generator[Page, None, None]:
    while True:
        yield from _Document(stock, random).pages()


class _Document:
    """One point is one pixel."""

    def __init__(self, stock: Stock, random: Random) -> None:
        self._stock, self._random = stock, random
        self._size = random.uniform(12, 21)
        self._columns = random.choice((1, 1, 1, 1, 2))
        self._line = self._size * random.uniform(*(random.choice(_LINES) if self._columns == 1 else (22, 28)))
        self._maths_size = self._size * random.choice((1, 1, random.uniform(0.7, 1.25)))
        self._damaged = random.random() < 0.4
        self._stray_rules = random.choice((0, 0, 0, 0.7)) * self._damaged
        self._numbered = random.choice((0, 0.5, 1))
        self._inline_share = random.choice((0.02, 0.06, 0.15))
        self._slots: list[tuple[str, Ink]] = []

    def pages(self) -> Iterator[Page]:
        random = self._random
        plan = {
            "width": round(self._line * self._columns + 5 * self._size),
            "height": round(self._size * random.uniform(40, 60)),
            "size": self._size,
            "columns": self._columns,
            "font": random.choice(_FONTS),
            "code_font": random.choice(_CODE_FONTS),
            "code_size": random.uniform(0.7, 1),
            "justify": random.random() < 0.7,
            "leading": random.uniform(0.45, 0.85),
            "indent": random.choice((0, 1.5)),
            "gap": random.uniform(0.7, random.choice((1.3, 2.4))),
            "centred": random.random() < 0.8,
            "numbers_first": random.random() < 0.1,
            "header": self._words(5),
            "blocks": [block for _ in range(20 * self._columns) for block in self._passage()],
        }
        compiler = typst.Compiler(_TEMPLATE, font_paths=_fonts(), sys_inputs={"plan": json.dumps(plan)})
        pngs = compiler.compile(format="png", ppi=72)
        assert pngs
        places = json.loads(compiler.query("<slot>", field="value"))
        for number, png in enumerate(pngs if isinstance(pngs, list) else [pngs], 1):
            image = Image.open(io.BytesIO(png)).convert("L")
            boxes: dict[str, list[Box]] = {"display": [], "inline": [], "figure": []}
            for place in (place for place in places if place["page"] == number):
                kind, ink = self._slots[place["id"]]
                x, y = round(place["x"]), round(place["y"])
                image.paste(0, (x, y), Image.fromarray(ink))
                if kind != "figure" and random.random() < self._stray_rules:
                    below = y + len(ink) + round(self._size * random.uniform(0.15, 0.6))
                    image.paste(0, (x, below, x + ink.shape[1], below + random.randint(1, 2)))
                boxes[kind].append((x, y, x + ink.shape[1], y + ink.shape[0]))
            file = io.BytesIO()
            image.save(file, "PNG", compress_level=1)
            yield Page(file.getvalue(), boxes["display"], boxes["inline"])

    def _passage(self) -> Iterator[Json]:
        random = self._random
        yield {"kind": "prose", "pieces": self._prose(random.randint(4, 45))}
        while random.random() < 0.5:
            yield from self._display()
        kind = random.choice(("heading", "list", "code", "code", "code", "table", "figure", "", ""))
        block: Json = {"kind": kind, "centred": random.random() < 0.5}
        match kind:
            case "heading":
                yield block | {"text": self._words(random.randint(1, 4))}
            case "list":
                yield block | {"lines": [self._prose(random.randint(1, 9)) for _ in range(3)]}
            case "code":
                yield block | {"text": listing(random)}
            case "table":
                numbers = [f"{random.gauss(0, 40):.{random.randrange(4)}f}" for _ in range(9)]
                yield block | {"cells": [self._words(1) for _ in range(3)] + numbers}
            case "figure":
                labels = [
                    self._sized(each) for each in random.choices(self._stock.inline, k=random.randrange(6))
                ]
                ink = ~np.asarray(drawing(labels, random))[:300, : int(self._line)]
                yield block | self._slot("figure", ink) | {"pieces": self._prose(random.randint(2, 8))}

    def _display(self) -> Iterator[Json]:
        random = self._random
        ink = self._sized(random.choice(self._stock.displayed))
        room = (self._line - ink.shape[1]) / self._size
        if room < 0 and ink.shape[1] < 1.4 * self._line:  # as a narrow page shrinks a picture
            ink, room = resize(ink, self._line / ink.shape[1]), 0
        if room >= 0:
            number = random.choice(
                (f"({random.randint(1, 99)})", f"({random.randint(1, 9)}.{random.randint(1, 40)})")
            )
            numbered = room > 4 and random.random() < self._numbered
            yield {"kind": "display", "number": number * numbered} | self._slot("display", ink)
        if random.random() < 0.6:
            first, *rest = random.choice(JOINING_WORDS).split("#")
            yield {
                "kind": "prose",
                "pieces": [first, *(piece for words in rest for piece in (self._inline(), words))],
            }

    def _words(self, count: int) -> str:
        words = " ".join(self._random.choices(sentences(), k=5)).split()
        return " ".join(words[:count])

    def _prose(self, count: int) -> list[Json | str]:
        words = self._words(count).split()
        return [self._inline() if self._random.random() < self._inline_share else word for word in words]

    def _inline(self) -> Json:
        return self._slot("inline", self._sized(self._random.choice(self._stock.inline)))

    def _sized(self, formula: Typeset) -> Ink:
        picture = damage(formula.picture, self._random) if self._damaged else formula.picture
        return resize(picture.ink, self._maths_size / picture.em)

    def _slot(self, kind: str, ink: Ink) -> Json:
        self._slots.append((kind, ink))
        return {"id": len(self._slots) - 1, "width": ink.shape[1], "height": ink.shape[0]}
