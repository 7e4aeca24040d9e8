"""What to look for in a formula: its claims and its subexpressions, in every reading of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from engine.annotate.pattern import is_relation
from engine.notation.layout import Row
from engine.notation.meaning.parser import Reading
from engine.notation.meaning.statements import Meaning, read_meaning
from engine.notation.meaning.term import Term

MAX_CLAIMS = 24
MAX_SUBEXPRESSIONS = 80


@dataclass
class Query:
    """`claims` are what the whole formula says, and `asides` the statements beside the main one.

    `subexpressions` holds, by key, each place where one is written.
    """

    claims: dict[str, Term] = field(default_factory=dict)
    asides: dict[str, Term] = field(default_factory=dict)
    subexpressions: dict[str, list[Term]] = field(default_factory=dict)


def read_query(formula: Row, words: frozenset[str]) -> Query:
    query = Query()
    for meaning in _readings(formula, words):
        longest = max(meaning.statements, key=lambda statement: len(statement.row), default=None)
        known = set(query.subexpressions)
        for place, statement in enumerate(meaning.statements):
            claims = query.claims if place == 0 or statement is longest else query.asides
            for claim in statement.claims:
                if len(query.claims) + len(query.asides) < MAX_CLAIMS:
                    claims.setdefault(claim.key, claim)
        members = (member for statement in meaning.statements for member in statement.members)
        for term in (*(node for member in members for node in member.walk()), *meaning.groups):
            has_room = term.key in query.subexpressions or len(query.subexpressions) < MAX_SUBEXPRESSIONS
            if term.key not in known and has_room and _could_have_a_name(term):
                query.subexpressions.setdefault(term.key, []).append(term)
    return query


def _readings(formula: Row, words: frozenset[str]) -> Iterator[Meaning]:
    usual = read_meaning(formula, Reading(words=words))
    yield usual
    for doubt in sorted(usual.doubts):
        yield read_meaning(formula, Reading(frozenset({doubt}), words))


def _could_have_a_name(term: Term) -> bool:
    if not term.args or is_relation(term) or not any(term.nodes()):
        return False
    return term.value is None or len(term.args) > 2 or any(argument.args for argument in term.args)
