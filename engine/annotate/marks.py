"""What to outline in the picture."""

from collections.abc import Iterator
from itertools import pairwise

from engine.annotate.finding import Finding
from engine.notation.layout import Fraction, Node, Row, rows_of, walk
from engine.notation.meaning.term import Term
from engine.notation.meaning.tokens import sign, significant, spelled
from engine.render.formula import Mark


def part_mark(row: Row, part: Finding, number: int) -> Mark:
    return Mark(frozenset(node for place in part.places for node in _around(row, place)), number)


def slip_marks(row: Row, findings: list[Finding]) -> Iterator[Mark]:
    match = findings[0].match if findings else None
    if match and match.pattern.mistake:  # the left side is what the student started from
        yield Mark(frozenset(match.target.args[-1].nodes()), None, slip=True)
    for slip in match.state.slips if match else ():
        nodes = set(slip.found.nodes())
        if "+" in slip.change:  # the plus is what is wrong
            pairs = (pair for siblings in _rows(row) for pair in pairwise(siblings))
            nodes |= {
                before
                for before, after in pairs
                if sign(before) == "+" and after in nodes and before not in nodes
            }
        yield Mark(frozenset(nodes), None, slip=True)


def stretch(row: Row, leaves: frozenset[Node]) -> Row:
    """The shortest run of neighbouring nodes that holds all the leaves."""
    holders = [place for place, node in enumerate(row) if not leaves.isdisjoint(walk((node,)))]
    run = row[holders[0] : holders[-1] + 1]
    inner = (inner for inner in rows_of(run[0]) if len(run) == 1 and leaves <= set(walk(inner)))
    return next((stretch(within, leaves) for within in inner), run)


def _around(row: Row, place: Term) -> set[Node]:
    """A place's nodes, and what makes them one box: the signs between them, and a numerator of 1."""
    nodes = set(place.nodes())
    if place.verbatim:
        return nodes
    if any(factor.as_power[1] < 0 for factor in place.factors):
        covered = set(walk(tuple(nodes)))
        for node in walk(row):
            if (
                isinstance(node, Fraction)
                and spelled(node.numerator) == "1"
                and _is_within(node.denominator, covered)
            ):
                nodes.add(node)
    for siblings in _rows(row):
        for before, between, after in zip(siblings, siblings[1:], siblings[2:], strict=False):
            if sign(between) in ("+", "·", "×", "∗", "/") and {before, after} <= nodes:
                nodes.add(between)
    return nodes


def _is_within(row: Row, covered: set[Node]) -> bool:
    return all(node in covered for node in walk(significant(row)) if not rows_of(node))


def _rows(row: Row) -> Iterator[Row]:
    yield significant(row)
    yield from (significant(inner) for node in walk(row) for inner in rows_of(node) if len(inner) > 1)
