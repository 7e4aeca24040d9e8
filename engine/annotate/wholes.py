"""Decides what the whole formula is, or resembles."""

import re
from collections.abc import Iterable
from dataclasses import replace

from engine.annotate.differences import describe_slip, false_arithmetic, swapped_letters
from engine.annotate.evidence import ENOUGH
from engine.annotate.finding import Finding, leaves_of
from engine.annotate.index import Index
from engine.annotate.pattern import is_relation
from engine.annotate.search import MARGIN, Search
from engine.annotate.unify import Match
from engine.catalogue.concept import Concept
from engine.notation.meaning.term import Term

MAX_WHOLES = 3

_HINT = 1.5
_TIE = 0.5
_LOOKALIKE = 0.55
_NO_HINTS = frozenset(
    "what this that from with does mean formula equation explain notes about which please".split()
)  # noqa: SIM905


def name_wholes(index: Index, search: Search, claims: Iterable[Term], words: str) -> list[Finding]:
    """Best first. Beside the best, only names with nearly as much evidence are shown."""
    hints = _stems(words)
    best: dict[str, Finding] = {}
    for match in search.wholes(claims, MARGIN + _HINT * bool(hints)):
        concept = index.concepts[match.pattern.concept]
        finding = _finding(concept, match, match.evidence + _HINT * _is_hinted(concept, hints))
        if concept.name not in best or _rank(finding) > _rank(best[concept.name]):
            best[concept.name] = finding
    ranked = sorted(best.values(), key=_rank, reverse=True)
    if not ranked:
        return []
    first = ranked[0]
    rivals = [
        finding
        for finding in ranked[1:]
        if not finding.concept.basic
        and finding.evidence
        >= first.evidence
        - (MARGIN if finding.places[0] is not first.places[0] else _TIE + bool(first.difference))
        and bool(finding.difference) == bool(first.difference)
    ]
    return [first, *rivals][:MAX_WHOLES]


def name_by_value(claims: Iterable[Term], parts: Iterable[Finding]) -> list[Finding]:
    """`Q′(x) = …` is named for its right side, whatever the user calls that."""
    for part in parts:
        for claim in claims:
            if claim.op == "=" and claim.args[0].spelling and part.leaves == leaves_of(claim.args[1:]):
                return [] if part.concept.basic else [replace(part, whole=True, places=(claim,))]
    return []


def name_lookalike(index: Index, search: Search) -> list[Finding]:
    """A formula that no form fits may still share most of its rare letters and operators with one."""
    likeness, pattern, claim = max(search.lookalikes(), key=lambda found: found[0], default=(0, None, None))
    if not pattern or not claim or likeness < _LOOKALIKE or pattern.ideal < 1.5 * ENOUGH:
        return []
    difference = "has most of these letters and signs, but is put together differently"
    return [Finding(index.concepts[pattern.concept], (claim,), likeness, True, difference=difference)]


def _rank(finding: Finding) -> tuple[bool, float]:
    """A concept in whose own form the formula is written goes before one that it can be rearranged to."""
    match, doubt = finding.match, 0.0
    if match and match.pattern.kind == "cleared":
        doubt = 1.0
    elif match and match.state.slips and is_relation(match.target):
        # The left side is what a student starts from, so the slip is likelier on the right.
        doubt = 1.5 * (leaves_of([match.state.slips[0].found]) <= leaves_of(match.target.args[:1]))
    return not finding.concept.basic, finding.evidence - doubt


def _finding(concept: Concept, match: Match, evidence: float) -> Finding:
    finding = Finding(concept, (match.target,), evidence, True, match)
    if match.state.slips:
        return replace(finding, difference=describe_slip(match))
    if difference := swapped_letters(match) or false_arithmetic(match.target):
        return replace(finding, difference=difference)
    if evidence < ENOUGH and not concept.basic:
        return replace(finding, difference="has this shape, but the letters here do not confirm it")
    return finding


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{4,}", text.casefold()) if word not in _NO_HINTS}


def _is_hinted(concept: Concept, hints: set[str]) -> bool:
    return bool(hints and hints & _stems(" ".join((concept.field, concept.name, *concept.aliases))))
