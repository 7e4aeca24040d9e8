"""The annotator's speed: beside `latex` + `dvipng`, with ten times the catalogue, and from a cold start."""

import argparse
import os
import random
import re
import string
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from benchmarks.named_formulas import named_formulas
from benchmarks.tex import draw_with_tex
from engine.annotate.annotation import annotate_with
from engine.annotate.index import Index, build_index, load_index
from engine.catalogue.concept import Concept
from engine.notation.message import read_message
from engine.notation.write_latex import write_latex
from engine.values import Theme

_LONE_LETTER = re.compile(r"\\(?:text|mathrm|operatorname|begin|end)\{[^}]*\}|\\[a-zA-Z]+|([a-cf-hk-zA-Z])")


def milliseconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    work()
    return 1000 * (clock() - start)


def annotate(index: Index, source: str, theme: Theme | None) -> None:
    for row in read_message(source).formulas:
        annotate_with(index, row, theme=theme)


def compare(titles: tuple[str, str], pairs: Sequence[tuple[float, float]]) -> None:
    columns = [(median(times), quantiles(times, n=20)[-1]) for times in zip(*pairs, strict=True)]
    for title, (middle, slow) in zip(titles, columns, strict=True):
        print(f"| {title} | {middle:.1f} | {slow:.1f} |")
    print("| ratio | {:.1f} | {:.1f} |".format(*(b / a for a, b in zip(*columns, strict=True))))


def beside_tex(index: Index, sources: list[str]) -> None:
    pairs = []
    for source in sources:
        latex = write_latex(read_message(source).formulas[0])
        ours, start = milliseconds(partial(annotate, index, source, "light")), time.perf_counter()
        if draw_with_tex(latex):
            pairs.append((ours, 1000 * (time.perf_counter() - start)))
    compare(("Formulabel: labels and picture", f"latex + dvipng: picture ({len(pairs)} formulas)"), pairs)


def relettered(concept: Concept, seed: int) -> Concept:
    """The same shapes in other letters: the hardest kind of newcomer for the search to tell apart."""
    letters = [letter for letter in string.ascii_letters if letter not in "deij"]
    other = dict(
        zip(letters, random.Random(f"{concept.name}{seed}").sample(letters, len(letters)), strict=True)
    )

    def changed(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(_LONE_LETTER.sub(lambda found: other.get(found[1], found[0]), text) for text in texts)

    quantities = tuple(replace(q, spellings=changed(q.spellings)) for q in concept.letters)
    return replace(
        concept, name=f"{concept.name} {seed}", forms=changed(concept.forms), letters=quantities, roles=()
    )


def with_larger_catalogue(index: Index, sources: list[str]) -> None:
    copies = [relettered(concept, seed) for seed in range(9) for concept in index.concepts]
    larger = build_index([*index.concepts, *copies])

    def cpu_time(catalogue: Index, source: str) -> float:
        return milliseconds(partial(annotate, catalogue, source, None), time.process_time)

    pairs = [(cpu_time(index, source), cpu_time(larger, source)) for source in sources * 2]
    compare(
        (f"Labels, {len(index.concepts)} concepts", f"Labels, {len(larger.concepts)} concepts"),
        pairs[len(sources) :],
    )


def from_a_cold_start() -> None:
    commands = (
        [sys.executable, "-c", "import numpy, scipy.linalg"],
        [
            Path(sys.executable).with_name("formulabel"),
            "annotate",
            "x = (-b ± sqrt(b^2-4ac))/(2a)",
            "--png",
            os.devnull,
        ],
    )
    imports, ours = (
        partial(subprocess.run, command, check=True, capture_output=True) for command in commands
    )
    pairs = [(milliseconds(imports), milliseconds(ours)) for _ in range(11)]
    compare(("Importing numpy and scipy.linalg", "A cold `formulabel annotate --png`"), pairs[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help=named_formulas.__doc__)
    parser.add_argument("--only", choices=("tex", "larger", "cold"))
    arguments = parser.parse_args()
    sources, index = [source for source, _ in named_formulas(arguments.data)], load_index()
    annotate(index, "a^2 + b^2 = c^2", "light")  # loads the fonts
    print("| | Median ms | 95th percentile ms |\n|---|---|---|")
    if arguments.only in (None, "tex"):
        beside_tex(index, sources)
    if arguments.only in (None, "cold"):
        from_a_cold_start()
    if arguments.only in (None, "larger"):
        with_larger_catalogue(index, sources)


if __name__ == "__main__":
    main()
