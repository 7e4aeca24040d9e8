"""Formulas whose names are known, for the annotator's benchmarks."""

import json
import random
import re
from pathlib import Path
from typing import NamedTuple

from engine.annotate.index import load_index


class Named(NamedTuple):
    """A fair name for `source` matches `name`, if it has one."""

    source: str
    name: re.Pattern[str] | None


def named_formulas(data: Path | None) -> list[Named]:
    """The rows of a `.jsonl` file: `{"input": …, "whole": {"match": REGEX} | null}`.

    Without a file, a sample of the catalogue's forms with their sides swapped. Those are far easier than
    real formulas, and only show that the benchmark runs.
    """
    if data:
        rows = map(json.loads, data.read_bytes().splitlines())
        return [
            Named(row["input"], re.compile(whole["match"], re.I) if (whole := row.get("whole")) else None)
            for row in rows
        ]
    equations = [
        Named(f"${right} = {left}$", re.compile(re.escape(concept.name)))
        for concept in load_index().concepts
        for left, equals, right in (form.partition(" = ") for form in concept.forms)
        if equals and left.count("(") == left.count(")") and "\\begin" not in left
    ]
    return random.Random(0).sample(equations, 300)
