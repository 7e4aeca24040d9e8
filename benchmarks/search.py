"""Formulas for a term from a folder of pages, beside the published four-signal ranking: accuracy and time."""

import argparse
import asyncio
import json
import re
import shutil
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory

from benchmarks.search_baseline import four_signals
from engine.annotate.fingerprint import fingerprint
from engine.errors import EngineError
from engine.facade import Engine
from engine.notation.latex import read_latex
from engine.values import FoundFormula, Theme
from training.layout.debian import files_by_manual, unpack_manuals

MANUALS = Path("training/runs/manuals")
# Model-labelled, on pages of the manuals of SciPy and scikit-learn (both BSD-3-Clause).
OWN_TERMS = Path(__file__).with_name("search_terms.jsonl")
OWN_PAGES = {
    "sklearn": ["python-sklearn-doc/html/modules/*.html"],
    "scipy": [
        "python-scipy-doc/html/tutorial/*.html",
        *(
            f"python-scipy-doc/html/reference/generated/scipy.{names}*.html"
            for names in ("signal.windows.", "spatial.distance.", "special.[a-l]", "stats.[a-m]")
        ),
    ],
}


@dataclass(frozen=True)
class Question:
    """Each relevant formula has its fingerprint and the paths of its pictures, or one of the two."""

    term: str
    relevant: list[set[str]]

    def ranks(self, results: Sequence[FoundFormula]) -> list[int]:
        """The ranks that bring a relevant formula not seen before."""
        unseen, ranks = list(self.relevant), []
        for rank, found in enumerate(results, 1):
            if hit := next((keys for keys in unseen if keys & _keys(found.latex, found.image)), None):
                unseen.remove(hit)
                ranks.append(rank)
        return ranks


def _keys(latex: str | None, image: str | None) -> set[str]:
    try:
        shape = fingerprint(read_latex(latex or ""))
    except EngineError:
        shape = ""
    return {shape, image or ""} - {""}


def load_questions(file: Path) -> list[Question]:
    questions = []
    for row in map(json.loads, file.read_bytes().splitlines()):
        relevant: list[set[str]] = []
        for keys in (_keys(each["latex"], each.get("image")) for each in row["relevant"]):
            if same := next((other for other in relevant if other & keys), None):
                same |= keys
            else:
                relevant.append(keys)
        questions.append(Question(row["term"], relevant))
    return questions


def gather_pages(folder: Path) -> Path:
    manuals = unpack_manuals(MANUALS) / "usr/share/doc"
    for name, patterns in OWN_PAGES.items():
        (folder / name).mkdir(parents=True)
        for file in (file for pattern in patterns for file in manuals.glob(pattern)):
            if b'class="math' in file.read_bytes():
                shutil.copy(file, folder / name)
    return folder


def copied_ten_times(pages: Path, folder: Path) -> Path:
    for copy in range(10):
        shutil.copytree(pages, folder / str(copy))
    return folder


def among_other_pages(pages: Path, folder: Path) -> Path:
    """With nine times as many pages of other manuals, each of which has maths."""
    shutil.copytree(pages, folder)
    own = {file.name for file in pages.rglob("*.html")}
    others = [
        file
        for manual in files_by_manual(unpack_manuals(MANUALS), ".html")
        for file in manual
        if file.name not in own and re.search(rb'class="(?:math|formula)', file.read_bytes())
    ]
    for number, file in enumerate(Random(0).sample(others, 9 * len(own))):
        shutil.copy(file, folder / f"other-{number}.html")
    return folder


def accuracy(questions: Sequence[Question], answers: Sequence[Sequence[FoundFormula]]) -> str:
    precisions, reciprocals = [], []
    for question, results in zip(questions, answers, strict=True):
        ranks = question.ranks(results)
        precisions.append(sum(n / rank for n, rank in enumerate(ranks, 1)) / min(10, len(question.relevant)))
        reciprocals.append(1 / ranks[0] if ranks else 0)
    return f"{fmean(precisions):.3f} | {fmean(reciprocals):.3f}"


async def compare(questions: Sequence[Question], pages: Path, copied: Path, mixed: Path) -> None:
    engine = Engine()

    async def ours(term: str, folder: Path, theme: Theme | None = None) -> Sequence[FoundFormula]:
        return (await engine.formulas(term, theme, sources=["pages"], pages=folder)).formulas

    async def baseline(term: str) -> Sequence[FoundFormula]:
        return four_signals(term, pages)

    methods: dict[str, Callable[[str], Awaitable[Sequence[FoundFormula]]]] = {
        "four signals": baseline,
        "ours": lambda term: ours(term, pages),
        "ours, ten copies of each page": lambda term: ours(term, copied),
        "ours, ten times as many different pages": lambda term: ours(term, mixed),
        "ours, pictures drawn": lambda term: ours(term, pages, "light"),
    }
    for method in methods.values():
        await method(questions[0].term)  # builds the index, and loads fonts and models
    answers: dict[str, list[Sequence[FoundFormula]]] = {name: [] for name in methods}
    times: dict[str, list[float]] = {name: [] for name in methods}
    for question in questions:
        for name, method in methods.items():
            before = time.process_time()
            answers[name].append(await method(question.term))
            times[name].append(1000 * (time.process_time() - before))
    await engine.close()

    print("| method | MAP | MRR | median ms | mean ms |\n|---|---|---|---|---|")
    for name in methods:
        # In the larger folders the labels are incomplete, and the paths differ.
        scores = " | " if "ten" in name else accuracy(questions, answers[name])
        print(f"| {name} | {scores} | {median(times[name]):.1f} | {fmean(times[name]):.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder of terms.jsonl (term, relevant) and pages/")
    data = parser.parse_args().data
    with TemporaryDirectory() as scratch:
        pages = data / "pages" if data else gather_pages(Path(scratch, "pages"))
        copied = copied_ten_times(pages, Path(scratch, "copied"))
        mixed = among_other_pages(pages, Path(scratch, "mixed"))
        questions = load_questions(data / "terms.jsonl" if data else OWN_TERMS)
        print(f"{len(questions)} terms, {len(list(pages.rglob('*.html')))} pages\n")
        asyncio.run(compare(questions, pages, copied, mixed))


if __name__ == "__main__":
    main()
