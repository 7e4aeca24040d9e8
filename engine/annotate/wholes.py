"""Decides what the whole formula is, or resembles."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import permutations

from engine.annotate.binding import agreements
from engine.annotate.differences import describe_slip, false_arithmetic, swapped_letters
from engine.annotate.evidence import AMPLE, ENOUGH, REARRANGED, USUAL
from engine.annotate.finding import Finding, leaves_of
from engine.annotate.index import Index
from engine.annotate.nature import nature_of
from engine.annotate.pattern import is_relation
from engine.annotate.search import MARGIN, MARGIN_OF_SLIPS, Search
from engine.annotate.unify import Match
from engine.catalogue.concept import Concept
from engine.notation.meaning.term import Term

MAX_WHOLES = 3

_HINT = 1.5
_LEAST_SHARE_WITH_A_SLIP = 0.5
_TIE = 0.5
_OWN_SHARE = 0.58
_UNMISTAKABLE = 10.5
_FOREIGN_LETTER = 1.0
_NO_HINTS = frozenset(
    {"about", "does", "equation", "explain", "formula", "from", "mean", "this", "what", "with"}
)


def name_wholes(search: Search, claims: Iterable[Term], words: str, *, slips: bool = True) -> list[Finding]:
    """Best first. Beside the best, only names with nearly as much evidence are shown."""
    hints = _stems(words)
    best: dict[str, Finding] = {}
    for match in search.wholes(claims, MARGIN + _HINT * bool(hints), slips=slips):
        concept = search.index.concepts[match.pattern.concept]
        finding = _finding(concept, match, match.evidence + _HINT * _is_hinted(concept, hints))
        if not _is_worth_showing(match, finding.evidence):
            continue
        if concept.name not in best or _rank(finding) > _rank(best[concept.name]):
            best[concept.name] = finding
    ranked = sorted(best.values(), key=_rank, reverse=True)
    if not ranked:
        return []
    return [ranked[0], *(finding for finding in ranked[1:] if _rivals(finding, ranked[0]))][:MAX_WHOLES]


def _rivals(finding: Finding, first: Finding) -> bool:
    """Whether a second name is as good as the first. Another link of a chain may have a name of its own."""
    if finding.concept.basic or not finding.match or not first.match:
        return False
    if bool(finding.difference) != bool(first.difference):
        return bool(finding.match.state.slips) and finding.concept.general and first.match.in_own_letters
    if not any(agreements(finding.match.pattern, finding.match.state.bindings)):
        return False
    if finding.places[0] is not first.places[0]:
        if not finding.places[0].has_letters or any(
            side.value is not None for side in finding.places[0].args
        ):
            return False  # working out the numbers is no second formula
        return finding.evidence >= first.evidence - MARGIN
    if finding.match.pattern.identity and any(
        (t.value or 0) < 0 for t in finding.match.state.bindings.values()
    ):
        return False  # (x + 1)² is no square of a difference
    if finding.match.pattern.kind == "cleared" != first.match.pattern.kind:
        return False
    return finding.evidence >= first.evidence - (MARGIN_OF_SLIPS if first.difference else _TIE)


def name_by_value(claims: Iterable[Term], parts: Iterable[Finding]) -> list[Finding]:
    """`Q′(x) = …` is named for its right side, whatever the user calls that."""
    for part in parts:
        for claim in claims:
            if claim.op != "=" or part.leaves != leaves_of(claim.args[1:]) or part.concept.basic:
                continue
            if claim.args[0].spelling or (part.concept.general and part.evidence >= AMPLE):
                return [replace(part, whole=True, places=(claim,))]
    return []


def name_by_nature(index: Index, claims: Sequence[Term], parts: Iterable[Finding]) -> list[Finding]:
    """`3(x − 2) = 5x` is a linear equation, though it has no listed form."""
    claim = claims[0]
    if (number := index.natures.get(nature_of(claim) or frozenset())) is None:
        return []
    calls = (node for reading in claims for node in reading.walk() if node.op == "call")
    if any(not call.args[-1].has_letters for call in calls if call.source and call.source[0] in claim.source):
        return []  # B(2) = 6 gives a function's value
    named = {part.leaves for part in parts if not part.concept.basic}
    for side, other in permutations(claim.args):
        if leaves_of([side]) in named and (not other.has_letters or other.op in ("letter", "call")):
            return []  # πr² = 50 is about a circle
    return [Finding(index.concepts[number], (claim,), ENOUGH, True)]


def _is_worth_showing(match: Match, evidence: float) -> bool:
    """Short of enough evidence, only where every letter is a usual one."""
    if match.pattern.mistake:
        return evidence > ENOUGH
    if match.state.slips and evidence < _LEAST_SHARE_WITH_A_SLIP * match.pattern.ideal:
        return False
    if match.state.slips and not is_relation(match.target) and len(leaves_of([match.target])) < 3:
        return False  # a − b is one slip from too much
    shares = agreements(match.pattern, match.state.bindings)
    if match.state.slips and match.pattern.physical and shares.count(0) > (evidence >= AMPLE):
        return False  # a slip and foreign letters too make it another formula
    if evidence >= ENOUGH + bool(match.state.slips):
        return True
    letters = [share for share in shares if share is not None]
    if any(term.value is not None for term in match.state.bindings.values()):
        subject_named = any(
            v.use == "subject" and v.worth >= 2 and match.state.bindings[key].spelling
            for key, v in match.pattern.variables.items()
            if key in match.state.bindings
        )
        if match.state.slips or not subject_named or match.pattern.structure < 2:
            return False
    return all(share > USUAL for share in letters)


def _rank(finding: Finding) -> tuple[bool, float, int]:
    """A concept in whose own form the formula is written goes before one that it can be rearranged to."""
    match, doubt = finding.match, 0.0
    is_as_listed = match and (match.pattern.mistake or not finding.difference)
    if match and match.to_the_letter and match.pattern.kind != "cleared" and is_as_listed:
        doubt = -ENOUGH
    elif match and match.pattern.kind == "cleared":
        doubt = REARRANGED
    elif match and match.state.slips and is_relation(match.target):
        # The left side is what a student starts from, so the slip is likelier on the right.
        doubt = MARGIN_OF_SLIPS * (
            leaves_of([match.state.slips[0].found]) <= leaves_of(match.target.args[:1])
        )
    if match and match.pattern.physical:
        doubt += _FOREIGN_LETTER * agreements(match.pattern, match.state.bindings).count(0)
    # Each field lists its best-known formulas first.
    return (
        not finding.concept.basic,
        round(finding.evidence - doubt, 2),
        -match.pattern.concept if match else 0,
    )


def _finding(concept: Concept, match: Match, evidence: float) -> Finding:
    finding = Finding(concept, (match.target,), evidence, True, match)
    if match.state.slips:
        return replace(finding, difference=describe_slip(match))
    if difference := match.pattern.mistake or swapped_letters(match) or false_arithmetic(match.target):
        return replace(finding, difference=difference)
    if (evidence < ENOUGH or _is_mostly_foreign(match)) and not concept.basic:
        return replace(finding, difference="has this shape, but so have other formulas")
    return finding


def _is_mostly_foreign(match: Match) -> bool:
    """In mostly other letters a law of physics is some other law, unless its structure is very rare.

    So is the right side alone of any formula whose letters matter.
    """
    pattern = match.pattern
    if not pattern.physical and (pattern.general or pattern.on_sight or is_relation(pattern.term)):
        return False
    shares = [0.5 if share is None else share for share in agreements(match.pattern, match.state.bindings)]
    return sum(shares) < _OWN_SHARE * len(shares) and match.evidence < _UNMISTAKABLE


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{4,}", text.casefold()) if word not in _NO_HINTS}


def _is_hinted(concept: Concept, hints: set[str]) -> bool:
    return bool(hints and hints & _stems(" ".join((concept.field, concept.name, *concept.aliases))))
