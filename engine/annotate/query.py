"""What to look for in a formula: its claims and its subexpressions, in every reading of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.annotate.pattern import is_relation
from engine.notation.layout import Row
from engine.notation.meaning.parser import Reading
from engine.notation.meaning.statements import Meaning, read_meaning
from engine.notation.meaning.term import Term

MAX_CLAIMS = 16
MAX_SUBEXPRESSIONS = 60


@dataclass(frozen=True)
class Query:
    """`statements` holds the claims of each statement, the main ones first: the first, then the longest.

    `subexpressions` holds, by key, each place where one is written.
    """

    statements: list[list[Term]]
    subexpressions: dict[str, list[Term]]


def read_query(formula: Row, words: frozenset[str]) -> Query:
    readings = list(_readings(formula, words))
    return Query(_statements(readings), _subexpressions(readings))


def _statements(readings: list[Meaning]) -> list[list[Term]]:
    versions = list(zip(*(meaning.statements for meaning in readings), strict=True))
    versions[1:] = sorted(versions[1:], key=lambda readings: -len(readings[0].row))
    statements, room = [], MAX_CLAIMS
    for statement in versions:
        claims = list({claim.key: claim for version in statement for claim in version.claims}.values())[:room]
        room -= len(claims)
        statements += [claims] if claims else []
    return statements


def _subexpressions(readings: list[Meaning]) -> dict[str, list[Term]]:
    found: dict[str, list[Term]] = {}
    for meaning in readings:
        known = set(found)
        members = (member for statement in meaning.statements for member in statement.members)
        for term in (*(node for member in members for node in member.walk()), *meaning.groups):
            has_room = term.key in found or len(found) < MAX_SUBEXPRESSIONS
            if term.key not in known and has_room and _could_have_a_name(term):
                found.setdefault(term.key, []).append(term)
    return found


def _readings(formula: Row, words: frozenset[str]) -> Iterator[Meaning]:
    usual = read_meaning(formula, Reading(words=words))
    yield usual
    for doubt in sorted(usual.doubts):
        yield read_meaning(formula, Reading(frozenset({doubt}), words))


def _could_have_a_name(term: Term) -> bool:
    if not term.args or is_relation(term) or not any(term.nodes()):
        return False
    return term.value is None or len(term.args) > 2 or any(argument.args for argument in term.args)
