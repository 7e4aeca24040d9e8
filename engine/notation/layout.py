"""The layout tree: a formula as it is written, whatever notation it came in.

Nodes compare by identity, so a set of them says *where* something stands: the operator tree
remembers the nodes it was built from, and the renderer outlines them.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

Role = Literal["letter", "number", "operator", "name", "text", "opaque"]
Font = Literal["", "upright", "bold", "script", "blackboard", "fraktur", "sans", "mono"]


@dataclass(frozen=True, slots=True, eq=False)
class Symbol:
    """A leaf, in plain Unicode: `𝐱` is `x` with a font, and minus is always `−`.

    A letter is one character (`x`, `π`, `ℏ`), a number is whole (`3.14`), an operator is any sign
    (`+`, `=`, `∑`, `∂`, `∇`, `∞`, `′`, `!`, `,`, `…`, a bracket without a partner), a name is an
    upright word (`sin`, `Var`, `pH`), text is prose, and opaque is the source of what was not understood.
    """

    text: str
    role: Role
    font: Font = ""


@dataclass(frozen=True, slots=True, eq=False)
class Space:
    ems: float


@dataclass(frozen=True, slots=True, eq=False)
class Fraction:
    """Without a bar it is a stack, which a binomial coefficient has inside round brackets."""

    numerator: Row
    denominator: Row
    bar: bool = True


@dataclass(frozen=True, slots=True, eq=False)
class Root:
    radicand: Row
    index: Row = ()


@dataclass(frozen=True, slots=True, eq=False)
class Scripts:
    """Primes stand in `sup`. With `limits`, the scripts go below and above. `{}^{14}C` has no base."""

    base: Node | None
    sub: Row = ()
    sup: Row = ()
    limits: bool = False


Ornament = Literal[
    "hat", "bar", "vec", "dot", "ddot", "dddot", "tilde", "check", "breve", "acute", "grave", "ring",
    "underline", "overbrace", "underbrace", "cancel", "box",
]  # fmt: skip


@dataclass(frozen=True, slots=True, eq=False)
class Accent:
    body: Row
    ornament: Ornament


@dataclass(frozen=True, slots=True, eq=False)
class Fenced:
    """Paired brackets, also `|x|`, `‖x‖`, `⟨x⟩`, `[0, 1)` and `|ψ⟩`. A side may be empty, as in `cases`."""

    open: str
    body: Row
    close: str


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """Rows of cells. Any brackets are a `Fenced` around it. Lines of one display are `aligned`."""

    rows: tuple[tuple[Row, ...], ...]
    kind: Literal["matrix", "cases", "aligned"]


Node: TypeAlias = Symbol | Space | Fraction | Root | Scripts | Accent | Fenced | Table
# Rows are flat: grouping that a reader cannot see, such as `{…}` or `<mrow>`, leaves no trace.
Row: TypeAlias = tuple[Node, ...]


def rows_of(node: Node) -> tuple[Row, ...]:
    """The rows directly inside a node."""
    match node:
        case Fraction():
            return node.numerator, node.denominator
        case Root():
            return node.index, node.radicand
        case Scripts():
            return (node.base,) if node.base else (), node.sub, node.sup
        case Accent() | Fenced():
            return (node.body,)
        case Table():
            return tuple(cell for cells in node.rows for cell in cells)
    return ()


def walk(row: Row) -> Iterator[Node]:
    """Every node in and below a row, parents first."""
    for node in row:
        yield node
        for inner in rows_of(node):
            yield from walk(inner)
