"""The last resort for a field equation, which papers write in more variants than a catalogue can list."""

import math
from collections.abc import Iterable

from engine.annotate.evidence import agreement
from engine.annotate.features import features
from engine.annotate.finding import Finding
from engine.annotate.index import Index
from engine.annotate.pattern import Pattern, is_relation
from engine.annotate.search import Search
from engine.notation.meaning.term import Term
from engine.notation.meaning.vocabulary import TENSOR_INDICES

_LEAST_LIKENESS = 0.55
_LEAST_SHARED_LETTERS = 3
_CALCULUS = {
    "derivative",
    "grad",
    "div",
    "curl",
    "laplacian",
    "d'Alembertian",
    "integral",
    "loop integral",
    "commutator",
}
_DIFFERENCE = "has most of these letters and signs, but is put together differently"


def name_lookalike(index: Index, search: Search, claims: Iterable[Term]) -> list[Finding]:
    """The law that a formula resembles in its letters and operators, though no form of it fits."""
    findings = [
        Finding(index.concepts[pattern.concept], (claim,), likeness, True, difference=_DIFFERENCE)
        for claim in claims
        if is_relation(claim) and any(map(_is_of_a_field, claim.walk()))
        for pattern in search.nearest(claim)
        if (likeness := _likeness(index, pattern, claim)) >= _LEAST_LIKENESS
    ]
    return sorted(findings, key=lambda finding: -finding.evidence)[:1]


def _is_of_a_field(term: Term) -> bool:
    """Calculus or a tensor. In plain algebra, a few shared letters are too often chance."""
    indices = term.spelling.sub if term.spelling else ""
    return term.op in _CALCULUS or (len(indices) > 1 and set(indices[:2]) <= TENSOR_INDICES)


def _likeness(index: Index, pattern: Pattern, claim: Term) -> float:
    """The mean of the share of letters in common and the cosine of all features."""
    if not pattern.physical or not any(map(_is_of_a_field, pattern.term.walk())):
        return 0
    written = {node.spelling for node in claim.walk() if node.op == "letter" and node.spelling}
    variables = pattern.variables.values()
    fitting = {
        (variable, spelling)
        for variable in variables
        for spelling in written
        if agreement(variable.spellings, variable.meaning, spelling) > 0.7
    }
    shared = min((len(set(side)) for side in zip(*fitting, strict=True)), default=0)
    if shared < _LEAST_SHARED_LETTERS:
        return 0
    letters = shared / math.sqrt(len(written) * len(variables))
    return (letters + index.space.cosine(features(claim), features(pattern.term))) / 2
