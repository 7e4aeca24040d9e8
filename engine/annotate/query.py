"""What to look for in a formula: its claims and its subexpressions, in every reading of it."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.annotate.pattern import is_relation
from engine.annotate.written_out import in_general_form
from engine.notation.layout import Row, walk
from engine.notation.meaning.parser import Reading
from engine.notation.meaning.statements import Meaning, Statement, read_meaning
from engine.notation.meaning.term import Term
from engine.notation.meaning.tokens import sign
from engine.notation.meaning.vocabulary import BIG_OPERATORS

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
    usual = read_meaning(formula, Reading(words=words))
    others = {
        doubt: read_meaning(formula, Reading(frozenset({doubt}), words)) for doubt in sorted(usual.doubts)
    }
    written_out = _in_general_form(usual)
    # Only a known whole can show that a plain a·b is a dot product.
    for_parts = [meaning for doubt, meaning in others.items() if doubt != "vectors"]
    return Query(
        _statements([usual, *others.values(), *written_out]),
        _subexpressions([usual, *for_parts, *written_out]),
    )


def _in_general_form(meaning: Meaning) -> list[Meaning]:
    statements = tuple(
        Statement(
            said.row, tuple(map(in_general_form, said.members)), tuple(map(in_general_form, said.claims))
        )
        for said in meaning.statements
    )
    return [Meaning(statements, (), meaning.doubts)] if statements != meaning.statements else []


def _statements(readings: list[Meaning]) -> list[list[Term]]:
    versions = list(zip(*(meaning.statements for meaning in readings), strict=True))
    versions[1:] = sorted(versions[1:], key=lambda readings: -len(readings[0].row))
    statements, room = [], MAX_CLAIMS
    for statement in versions:
        # In σ = 15/√25 = 3 two claims have one key, and the first shows the working.
        distinct: dict[str, Term] = {}
        for claim in (claim for version in statement for claim in version.claims):
            distinct.setdefault(claim.key, claim)
        claims = list(distinct.values())[:room]
        room -= len(claims)
        statements += [claims] if claims else []
    if len(statements) in (2, 3) and all(claims[0].op == "=" for claims in statements):
        # A system may have a name that none of its equations has.
        statements[0].append(Term("∧", tuple(claims[0] for claims in statements)))
    return statements


def _subexpressions(readings: list[Meaning]) -> dict[str, list[Term]]:
    found: dict[str, list[Term]] = {}
    for meaning in readings:
        known = set(found)
        members = (
            member
            for statement in meaning.statements
            if not _is_reaction(statement)
            for member in statement.members
        )
        for term in (*(node for member in members for node in _pieces(member)), *meaning.groups):
            has_room = term.key in found or len(found) < MAX_SUBEXPRESSIONS
            if term.key not in known and has_room and _could_have_a_name(term):
                found.setdefault(term.key, []).append(term)
    return found


def _pieces(term: Term) -> Iterator[Term]:
    """Its subterms, without the roots that the normal form made: nobody wrote the √k of √(k/m)."""
    yield term
    roots = [factor for factor in term.factors if factor.as_power[1] % 1] if term.op == "*" else []
    for argument in term.args:
        yield from _pieces(argument.args[0] if len(roots) > 1 and argument in roots else argument)


def _is_reaction(statement: Statement) -> bool:
    """In a chemical equation, O₂(g) is no function."""
    has_arrow = any(sign(node) in ("→", "⟶", "⇌", "⇄", "⇋") for node in statement.row)
    return has_arrow and not any(sign(node) in BIG_OPERATORS for node in walk(statement.row))


def _could_have_a_name(term: Term) -> bool:
    if not term.args or is_relation(term) or not any(term.nodes()):
        return False
    return term.value is None or len(term.args) > 2 or any(argument.args for argument in term.args)
