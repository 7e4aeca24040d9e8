"""What training pages are made of: formulas, prose, code and drawings."""

import inspect
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from random import Random

from PIL import Image, ImageDraw

from engine.catalogue.loader import catalogue_files, load_concepts
from engine.notation.layout import Row
from engine.values import Box
from engine.vision.conditions import measure
from engine.vision.ink import Ink
from training.data.formulas import formulas
from training.data.picture import Typeset
from training.data.typeset import typeset
from training.layout.displays import displays

# Short lines between displays look most like displays themselves. A # is a piece of maths.
JOINING_WORDS = (
    "where", "and", "or", "with", "Hence,", "so that", "Then", "for #.", "where #.", "with # and #.",
    "if #, and", "#.", "# and #.", "# is constant, so", "Substituting # gives", "We obtain:",
    "for all #, where", "i.e.",
)  # fmt: skip


@dataclass(frozen=True)
class Page:
    """A picture file, and where its formulas stand. A box may be looser than its ink."""

    file: bytes
    displayed: list[Box]
    inline: list[Box]


@dataclass(frozen=True)
class Stock:
    displayed: list[Typeset]
    inline: list[Typeset]


def stock_formulas(real: Sequence[Row], count: int, random: Random) -> Stock:
    displayed = list(typeset(islice(displays(real, sentences(), random), count), random, run=40))
    printed = [*typeset(islice(formulas(real, random), count // 2), random, run=40), *displayed[::4]]
    low = [each for each in printed if len(each.picture.ink) < 1.5 * each.picture.em]
    # Running text holds mostly symbols and short relations.
    inline = [each for each in low if measure(each.row).width <= 10 or random.random() < 0.4]
    return Stock(displayed, [each for each in inline if measure(each.row).width <= 30])


@cache
def sentences() -> list[str]:
    return [concept.meaning for concept in load_concepts(catalogue_files())]


def listing(random: Random) -> str:
    """A few lines of Python, or of a session at its prompt. Of all code, arithmetic looks most like maths."""
    length = random.choice((1, 1, 2, 4, 8))
    if random.random() < 0.65:
        lines = (f">>> {_expression(random, 3)}\n{_result(random)}" for _ in range((length + 1) // 2))
        return "\n".join(lines)
    source = [line for line in inspect.getsource(statistics).splitlines() if line.strip()]
    start = random.randrange(len(source))
    return inspect.cleandoc("\n" + "\n".join(source[start : start + length]))


def _expression(random: Random, depth: int) -> str:
    if not depth or random.random() < 0.15:
        return random.choice((*"xyzabnkt0123", "pi", "0.5", "inf", "**kwargs", str(random.randrange(99))))
    name = random.choice(("sin", "exp", "f", "sqrt", "log", "solve", "array", "range", "Matrix"))
    form = random.choice(
        ("{}*{}", "{}**{}", "{} + {}", "({}-{})", "{}/{}", "{} = {}", "[{}, {}]", "{2}({0}, {1})")
    )
    return form.format(_expression(random, depth - 1), _expression(random, depth - 1), name)


def _result(random: Random) -> str:
    numbers = [random.randrange(20) for _ in range(random.randint(2, 14))]
    return random.choice(
        (str(numbers), str(random.gauss(0, 9)), _expression(random, 3), _expression(random, 2))
    )


def drawing(labels: list[Ink], random: Random) -> Image.Image:
    """A line drawing, as dark ink on white: shapes, curves and hatching, with maths for labels."""
    width, height = random.randint(200, 700), random.randint(100, 500)
    image = Image.new("L", (width, height), 255)
    draw = ImageDraw.Draw(image)
    stroke = random.randint(1, 4)
    points = [(random.uniform(10, width - 10), random.uniform(10, height - 10)) for _ in range(9)]
    for _ in range(random.randint(2, 9)):
        (x0, y0), (x1, y1) = ends = random.sample(points, 2)
        frame = min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
        match random.randrange(7):
            case 0:
                draw.rectangle(frame, random.choice((None, None, 200)), 0, stroke)
            case 1:
                draw.ellipse(frame, None, 0, stroke)
            case 2:
                draw.line(
                    [(x, y0 + (y1 - y0) / 2 * math.sin(x / (9 + x1 / 9))) for x in range(width)], 0, stroke
                )
            case 3:
                for x in range(int(frame[0]), int(frame[2]), 6 * stroke):
                    draw.line((x, y0, x + 6 * stroke, y0 - 8 * stroke), 0, stroke)
            case 4:
                draw.line((x0, y0, x1, y0, x1, y1), 0, stroke)
            case _:
                draw.line(ends, 0, stroke)
                draw.circle(ends[0], stroke * random.randint(0, 3), 0)
    for label, (left, top) in zip(labels, points, strict=False):
        image.paste(0, (int(left) + 6, int(top) + 6), Image.fromarray(label))
    return image
