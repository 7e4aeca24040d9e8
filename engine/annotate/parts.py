"""Chooses the parts to name: a handful that teach something."""

from collections.abc import Sequence
from dataclasses import replace

from engine.annotate.binding import agreements
from engine.annotate.confirmation import is_confirmed
from engine.annotate.finding import Finding, leaves_of, matched_part
from engine.annotate.pattern import is_relation
from engine.annotate.roles import find_roles
from engine.annotate.search import Search
from engine.annotate.state import Slip

MAX_PARTS = 7
# Plain notation, such as a square root, is named only while the reply has fewer labels than this.
_ROOM_FOR_BASICS = 2
_WRITTEN_FIRST = 2.5
_GENERAL_FIRST = 0.5


def find_parts(search: Search) -> list[Finding]:
    """Every part that has a name, the most telling first."""
    found = []
    for matches in search.parts():
        if not is_confirmed(matches[0]):
            continue
        concept, places = search.index.concepts[matches[0].pattern.concept], tuple(map(matched_part, matches))
        found.append(Finding(concept, places, matches[0].evidence, False, matches[0]))
    return sorted((part for part in found if part.leaves), key=_precedence)


def _precedence(part: Finding) -> tuple[bool, float]:
    """What was written as one piece goes before what was picked out of a product."""
    head_start = _WRITTEN_FIRST * part.places[0].verbatim + _GENERAL_FIRST * part.concept.general
    return part.concept.basic, -part.evidence - head_start


def choose_parts(
    found: list[Finding], search: Search, wholes: list[Finding], asides: list[Finding]
) -> list[Finding]:
    chosen = list(asides)
    for part in found:
        redundant = any(_is_said_by(part, named) for named in wholes + asides)
        if not redundant and not any(_gives_way(part, earlier) for earlier in chosen):
            _include(chosen, part)
    roles = [role for whole in wholes[:1] for role in find_roles(whole, search)]
    # Within a mere part, only roles that are concepts too: the standard error in a margin of error.
    for role in (role for part in chosen for role in find_roles(part, search)):
        if role.name.casefold() in search.index.numbers and all(role.name != other.name for other in roles):
            roles.append(role)
    named = [
        _beside(roles, part) for part in chosen if not part.concept.basic and not _is_outshone(part, roles)
    ]
    roles = [role for role in roles if not any(_repeats(role, part) for part in named)]
    specific = (named + roles)[:MAX_PARTS]
    basics = [part for part in chosen if part.concept.basic and part.places[0].verbatim]
    return specific + basics[: max(0, _ROOM_FOR_BASICS - len(specific) - len(wholes))]


def _repeats(role: Finding, part: Finding) -> bool:
    shorter, longer = sorted((role.name.casefold(), part.name.casefold()), key=len)
    return shorter == longer or (shorter in longer and role.leaves == part.leaves)


def _is_outshone(part: Finding, roles: list[Finding]) -> bool:
    """A shape that is known in none of its own letters gives way to the role of the same place."""
    if (
        not part.match
        or part.match.pattern.notation
        or any(agreements(part.match.pattern, part.match.state.bindings))
    ):
        return False
    return any(role.leaves == part.leaves and not _repeats(role, part) for role in roles)


def _beside(roles: list[Finding], part: Finding) -> Finding:
    """Where roles mark each of its places, as with Bayes' conditional probabilities, one is enough."""
    marked = {role.leaves for role in roles}
    return (
        replace(part, places=part.places[:1]) if all(leaves_of([p]) in marked for p in part.places) else part
    )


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
    if _is_spoiled(part, whole.match.state.slips):
        return True
    sides = whole.places[0].args if is_relation(whole.places[0]) else whole.places
    is_side = any(part.match.target.key == side.key for side in sides)
    if is_side and whole.match.pattern.mistake:
        return True
    if is_side and part.match.target.spelling and whole.match.pattern.physical:
        return True  # the E(r) of a field is no expectation
    if part.match.pattern.physical and whole.match.pattern.general and not whole.match.pattern.physical:
        return True  # the A·B of vector algebra is no magnetic flux
    if part.match.pattern.on_sight:
        return False
    # Within a known formula, another's right side may turn up by chance: with numbers, or as some factors.
    has_numbers = None in agreements(part.match.pattern, part.match.state.bindings)
    if (has_numbers and not part.match.pattern.general) or (is_side and part.match.state.spare):
        return True
    is_balance = len(sides) == 2 and not any(side.spelling or side.value is not None for side in sides)
    return is_side and not is_balance and part.evidence < whole.evidence - 1


def _is_spoiled(part: Finding, slips: Sequence[Slip]) -> bool:
    """Whether a part holds the slip, or is a piece of what was turned upside down, as √(g/L) is."""
    wrong = leaves_of(slip.found for slip in slips)
    inverted = any(slip.change[0].startswith("^") for slip in slips)
    return bool(wrong) and (wrong <= part.leaves or (inverted and part.leaves <= wrong))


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
            # πr² is a part of ⅓πr²h, but not of 4πr², which adds only a number.
            adds_letters = any(getattr(leaf, "role", "") != "number" for leaf in theirs - mine)
            if same_host and not (part.match.pattern.on_sight and adds_letters):
                return True
        elif mine & theirs and not theirs < mine:
            return True
    return False
