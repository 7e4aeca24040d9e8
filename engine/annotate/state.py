"""How far a match has come."""

from typing import NamedTuple

from engine.notation.meaning.term import Term


class Slip(NamedTuple):
    """The user has `found` where the pattern has `expected`.

    `change` is what became what, in a word each. Without `expected`, `found` is one summand too many.
    """

    change: tuple[str, str]
    expected: Term | None
    found: Term


class State(NamedTuple):
    """`cost` is the evidence lost so far. `spare` holds the summands or factors that a part leaves over."""

    bindings: dict[str, Term]
    cost: float = 0
    slips: tuple[Slip, ...] = ()
    spare: tuple[Term, ...] = ()

    def plus(self, cost: float) -> "State":
        return State(self.bindings, self.cost + cost, self.slips, self.spare)


class Budget:
    """The steps of unification left to one formula. Once they are spent, every further match fails."""

    def __init__(self, steps: int) -> None:
        self.steps = steps
