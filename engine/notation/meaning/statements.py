"""A formula as the statements it makes: one for each line, condition or step of a derivation."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from engine.notation.layout import Accent, Fenced, Node, Row, Space, Symbol, Table
from engine.notation.meaning import vocabulary
from engine.notation.meaning.factors import Doubt
from engine.notation.meaning.parser import Parser, Reading, joint_of_relations, relation
from engine.notation.meaning.term import UNSAID, Term
from engine.notation.meaning.tokens import is_number, sign, significant, split, trimmed

# In a longer chain only neighbours are paired, and each member with the first.
_LONGEST_FULLY_PAIRED_CHAIN = 5
_ARROWS = {*vocabulary.INFIX_LEVELS[0], *vocabulary.INFIX_LEVELS[1]}
_BOUNDS = ("<", ">", "≤", "≥", "≠")
_WIDE_SPACE = 0.9


@dataclass(frozen=True)
class Statement:
    """A chain `a = b = c` has three `members` and three `claims`. A bare expression is its own claim."""

    row: Row
    members: tuple[Term, ...]
    claims: tuple[Term, ...]


@dataclass(frozen=True)
class Meaning:
    statements: tuple[Statement, ...]
    groups: tuple[Term, ...]
    doubts: frozenset[Doubt]


def read_meaning(formula: Row, reading: Reading | None = None) -> Meaning:
    parser = Parser(formula, reading or Reading())
    rows = (significant(clause) for line in _lines(formula) for clause in _clauses(line))
    statements = tuple(_statement(parser, row) for row in rows if row)
    return Meaning(statements, tuple(parser.groups), frozenset(parser.doubts))


def _is_relation(node: Node) -> bool:
    return sign(node) in vocabulary.RELATIONS


def _relates(row: Row) -> bool:
    return any(map(_is_relation, row))


def _lines(formula: Row) -> list[Row]:
    """A display's lines, with those that start at an operator joined to the line before."""
    lines: list[Row] = [()]
    alone = len(trimmed(formula)) == 1
    for node in formula:
        inner = node.body if alone and isinstance(node, Fenced) and not node.close else (node,)
        table = inner[0] if len(inner) == 1 else None
        if alone and isinstance(node, Accent) and node.ornament == "box":
            return _lines(node.body)
        if not isinstance(table, Table) or not (alone or table.kind == "aligned"):
            lines[-1] += (node,)
            continue
        for cells in table.rows:
            line = tuple(item for cell in cells for item in (*cell, Space(1)))
            start = next((sign(item) for item in significant(line)), "")
            if start in vocabulary.RELATIONS or (start in vocabulary.ADDITIVE and not _relates(line)):
                lines[-1] += line
            else:
                lines.append(line)
    return lines


def _clauses(line: Row) -> Iterator[Row]:
    """Cuts at words, commas, spaces and arrows, where relations stand on their own beside them."""
    for _, phrase in split(line, _is_connective):
        clause: list[Node] = []
        complete = False
        for divider, piece in _pieces(trimmed(phrase)):
            if complete and _starts_anew(divider, significant(piece)):
                yield trimmed(tuple(clause))
                clause, complete = [], False
            elif divider:
                clause.append(divider)
            clause += piece
            complete = complete or _relates(piece)
        yield trimmed(_without_condition(significant(tuple(clause))))


def _pieces(phrase: Row) -> Iterator[tuple[Node | None, Row]]:
    for divider, piece in split(phrase, _may_divide):
        # Only a bound, such as x > 0, follows a statement after a narrow space.
        *before, (space, last) = split(piece, lambda node: isinstance(node, Space))
        if before and len(last) == 3 and sign(last[1]) in _BOUNDS and is_number(last[2]):
            yield divider, piece[: -len(last)]
            yield space, last
        else:
            yield divider, piece


def _starts_anew(divider: Node | None, piece: Row) -> bool:
    if not piece or _is_relation(piece[0]):
        return False
    if not isinstance(divider, Space):
        return divider is None or sign(divider) != "∀" or _relates(piece) or len(piece) == 1
    return _relates(piece) or (len(piece) == 1 and isinstance(piece[0], Fenced))


def _without_condition(row: Row) -> Row:
    """Drops a closing remark in brackets, as in `E = nhf (n = 1, 2, …)`, unless it is `P(X = 1)`."""
    if len(row) > 3 and isinstance(last := row[-1], Fenced) and _relates(last.body) and _relates(row):
        head = row[-2]
        if not sign(head) and getattr(head, "text", "") not in ("P", "p", "I", "1", "f", "E"):
            return row[:-1]
    return row


def _is_connective(node: Node) -> bool:
    if not isinstance(node, Symbol) or node.role not in ("text", "name"):
        return False
    first_word = node.text.strip(" ,;.").partition(" ")[0].lower()
    return first_word in vocabulary.CONNECTIVES or (node.role == "text" and first_word.startswith("("))


def _may_divide(node: Node) -> bool:
    if isinstance(node, Space):
        return node.ems >= _WIDE_SPACE
    return sign(node) in (",", ";", "and", "or", "∀") or sign(node) in _ARROWS


def _statement(parser: Parser, row: Row) -> Statement:
    pieces = list(split(row, _is_relation))
    if len(pieces) == 1 or any(sign(node) in _ARROWS for node in row) or joint_of_relations(row):
        term = parser.expression(row)
        if term.op == "⇔" and len(term.args) == 2:
            return Statement(row, term.args, (Term("=", term.args, source=row),))
        return Statement(row, (term,), (term,))
    members = [parser.expression(piece) for _, piece in pieces]
    signs = [vocabulary.RELATIONS[sign(divider)] for divider, _ in pieces if divider]
    claims = []
    for left, right in combinations(range(len(members)), 2):
        if len(members) > _LONGEST_FULLY_PAIRED_CHAIN and left > 0 and right > left + 1:
            continue
        between = set(signs[left:right]) - {"="} or {"="}
        if len(between) == 1 and UNSAID not in (members[left], members[right]):
            claims.append(relation(between.pop(), members[left], members[right]).at(row, verbatim=False))
    if signs == ["="] and members[1].op == "cases":
        claims += (Term("=", (members[0], rule), source=row) for rule in _general_cases(members[1]))
    said = [member for member in members if member is not UNSAID]
    if len(said) == 1 or (signs == ["∈"] and not members[0].spelling):
        claims += said[:1]
    return Statement(row, tuple(said), tuple(claims))


def _general_cases(cases: Term) -> list[Term]:
    """Each case of a definition may be a known formula, but one piece of a graph is not the whole."""
    rules = [case.args[0] for case in cases.args if case.args]
    pieces = sum({node.key for node in rule.walk() if node.op == "letter"} == {"'x"} for rule in rules)
    return rules if pieces < 2 else []
