"""How often a formula gets its name, beside the base method and Approach Zero, on the same catalogue."""

import argparse
import importlib
import re
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean, median

from benchmarks.named_formulas import named_formulas
from benchmarks.naming_baselines import ApproachZero, TagCounts
from engine.annotate.index import Index, load_index
from engine.annotate.names import find_names
from engine.annotate.query import read_query
from engine.annotate.search import Search
from engine.notation.layout import Row
from engine.notation.message import read_message

# A method gives a ranking of names, or one for each subexpression.
Method = Callable[[Row], list[list[str]]]


def checked(index: Index, row: Row) -> list[list[str]]:
    return [[finding.name for finding in find_names(index, row) if finding.whole]]


def unchecked(index: Index, row: Row) -> list[list[str]]:
    query = read_query(row, index.words)
    patterns = Search(index, query).nearest(query.statements[0][0])
    return [list(dict.fromkeys(index.concepts[pattern.concept].name for pattern in patterns))]


def candidates(index: Index, row: Row) -> list[str]:
    query = read_query(row, index.words)
    search = Search(index, query)
    found = (pattern for claim in query.statements[0] for pattern, _ in search.whole_candidates(claim))
    return [index.concepts[pattern.concept].name for pattern in found]


def report(title: str, method: Method, cases: list[tuple[Row, re.Pattern[str]]]) -> tuple[str, float]:
    hits: dict[int, list[bool]] = {1: [], 5: []}
    times = []
    for row, name in cases:
        start = time.process_time()
        rankings = method(row)
        times.append(1000 * (time.process_time() - start))
        for top, found in hits.items():
            found.append(any(name.search(label) for ranking in rankings for label in ranking[:top]))
    print(f"| {title} | {fmean(hits[1]):.2f} | {fmean(hits[5]):.2f} | {median(times):.1f} |")
    return title, fmean(hits[1])


def plot(recalls: list[tuple[str, float]], file: Path) -> None:
    axes = importlib.import_module("matplotlib.figure").Figure(figsize=(8, 4.2), layout="tight").subplots()
    titles, values = zip(*reversed(recalls), strict=True)
    bars = axes.barh(titles, values, color=["#0072b2" if "Formulabel" in t else "#999999" for t in titles])
    axes.bar_label(bars, fmt="%.2f", padding=3)
    axes.set(xlim=(0, 1.05), xlabel="Share of formulas with the right name first")
    axes.spines[["top", "right"]].set_visible(False)
    axes.figure.savefig(file, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help=named_formulas.__doc__)
    parser.add_argument("--plot", type=Path, help="where to save a chart of the recall at 1")
    arguments = parser.parse_args()
    named = named_formulas(arguments.data)
    cases = [(read_message(source).formulas[0], name) for source, name in named if name]
    index = load_index()
    print(f"{len(cases)} formulas, {len(index.concepts)} concepts\n")
    print("| Method | Recall at 1 | Recall at 5 | Median ms |\n|---|---|---|---|")
    base = TagCounts(index.concepts)
    methods: dict[str, Method] = {
        f"Base method, {reduction}, {scope}": partial(base.rank, share=share, subexpressions=subexpressions)
        for subexpressions, scope in ((False, "whole only"), (True, "any subexpression"))
        for share, reduction in ((0.7, "τ 0.7"), (0.8, "τ 0.8"), (0.9, "τ 0.9"), (1, "no reduction"))
    }
    with tempfile.TemporaryDirectory() as folder:
        methods["Approach Zero"] = ApproachZero(index.concepts, folder).rank
        methods["Formulabel, LSI without the check"] = partial(unchecked, index)
        methods["Formulabel"] = partial(checked, index)
        recalls = [report(title, method, cases) for title, method in methods.items()]
    if arguments.plot:
        plot(recalls, arguments.plot)
    held = fmean(any(map(name.search, candidates(index, row))) for row, name in cases)
    print(f"\nThe right concept is among the candidates for {held:.0%}.")


if __name__ == "__main__":
    main()
