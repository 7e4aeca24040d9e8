"""The last resort for a field equation, which papers write in more variants than a catalogue can list."""

import math
from collections.abc import Iterable
from itertools import permutations, product

from engine.annotate.differences import describe_slip
from engine.annotate.evidence import AMPLE, USUAL, agreement, structure_weight
from engine.annotate.features import ALIKE, features
from engine.annotate.finding import Finding
from engine.annotate.index import Index
from engine.annotate.pattern import Pattern, is_relation
from engine.annotate.search import Search
from engine.annotate.state import Budget, Slip
from engine.annotate.unify import Match, Unifier
from engine.notation.meaning.term import Term
from engine.notation.meaning.vocabulary import TENSOR_INDICES

_LEAST_LIKENESS = 0.55
_LEAST_SHARED_LETTERS = 3
# A side that is a law's own counts for a shared letter, and adds this much likeness.
_SHARED_SIDE = 0.25
_TELLING_SIDE = 5.0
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


def name_lookalike(search: Search, claims: Iterable[Term]) -> list[Finding]:
    """The law that a formula resembles in one side, or in its letters and operators, though no form fits."""
    findings = []
    for claim in filter(is_relation, claims):
        for pattern in (pattern for pattern in search.nearest(claim) if not pattern.mistake):
            one_side = _match_one_side(pattern, claim, search.budget)
            if not one_side and not all(any(map(_is_of_a_field, t.walk())) for t in (claim, pattern.term)):
                continue
            likeness = _likeness(search.index, pattern, claim, bool(one_side))
            if likeness >= _LEAST_LIKENESS:
                difference = describe_slip(one_side) if one_side else _DIFFERENCE
                concept = search.index.concepts[pattern.concept]
                findings.append(Finding(concept, (claim,), likeness, True, one_side, difference=difference))
    return sorted(findings, key=lambda finding: -finding.evidence)[:1]


def _match_one_side(pattern: Pattern, claim: Term, budget: Budget) -> Match | None:
    """A match of one side to the letter, with all of the other side as its slip."""
    if not pattern.physical or ALIKE.get(pattern.term.op, pattern.term.op) != ALIKE.get(claim.op, claim.op):
        return None
    for (side, rest), (written, other) in product(permutations(pattern.term.args), permutations(claim.args)):
        keys = {node.key for node in side.walk()}
        variables = {key: variable for key, variable in pattern.variables.items() if key in keys}
        ideal = structure_weight(side) + sum(variable.worth for variable in variables.values())
        if side.op != written.op or ideal < _TELLING_SIDE or other.value is not None:
            continue
        # A bare product or rate, such as mv²/r or dA/dt, is the side of too many equations.
        is_rare = claim.op != "=" or any(map(_is_of_a_field, side.walk()))
        if not is_rare or (side.op == "derivative" and ideal < AMPLE):
            continue
        if rest.op == "letter":
            continue  # the right side of a definition is named as a part
        alone = pattern._replace(term=side, variables=variables, ideal=ideal)
        if found := Unifier(alone, budget, ideal - 0.7).best(written):
            state = found.state._replace(slips=(Slip(("side", "side"), rest, other),))
            return Match(pattern, claim, state, found.evidence)
    return None


def _is_of_a_field(term: Term) -> bool:
    """Calculus or a tensor. In plain algebra, a few shared letters are too often chance."""
    indices = term.spelling.sub if term.spelling else ""
    return term.op in _CALCULUS or (len(indices) > 1 and set(indices[:2]) <= TENSOR_INDICES)


def _likeness(index: Index, pattern: Pattern, claim: Term, shares_a_side: bool) -> float:
    """The mean of the share of letters in common and the cosine of all features."""
    if not pattern.physical:
        return 0
    written = {node.spelling for node in claim.walk() if node.op == "letter" and node.spelling}
    variables = pattern.variables.values()
    fitting = {
        (variable, spelling)
        for variable in variables
        for spelling in written
        if agreement(variable.spellings, variable.meaning, spelling) > USUAL
    }
    shared = min((len(set(side)) for side in zip(*fitting, strict=True)), default=0)
    if shared + shares_a_side < _LEAST_SHARED_LETTERS:
        return 0
    letters = shared / math.sqrt(len(written) * len(variables))
    return (
        letters + index.space.cosine(features(claim), features(pattern.term))
    ) / 2 + _SHARED_SIDE * shares_a_side
