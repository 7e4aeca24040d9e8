"""How much of a set of formulas is read, and how fast: `python -m benchmarks.notation [--data FOLDER]`.

The folder holds `.jsonl` files whose rows have an `input` and its `format`. Without it, the catalogue's
forms are read as LaTeX, and as the MathML and the plain text that are written from them.
"""

import argparse
import json
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from engine.catalogue.loader import catalogue_files, load_concepts
from engine.errors import EngineError
from engine.notation.latex import read_latex
from engine.notation.layout import Row, Symbol, walk
from engine.notation.message import read_message
from engine.notation.write_latex import write_latex
from engine.notation.write_mathml import write_mathml
from engine.notation.write_text import write_text


def _sources(data: Path | None) -> dict[str, list[str]]:
    if data is None:
        forms = [form for concept in load_concepts(catalogue_files()) for form in concept.forms]
        rows = [read_latex(form) for form in forms]
        return {"latex": forms, "presentation": [*map(write_mathml, rows)], "text": [*map(write_text, rows)]}
    sources = defaultdict(list)
    for file in sorted(data.glob("*.jsonl")):
        for case in map(json.loads, file.read_bytes().splitlines()):
            sources[case["format"]].append(case["input"])
    return sources


def _reads_back(row: Row) -> bool:
    latex = write_latex(row)
    return write_latex(read_latex(latex)) == latex


def _report(notation: str, sources: list[str]) -> str:
    rows, seconds = [], []
    for source in sources:
        start = time.process_time()
        try:
            rows.append(read_message(source).formulas[0])
        except EngineError:
            continue
        seconds.append(time.process_time() - start)
    clear = sum(not any(isinstance(n, Symbol) and n.role == "opaque" for n in walk(row)) for row in rows)
    shares = " | ".join(f"{n / len(sources):.1%}" for n in (len(rows), clear, sum(map(_reads_back, rows))))
    return f"| {notation} | {len(sources):,} | {shares} | {1000 * median(seconds):.2f} ms |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    print("| Notation | Formulas | Read | Nothing opaque | LaTeX reads back | Median CPU time |")
    print("|---|---|---|---|---|---|")
    for notation, sources in _sources(parser.parse_args().data).items():
        print(_report(notation, sources))


if __name__ == "__main__":
    main()
