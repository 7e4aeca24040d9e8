"""One ranking without duplicates from the candidates of all sources, and its pictures."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from engine.notation.latex import read_latex
from engine.render.formula import draw_formula
from engine.search.source import Candidate
from engine.values import FoundFormula, Theme

MOST_RESULTS = 10


def merge(candidates: Iterable[Candidate], theme: Theme | None) -> tuple[FoundFormula, ...]:
    groups: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        groups[candidate.fingerprint].append(candidate)
    return tuple(
        replace(
            best.found, png=draw_formula(read_latex(best.found.latex or ""), [], theme) if theme else None
        )
        for best, *_ in list(groups.values())[:MOST_RESULTS]
    )
