"""A name for a place in the formula, before it is worded and numbered."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from engine.annotate.unify import Match
from engine.catalogue.concept import Concept, Role
from engine.notation.layout import Node, Symbol, walk
from engine.notation.meaning.term import Term, add, multiply


@dataclass(frozen=True)
class Finding:
    """`places` are where it is written. With a `difference`, it only resembles its concept."""

    concept: Concept
    places: tuple[Term, ...]
    evidence: float
    whole: bool
    match: Match | None = None
    role: Role | None = None
    difference: str | None = None

    @property
    def name(self) -> str:
        return (self.role or self.concept).name

    @cached_property
    def leaves(self) -> frozenset[Node]:
        return leaves_of(self.places)


def leaves_of(terms: Iterable[Term]) -> frozenset[Node]:
    """The letters, numbers and names. Places are compared by these, whatever their brackets and signs."""
    nodes = tuple(node for term in terms for node in term.nodes())
    return frozenset(node for node in walk(nodes) if isinstance(node, Symbol) and node.text not in "+−·×*/")


def matched_part(match: Match) -> Term:
    """The summands or factors of the target that the match took."""
    if not match.state.spare:
        return match.target
    taken = [term for term in match.target.args if term not in match.state.spare]
    return add(taken) if match.target.op == "+" else multiply(taken)
