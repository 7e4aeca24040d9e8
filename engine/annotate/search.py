"""Finds the matches for a query: LSI proposes candidates, and unification checks them."""

from collections.abc import Iterable, Iterator

from engine.annotate.binding import agreements, stems_of
from engine.annotate.cleared import cleared
from engine.annotate.evidence import (
    AMPLE,
    CALCULATED,
    ENOUGH,
    ENOUGH_FOR_A_PART,
    SLIP,
    SLIP_TO_THE_LETTER,
    SUGGESTIVE,
    TO_THE_LETTER,
    USUAL,
    USUAL_ALTERNATIVES,
    WORKED,
)
from engine.annotate.features import features, structure_features
from engine.annotate.index import Index
from engine.annotate.pattern import Kind, Pattern, kind_of
from engine.annotate.query import Query
from engine.annotate.shelf import Net
from engine.annotate.state import Budget
from engine.annotate.unify import Match, Unifier
from engine.notation.meaning.term import Term

MAX_STEPS = 20_000
# Matches this far below the best are not worth finding.
MARGIN = 2.0
MARGIN_OF_SLIPS = 1.5

_WHOLE_CANDIDATES = 24
_REARRANGED_CANDIDATES = 8
_SLIP_CANDIDATES = 10
_LOOKALIKE_CANDIDATES = 14
_PART_CANDIDATES = 6
_WORKED_CANDIDATES = 10
# Hardly any real formula is further than this from a pattern that it matches.
_EXACT = Net(cosine=0.15)
_SLIPS = Net(cosine=0.3, slips=True)
_WORKED = Net(cosine=0.15, worked=True)
_SAME_STRUCTURE = Net(cosine=0.5, worked=True, by_structure=True)
_CLAIMS_WITH_SLIPS = 2


