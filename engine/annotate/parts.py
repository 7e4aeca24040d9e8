"""Chooses the parts to name: a handful that teach something."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from engine.annotate.binding import agreements
from engine.annotate.finding import Finding, leaves_of, matched_part
from engine.annotate.index import Index
from engine.annotate.pattern import is_relation
from engine.annotate.query import Query
from engine.annotate.search import Search
from engine.annotate.unify import Match, Unifier
from engine.notation.meaning.term import Term
from engine.notation.write_text import write_text

MAX_PARTS = 7
# Plain notation, such as a square root, is named only while the reply has fewer labels than this.
_ROOM_FOR_BASICS = 2
_AGREEING = 0.72
_WRITTEN_FIRST = 2.5
_GENERAL_FIRST = 0.5


def find_parts(index: Index, search: Search) -> list[Finding]:
    """Every part that has a name, the most telling first."""
    found = []
    for matches in search.parts():
        if not _is_confirmed(matches[0]):
            continue
        concept, places = index.concepts[matches[0].pattern.concept], tuple(map(matched_part, matches))
        found.append(Finding(concept, places, matches[0].evidence, False, matches[0]))
    return sorted((part for part in found if part.leaves), key=_precedence)


def _precedence(part: Finding) -> tuple[bool, float]:
    """What was written as one piece goes before what was picked out of a product."""
    return part.concept.basic, -part.evidence - _WRITTEN_FIRST * part.places[
        0
    ].verbatim - _GENERAL_FIRST * part.concept.general


def _is_confirmed(match: Match) -> bool:
    """Where a part's letters carry its meaning, most must agree. Outside physics, a number will do."""
    shares = [
        _AGREEING * (not match.pattern.physical) if share is None else share
        for share in agreements(match.pattern, match.state.bindings)
    ]
    if match.pattern.general:
        return not _is_plain_function(match.target)
    return sum(shares) >= _AGREEING * len(shares)


def _is_plain_function(term: Term) -> bool:
    """`E(r)` and `P(x)` are any function of a variable, where `E[X]` and `P(A)` are notation."""
    return term.op == "call" and bool(re.fullmatch(r"[A-Za-z]\([a-z]\)", write_text(term.source)))


def choose_parts(
    found: list[Finding], search: Search, query: Query, wholes: list[Finding], asides: list[Finding]
) -> list[Finding]:
    whole = wholes[0] if wholes else None
    chosen = list(asides)
    for part in found:
        if not any(_is_said_by(part, named) for named in wholes + asides) and not any(
            _gives_way(part, earlier) for earlier in chosen
        ):
            _include(chosen, part)
    roles = list(_roles(whole, search, query)) if whole and not whole.difference else []
    named = [
        part for part in chosen if not part.concept.basic and all(part.name != role.name for role in roles)
    ]
    # Where roles already mark each of its places, as with Bayes' conditional probabilities, one is enough.
    marked = {role.leaves for role in roles}
    named = [
        replace(part, places=part.places[:1])
        if all(leaves_of([place]) in marked for place in part.places)
        else part
        for part in named
    ]
    specific = (named + roles)[:MAX_PARTS]
    basics = [part for part in chosen if part.concept.basic and part.places[0].verbatim]
    return [part for part in specific if part.leaves] + basics[
        : max(0, _ROOM_FOR_BASICS - len(specific) - len(wholes))
    ]


def _include(chosen: list[Finding], part: Finding) -> None:
    """A concept that is written twice, like the kinetic energy before and after, gets one label."""
    for place, earlier in enumerate(chosen):
        if earlier.concept is part.concept:
            if not earlier.leaves & part.leaves:
                chosen[place] = replace(earlier, places=earlier.places + part.places)
            return
    chosen.append(part)


def _is_said_by(part: Finding, whole: Finding) -> bool:
    """Whether the name of the whole leaves nothing for this part to add, or contradicts it."""
    if part.concept is whole.concept or part.leaves == whole.leaves:
        return True
    if not whole.match or not part.match or part.concept.basic:
        return False
    if (slips := leaves_of(slip.found for slip in whole.match.state.slips)) and slips <= part.leaves:
        return True
    # A known formula's side, or some factors of it, may by chance be another formula's side.
    sides = whole.places[0].args if is_relation(whole.places[0]) else whole.places
    is_side = any(part.match.target.key == side.key for side in sides)
    if is_side and part.match.target.spelling and whole.match.pattern.physical:
        return True  # the E(r) of a field is no expectation
    return (
        is_side
        and not part.match.pattern.on_sight
        and (bool(part.match.state.spare) or part.evidence < whole.evidence - 1)
    )


def _gives_way(part: Finding, stronger: Finding) -> bool:
    """Parts may nest. They may not cross, share a place, or take some of another's factors, as mg of mgh."""
    if part.concept is stronger.concept:
        return False
    mine = leaves_of(part.places[:1])
    for place in stronger.places:
        theirs = leaves_of([place])
        if mine < theirs and part.match:
            same_host = part.match.target.key == place.key or any(
                a in part.match.target.args for a in place.args
            )
            if same_host and not part.match.pattern.on_sight:
                return True
        elif mine & theirs and not theirs < mine:
            return True
    return False


def _roles(whole: Finding, search: Search, query: Query) -> Iterator[Finding]:
    if not whole.match:
        return
    named = set()
    for number, form in whole.match.pattern.roles:
        if number not in named and (place := _locate(form, whole.match, search, query)):
            named.add(number)
            yield Finding(whole.concept, (place,), whole.evidence, False, role=whole.concept.roles[number])


def _locate(form: Term, match: Match, search: Search, query: Query) -> Term | None:
    """Where the user wrote a role's form, given what the match found for each of its letters."""
    bindings = match.state.bindings
    if form.key in bindings:
        return bindings[form.key] if any(bindings[form.key].nodes()) else None
    if any(node.key in match.pattern.variables and node.key not in bindings for node in form.walk()):
        return None
    pattern = match.pattern._replace(
        term=form, variables={key: match.pattern.variables[key] for key in bindings}
    )
    terms = (*match.target.walk(), *(terms[0] for terms in query.subexpressions.values()))
    for term in terms:
        if term.args and (
            found := Unifier(pattern, search.budget, -math.inf).best(term, part=True, bindings=bindings)
        ):
            return matched_part(found)
    return None
