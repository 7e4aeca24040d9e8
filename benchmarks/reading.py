"""How well are formulas read, how true is the confidence, and is a slip ever read as the known formula?"""

import argparse
import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import fmean, median

import lxml.html

from engine.errors import EngineError
from engine.notation.latex import read_latex
from engine.notation.layout import Row, Symbol, walk
from engine.notation.write_latex import write_latex
from engine.vision.ink import Ink
from engine.vision.intake import take_in
from engine.vision.network import MODELS
from engine.vision.reader import Reading, read_formulas
from training.data.corpus import real_formulas
from training.data.damage import damage
from training.data.ruin import blurred, shaky
from training.data.spelling import glyph_count, printable
from training.data.typeset import typeset
from training.layout.debian import unpack_manuals
from training.reader.likeness import likeness, shown

# Their pages give each formula's LaTeX beside its picture. The reader was trained on none of them.
MANUALS = ("libvigraimpex-doc", "python-cvxopt-doc", "fflas-ffpack-dev-doc")
SLIPS = (("+", "-"), ("-", "+"), ("^2", "^3"), ("2", "4"))
BANDS = (0, 0.2, 0.5, 0.8, 0.95, 1.001)


@dataclass(frozen=True)
class Case:
    """`known` is the formula of which the picture is a slip."""

    ink: Ink
    truth: Row
    known: Row = ()


def labelled_files(folder: Path) -> Iterator[tuple[Path, str]]:
    for row in map(json.loads, (folder / "labels.jsonl").read_bytes().splitlines()):
        if row["latex"]:
            yield folder / "files" / row["file"], row["latex"]


def published_files() -> Iterator[tuple[Path, str]]:
    for page in sorted(unpack_manuals(Path("benchmarks/cache/formula-manuals"), MANUALS).rglob("*.html")):
        if page.is_file() and (b"form_" in (source := page.read_bytes()) or b"_images/math/" in source):
            for image in lxml.html.fromstring(source).iter("img"):
                if "form_" in (address := image.get("src", "")) or "_images/math/" in address:
                    yield (page.parent / address).resolve(), image.get("alt", "")


def real_cases(files: Iterator[tuple[Path, str]]) -> Iterator[Case]:
    """Left out is LaTeX that depends on its manual's own macros."""
    for file, latex in dict(files).items():
        with suppress(EngineError):
            truth = read_latex(latex)
            clear = not any(isinstance(node, Symbol) and node.role == "opaque" for node in walk(truth))
            if clear and (sheet := take_in(file.read_bytes())):
                yield Case(sheet.ink, truth)


def made_cases(count: int) -> dict[str, list[Case]]:
    """Catalogue formulas with one sign or digit changed: damaged as in training, and then ruined."""
    random = Random("benchmark")
    known_of: dict[Row, Row] = {}
    for known in random.sample(real_formulas(None), 2 * count):
        latex = write_latex(known)
        if slips := [slip for slip in SLIPS if slip[0] in latex]:
            before, _, after = latex.rpartition((slip := random.choice(slips))[0])
            known_of[read_latex(before + slip[1] + after)] = known
    rows = [row for row in known_of if printable(row) and glyph_count(row) <= 35][:count]
    pictures = [(damage(one.picture, random), one.row) for one in typeset(rows, random, run=10)]
    cases = [Case(picture.ink, row, known_of[row]) for picture, row in pictures]
    return {"one slip each": cases} | {
        f"the same, {ruin.__name__}": [
            replace(case, ink=ruin(picture, random))
            for case, (picture, _) in zip(cases, pictures, strict=True)
        ]
        for ruin in (blurred, shaky)
    }


def report(name: str, cases: list[Case], models: Path) -> list[tuple[Reading, bool]]:
    readings, times = [], []
    for case in cases:
        before = time.process_time()
        readings += read_formulas([case.ink], models)
        times.append(1000 * (time.process_time() - before))
    pairs = list(zip(readings, cases, strict=True))
    judged = [(reading, shown(reading.row) == shown(case.truth)) for reading, case in pairs]
    sure = [right for reading, right in judged if reading.sure]
    bent = [reading.sure for reading, case in pairs if case.known and shown(reading.row) == shown(case.known)]
    print(
        f"| {name} | {len(cases)} | {fmean(right for _, right in judged):.3f} "
        f"| {fmean(likeness(reading.row, case.truth) for reading, case in pairs):.3f} "
        f"| {len(sure) / len(cases):.2f} | {fmean(sure or [1]):.3f} | {len(bent)} ({sum(bent)}) "
        f"| {median(times):.1f} |"
    )
    return judged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder of labels.jsonl (file, latex) and files/")
    parser.add_argument("--slips", type=int, default=400, help="pictures to make with one slip each")
    parser.add_argument("--models", type=Path, default=MODELS)
    options = parser.parse_args()
    real = list(real_cases(labelled_files(options.data) if options.data else published_files()))

    print("| pictures | count | exact | likeness | sure | exact when sure | slip lost (sure) | median ms |")
    print("|---" * 8 + "|")
    judged = report("real", real, options.models)
    for name, cases in made_cases(options.slips).items():
        report(name, cases, options.models)
    print("\n| confidence on real pictures | count | mean confidence | exact |\n|---|---|---|---|")
    for low, high in pairwise(BANDS):
        if band := [
            (reading.confidence, right) for reading, right in judged if low <= reading.confidence < high
        ]:
            claimed, true = map(fmean, zip(*band, strict=True))
            print(f"| {low} to {high:.2f} | {len(band)} | {claimed:.2f} | {true:.2f} |")


if __name__ == "__main__":
    main()