class Search:
    def __init__(self, index: Index, query: Query) -> None:
        self.index, self.query = index, query
        self.budget = Budget(MAX_STEPS)
        claims = {claim.key: claim for statement in query.statements for claim in statement}
        self._cleared = {
            key: normal for key, claim in claims.items() if claim.op == "=" and (normal := cleared(claim))
        }
        terms = [
            *claims.values(),
            *self._cleared.values(),
            *(terms[0] for terms in query.subexpressions.values()),
        ]
        vectors = index.space.project([features(term) for term in terms])
        self._vectors = {term.key: vector for term, vector in zip(terms, vectors, strict=True)}

    def whole_candidates(self, claim: Term, floor: float = SUGGESTIVE) -> Iterator[tuple[Pattern, Term]]:
        """Each with the term to check it against: the claim, or the claim with its denominators cleared."""
        for pattern in self._candidates(kind_of(claim), claim, _WHOLE_CANDIDATES, floor - TO_THE_LETTER):
            yield pattern, claim
        if normal := self._cleared.get(claim.key):
            for pattern in self._candidates("cleared", normal, _REARRANGED_CANDIDATES, max(floor, ENOUGH)):
                yield pattern, normal

    def wholes(self, claims: Iterable[Term], margin: float, *, slips: bool) -> list[Match]:
        """The exact matches, and those with a slip that could still be better."""
        matches: list[Match] = []
        claims = list(claims)
        floor = SUGGESTIVE
        for claim in claims:
            for pattern, term in self.whole_candidates(claim, floor):
                match = self._check_whole(pattern, term, floor)
                if match and (
                    match.evidence >= floor or (match.to_the_letter and match.evidence >= SUGGESTIVE)
                ):
                    matches.append(match._replace(target=claim))
                    floor = max(floor, match.evidence - margin)
        exact = [match for match in matches if match.to_the_letter and match.evidence >= ENOUGH]
        if not slips or any(m.pattern.general or m.pattern.physical or m.pattern.mistake for m in exact):
            return matches
        if any(
            match.pattern.general and match.evidence >= AMPLE and _only_renames(match) for match in matches
        ):
            return matches  # it is right in other letters, though it is one slip from another formula
        if any(_is_little_known(match) for match in matches):
            # a² − b² = c² is a formula of its own, but more often a slip in a better-known one
            return matches + [
                m for m in self._with_slips(claims, ENOUGH) if m.pattern.general and m.is_literal
            ]
        return matches + self._with_slips(claims, max([SUGGESTIVE, *(match.evidence for match in matches)]))

    def _check_whole(self, pattern: Pattern, term: Term, floor: float) -> Match | None:
        """Also looks below the floor for the kinds of match that earn a bonus."""
        if pattern.identity and not term.has_letters and any(side.op == "number" for side in term.args):
            return None  # one number is no side of an identity
        simple = pattern.general and pattern.kind == "relation" and pattern.structure < ENOUGH
        slack = WORKED if simple else CALCULATED if len(stems_of(term)) <= 2 else 0
        match = self._check(pattern, term, min(floor - slack, pattern.ideal - USUAL_ALTERNATIVES))
        if not match or pattern.kind == "cleared":
            return match
        return match._replace(evidence=match.evidence + _bonus(match, simple=simple))

    def _with_slips(self, claims: list[Term], floor: float) -> list[Match]:
        matches = []
        for claim in (claim for claim in claims[:_CLAIMS_WITH_SLIPS] if claim.has_letters):
            shelf, least = self.index.shelves[kind_of(claim)], floor + SLIP - SLIP_TO_THE_LETTER
            for pattern in shelf.candidates(claim, self._vectors[claim.key], _SLIP_CANDIDATES, least, _SLIPS):
                match = Unifier(pattern, self.budget, floor - SLIP_TO_THE_LETTER, slips=True).best(claim)
                is_plain_notation = pattern.on_sight and self.index.concepts[pattern.concept].basic
                if match and match.state.slips and not is_plain_notation:
                    match = match._replace(evidence=match.evidence + SLIP_TO_THE_LETTER * match.is_literal)
                    matches += [match] if match.evidence >= floor else []
                    floor = max(floor, match.evidence - MARGIN_OF_SLIPS)
        return matches

    def nearest(self, claim: Term) -> list[Pattern]:
        """The patterns that LSI alone proposes, unchecked."""
        return self.index.shelves[kind_of(claim)].nearest(self._vectors[claim.key], _LOOKALIKE_CANDIDATES)

    def parts(self) -> Iterator[list[Match]]:
        """Each part's matches, one for each place where it is written."""
        for first, *others in self.query.subexpressions.values():
            count = _PART_CANDIDATES + 2 * min(len(first.args) - 1, 5)  # a long product has room for more
            for pattern in self._candidates(kind_of(first), first, count, ENOUGH_FOR_A_PART):
                if match := self._check(pattern, first, ENOUGH_FOR_A_PART, part=True):
                    again = (self._check(pattern, other, ENOUGH_FOR_A_PART, part=True) for other in others)
                    yield [match, *filter(None, again)]

    def _candidates(self, kind: Kind, term: Term, count: int, floor: float) -> list[Pattern]:
        shelf = self.index.shelves[kind]
        is_worked = kind != "cleared" and _is_worked(term)
        net = _WORKED if is_worked else _EXACT
        found = shelf.notations(term) + shelf.candidates(term, self._vectors[term.key], count, floor, net)
        if is_worked:
            (structure,) = self.index.structure_space.project([structure_features(term)])
            alike = shelf.candidates(term, structure, min(count, _WORKED_CANDIDATES), floor, _SAME_STRUCTURE)
            found += [pattern for pattern in alike if not any(pattern is other for other in found)]
        return found

    def _check(self, pattern: Pattern, term: Term, floor: float, *, part: bool = False) -> Match | None:
        return Unifier(pattern, self.budget, floor).best(term, part=part) if pattern.ideal >= floor else None


def _is_little_known(match: Match) -> bool:
    pattern = match.pattern
    return match.in_own_letters and match.evidence >= ENOUGH and not (pattern.general or pattern.physical)


def _only_renames(match: Match) -> bool:
    return all(term.spelling for term in match.state.bindings.values())


def _is_worked(term: Term) -> bool:
    """Whether numbers stand for most letters, which LSI then cannot count."""
    leaves = [node for node in term.walk() if node.source and not node.args]
    letters = {leaf.key for leaf in leaves if leaf.op == "letter"}
    return sum(leaf.op == "number" for leaf in leaves) >= max(1, len(letters))


def _bonus(match: Match, *, simple: bool) -> float:
    """For a whole in the form's usual letters: all of them, or all that numbers have not replaced."""
    if match.to_the_letter:
        return TO_THE_LETTER
    letters = {key: term for key, term in match.state.bindings.items() if term.value is None}
    if not letters or not all(share and share > USUAL for share in agreements(match.pattern, letters)):
        return 0
    variables = match.pattern.variables
    others = [
        (variables[key], term.spelling) for key, term in letters.items() if variables[key].use != "subject"
    ]
    if not others:
        return CALCULATED
    is_worked = len(letters) < len(match.state.bindings)
    # In f(k) = 4k − 1, the k is no slope, though some books call it that.
    own = all(
        written and written.stem.lower() == usual.spellings[0].stem.lower() for usual, written in others
    )
    return WORKED * (simple and is_worked and own)
