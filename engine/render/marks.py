"""Marks, and the runs of neighbouring nodes that get an outline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from engine.notation.layout import Fraction, Node, Row, Scripts, Space, Table, rows_of, walk


@dataclass(frozen=True)
class Mark:
    """A part to outline. A node stands for all below it. A `slip` is dashed and tinted."""

    nodes: frozenset[Node]
    number: int | None
    slip: bool = False


@dataclass(frozen=True)
class Run:
    """The nodes `row[start:end]`, and the marks that share their outline."""

    start: int
    end: int
    marks: tuple[Mark, ...]


def completed(mark: Mark, row: Row) -> Mark:
    """Add what is below the mark's nodes, and each fraction, script or table that it holds all parts of."""
    nodes = set(walk(tuple(mark.nodes)))
    for node in reversed(list(walk(row))):
        if isinstance(node, Fraction | Scripts | Table):
            parts = {part for inner in rows_of(node) for part in inner if not isinstance(part, Space)}
            if parts and parts <= nodes:
                nodes.add(node)
    return replace(mark, nodes=frozenset(nodes))


def spans(row: Row, mark: Mark) -> Iterator[tuple[int, int]]:
    """The longest stretches of the row that the mark holds. Spaces neither break nor extend one."""
    visible = (place for place, node in enumerate(row) if not isinstance(node, Space))
    for held, group in groupby(visible, key=lambda place: row[place] in mark.nodes):
        if held:
            places = list(group)
            yield places[0], places[-1] + 1


def longest_run(row: Row, marks: Sequence[Mark]) -> Run | None:
    """The outermost outline. A mark that crosses it is left to be drawn in two pieces."""
    sharing: dict[tuple[int, int, bool], list[Mark]] = {}
    for mark in marks:
        for start, end in spans(row, mark):
            sharing.setdefault((start, end, mark.slip), []).append(mark)
    if not sharing:
        return None
    start, end, slip = max(sharing, key=lambda span: (span[1] - span[0], not span[2]))
    return Run(start, end, tuple(sharing[start, end, slip]))
