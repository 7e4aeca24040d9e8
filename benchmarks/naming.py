"""How often a formula gets its name, beside the base method and Approach Zero, on the same catalogue."""

import argparse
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


def report(title: str, method: Method, cases: list[tuple[Row, re.Pattern[str]]]) -> None:
    hits: dict[int, list[bool]] = {1: [], 5: []}
    times = []
    for row, name in cases:
        start = time.process_time()
        rankings = method(row)
        times.append(1000 * (time.process_time() - start))
        for top, found in hits.items():
            found.append(any(name.search(label) for ranking in rankings for label in ranking[:top]))
    print(f"| {title} | {fmean(hits[1]):.2f} | {fmean(hits[5]):.2f} | {median(times):.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help=named_formulas.__doc__)
    named = named_formulas(parser.parse_args().data)
    cases = [(read_message(source).formulas[0], name) for source, name in named if name]
    index = load_index()
    print(f"{len(cases)} formulas, {len(index.concepts)} concepts\n")
    print("| Method | Recall at 1 | Recall at 5 | Median ms |\n|---|---|---|---|")
    base = TagCounts(index.concepts)
    for subexpressions, scope in ((False, "whole only"), (True, "any subexpression")):
        for share in (0.7, 0.8, 0.9, 1):
            title = f"Base method, {f'τ {share}' if share < 1 else 'no reduction'}, {scope}"
            report(title, partial(base.rank, share=share, subexpressions=subexpressions), cases)
    with tempfile.TemporaryDirectory() as folder:
        report("Approach Zero", ApproachZero(index.concepts, folder).rank, cases)
    report("Formulabel, LSI without the check", partial(unchecked, index), cases)
    report("Formulabel (also names the parts)", partial(checked, index), cases)
    held = fmean(any(map(name.search, candidates(index, row))) for row, name in cases)
    print(f"\nThe right concept is among the candidates for {held:.0%}.")


if __name__ == "__main__":
    main()
