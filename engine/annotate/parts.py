"""Chooses the parts to name: a handful that teach something."""

import math
from collections.abc import Iterator
from dataclasses import replace

from engine.annotate.finding import Finding, leaves_of, matched_part
from engine.annotate.index import Index
from engine.annotate.query import Query
from engine.annotate.search import Search
from engine.annotate.unify import Match, Unifier
from engine.notation.meaning.term import Term

MAX_PARTS = 7
# Plain notation, such as a square root, is named only while the reply has fewer labels than this.
_ROOM_FOR_BASICS = 4


def find_parts(index: Index, search: Search) -> list[Finding]:
    """Every part that has a name, the most telling first."""
    found = []
    for matches in search.parts():
        concept, places = index.concepts[matches[0].pattern.concept], tuple(map(matched_part, matches))
        found.append(Finding(concept, places, matches[0].evidence, False, matches[0]))
    return sorted(
        (part for part in found if part.leaves), key=lambda part: (part.concept.basic, -part.evidence)
    )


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
    specific = (named + roles)[:MAX_PARTS]
    basics = [part for part in chosen if part.concept.basic]
    return specific + basics[: max(0, _ROOM_FOR_BASICS - len(specific) - len(wholes))]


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
    claim = whole.places[0]
    if part.concept is whole.concept or part.leaves == whole.leaves:
        return True
    if not whole.match:
        return False
    if any(part.leaves == leaves_of([side]) for side in claim.args) and any(
        side.spelling for side in claim.args
    ):
        return not part.concept.basic and part.evidence < whole.evidence - 3 or bool(whole.difference)
    slips = leaves_of(slip.found for slip in whole.match.state.slips)
    return bool(slips) and slips <= part.leaves and not part.concept.basic


def _gives_way(part: Finding, stronger: Finding) -> bool:
    mine, theirs = leaves_of(part.places[:1]), stronger.leaves
    if not mine & theirs or part.concept is stronger.concept:
        return False
    same_host = part.match and stronger.match and part.match.target.key == stronger.match.target.key
    if mine < theirs:
        return bool(same_host)  # the mg inside mgh
    return mine == theirs or not theirs < mine or any(mine == leaves_of([place]) for place in stronger.places)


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
