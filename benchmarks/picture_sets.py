"""Labelled pictures and pages for the benchmarks: read from a folder, or made as the training data is."""

import io
import json
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import TypeVar

from engine.values import Box
from engine.vision.conditions import Verdict
from engine.vision.intake import take_in
from training.classifier.examples import Example, figure_examples, typeset_examples
from training.data.corpus import real_formulas
from training.layout.crops import tight_boxes
from training.layout.pages import gather_pages, real_figures

RUNS = Path("training/runs")
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Picture:
    file: bytes
    meaningful: bool


@dataclass(frozen=True)
class Screenshot:
    """A box found in an `ignored` region counts neither way."""

    file: bytes
    formulas: Sequence[Box]
    ignored: Sequence[Box] = ()


def load_pictures(folder: Path) -> list[Picture]:
    rows = map(json.loads, (folder / "labels.jsonl").read_bytes().splitlines())
    return [Picture((folder / "files" / row["file"]).read_bytes(), row["meaningful"]) for row in rows]


def load_screenshots(folder: Path) -> list[Screenshot]:
    rows = map(json.loads, (folder / "boxes.jsonl").read_bytes().splitlines())
    return [
        Screenshot(
            (folder / "files" / row["file"]).read_bytes(), [f["box"] for f in row["formulas"]], row["ignore"]
        )
        for row in rows
    ]


def make_pictures(count: int, seed: int) -> list[Picture]:
    """Three quarters typeset maths and one quarter real figures, shuffled."""
    random = Random(seed)
    examples = list(typeset_examples(real_formulas(None), count * 3 // 4, 1, random))
    examples += [next(figure_examples(file, random)) for file in real_figures(RUNS, count // 3, random)]
    random.shuffle(examples)
    return list(map(_saved, examples))


def _saved(example: Example) -> Picture:
    file = io.BytesIO()
    example.image.save(file, "PNG")
    return Picture(file.getvalue(), Verdict.MEANINGFUL in example.verdicts)


def make_screenshots(seed: int) -> Iterator[Screenshot]:
    for page in gather_pages(RUNS, seed, quick=False, share=0.03):
        if sheet := take_in(page.file):
            yield Screenshot(page.file, [sheet.in_file(box) for box in tight_boxes(sheet, page.displayed)])


def run_side_by_side(
    methods: dict[str, Callable[[bytes], Answer]], files: Iterable[bytes]
) -> tuple[dict[str, list[Answer]], dict[str, list[float]]]:
    """Each method's answers, and its CPU milliseconds from a file's bytes to each. All get one thread.

    They take turns in rounds of ten files, so that a change in the machine's load falls on all alike.
    """
    waiting = list(files)
    answers: dict[str, list[Answer]] = {name: [] for name in methods}
    times: dict[str, list[float]] = {name: [] for name in methods}
    for start in range(0, len(waiting), 10):
        for name, method in methods.items():
            if not start:
                method(waiting[0])  # loads its model
            for file in waiting[start : start + 10]:
                before = time.process_time()
                answers[name].append(method(file))
                times[name].append(1000 * (time.process_time() - before))
    return answers, times
