"""Unification of sums, whose summands come in any order."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from engine.annotate.evidence import weight_within
from engine.annotate.pattern import PLANS_KEPT
from engine.annotate.state import Slip, State
from engine.notation.meaning.term import DOTS, Term, add, opposite

if TYPE_CHECKING:
    from engine.annotate.unify import Unifier

# The evidence that each liberty costs.
_SEVERAL_FOR_A_LETTER = 1.0
_UNCHECKED_TERM = 0.5
_SOME_OF_A_SUM = 1.0
_EXTRA_TERM = 1.5


def match_sum(
    unifier: Unifier, pattern: Term, target: Term, state: State, *, part: bool = False
) -> Iterator[State]:
    summands, open_ended = _plan(pattern)
    surplus = len(target.summands) - len(summands)
    takes_rest = summands[-1].op == "letter" and unifier.pattern.general
    if open_ended and pattern.args[-1].op != DOTS.op == target.summands[-1].op:
        return  # a series that never ends is no polynomial
    if surplus < -unifier.slips and not open_ended:
        return
    if surplus > unifier.slips and not (part or open_ended or takes_rest):
        return
    yield from _Sum(unifier, pattern, target, part=part, open_ended=open_ended).states(
        summands, target.summands, state
    )
    if unifier.may_slip(state) and not state.slips and surplus == 0:
        for slipped in unifier.slip(state, Slip(("order", "reversed"), pattern, target)):
            yield from _Sum(unifier, pattern, target).states(summands, opposite(target).summands, slipped)


@lru_cache(maxsize=PLANS_KEPT)
def _plan(pattern: Term) -> tuple[tuple[Term, ...], bool]:
    """The summands in the order in which to match them, and whether dots leave some out."""
    return tuple(sorted(pattern.args, key=_freedom)), any(term.op == DOTS.op for term in pattern.args)


def _freedom(summand: Term) -> tuple[bool, bool, int]:
    """The most particular summands go first: they fail soonest, and leave bare letters to take the rest."""
    factors = [factor for factor in summand.factors if factor.value is None]
    bare = sum(factor.op == "letter" for factor in factors)
    return summand.op == "letter", 0 < bare == len(factors), -len(summand.key)


class _Sum:
    def __init__(
        self, unifier: Unifier, pattern: Term, target: Term, *, part: bool = False, open_ended: bool = False
    ) -> None:
        self._unifier, self._pattern, self._target = unifier, pattern, target
        self._part, self._open_ended = part, open_ended

    def states(self, patterns: tuple[Term, ...], left: tuple[Term, ...], state: State) -> Iterator[State]:
        if not patterns:
            yield from self._finish(left, state)
            return
        unifier, pattern, rest = self._unifier, patterns[0], patterns[1:]
        tried = set()
        for place, summand in enumerate(left):
            if summand.key not in tried:
                tried.add(summand.key)
                for inner in unifier.unify(pattern, summand, state, summand=True):
                    yield from self.states(rest, left[:place] + left[place + 1 :], inner)
        if (
            not rest
            and len(left) > 1
            and pattern.op == "letter"
            and pattern.spelling
            and len(pattern.spelling.sub) < 2
            and unifier.pattern.general
            and not self._part
        ):
            yield from unifier.unify(pattern, add(left), state.plus(_SEVERAL_FOR_A_LETTER))
        if len(left) < len(patterns) and pattern.op != DOTS.op:
            for inner in self._without(pattern, state):
                yield from self.states(rest, left, inner)

    def _without(self, pattern: Term, state: State) -> Iterator[State]:
        lost = weight_within(pattern, state.bindings) + 1
        if self._open_ended:  # the user wrote out fewer terms of the series
            return self._unifier.charge(state, lost)
        return self._unifier.slip(state, Slip(("term", "none"), self._pattern, self._target), lost)

    def _finish(self, left: tuple[Term, ...], state: State) -> Iterator[State]:
        if not left:
            yield state
        elif self._open_ended:
            yield from self._unifier.charge(state, _UNCHECKED_TERM * len(left))
        elif self._part:
            if all(term.value is not None for term in state.bindings.values()):
                return  # among enough numbers, some fit anything
            yield from self._unifier.charge(state._replace(spare=left), _SOME_OF_A_SUM)
        elif len(left) == 1:
            yield from self._unifier.slip(state, Slip(("none", "term"), None, left[0]), _EXTRA_TERM)
