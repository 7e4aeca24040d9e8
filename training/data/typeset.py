"""Turns formulas into clean pictures, in many typesetters, fonts and sizes."""

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random

from engine.notation.layout import Row
from training.data import tex, typst
from training.data.picture import Typeset


def typeset(rows: Iterable[Row], random: Random, *, run: int = 125) -> Iterator[Typeset]:
    """Rows must be `spelling.printable`. Each `run` of them shares a font and a size.

    Without TeX on the machine, Typst sets them all. The few that a font cannot print are left out.
    """
    waiting = iter(rows)
    while batch := list(islice(waiting, run)):
        typesetter = tex if random.random() < 0.72 and tex.available() else typst
        # Large pictures are for `damage` to shrink. Small ones have the typesetter's own fit to the pixels.
        sizes = {(30, 42): 10, (12, 14.5): 1.5, (14.5, 17): 5, (17, 27.5): 3.5}
        em = random.uniform(*random.choices(list(sizes), list(sizes.values()))[0])
        yield from typesetter.typeset(batch, em, random)
