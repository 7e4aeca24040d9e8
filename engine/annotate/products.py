"""Unification of products and numeric powers, whose factors come in any order."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import TYPE_CHECKING

from engine.annotate.evidence import REPEATED_LETTER, own_weight, weight_within
from engine.annotate.pattern import PLANS_KEPT
from engine.annotate.state import Slip, State
from engine.notation.meaning.term import (
    MINUS_ONE,
    ONE,
    Term,
    coefficient,
    multiply,
    negate,
    number,
    opposite,
    power,
)

if TYPE_CHECKING:
    from engine.annotate.unify import Unifier

_MOST_NUMBERS = 5

# The evidence that each liberty costs.
_REVERSED_IN_A_SQUARE = 0.1
_REVERSED_DIFFERENCE = 0.5
_HIDDEN_POWER = 1.0
_UNSEEN_POWER = 2.5
_HIDDEN_SIGN = 0.3
_HIDDEN_MINUS = 0.6
_IDENTITY_WITH_OTHER_SIGN = 1.5
_NUMBER_FROM_A_FRACTION = 0.7
_PI_FOR_A_LETTER = 1.5
_POWER_OF_A_PRODUCT = 0.5
_UNWRITTEN_ONE = 0.5
_SCATTERED = 0.8
_FROM_A_LONG_PRODUCT = 0.3
_MISSING_FACTOR = 0.8
_OTHER_FACTOR = 0.7


def same_number(expected: float, written: float) -> bool:
    """Loose enough for 3.14 and 0.693."""
    return math.isclose(expected, written, rel_tol=1e-9 if expected % 1 == written % 1 == 0 else 1e-3)


class Product:
    """Matches the pattern's factors one by one. `scale` is what the target's unused numbers must come to."""

    def __init__(
        self, unifier: Unifier, pattern: Term, target: Term, *, part: bool = False, summand: bool = False
    ) -> None:
        self._unifier, self._pattern, self._target = unifier, pattern, target
        self._part, self._summand = part, summand
        self._is_all_numbers = target.op == "*" and not target.has_letters

    def states(self, state: State) -> Iterator[State]:
        factors, scale = _plan(self._pattern, self._unifier.pattern.ordered, self._is_all_numbers)
        return self._step(factors, self._target.factors, scale, state)

    def _step(
        self, patterns: tuple[Term, ...], left: tuple[Term, ...], scale: float, state: State
    ) -> Iterator[State]:
        if not patterns:
            yield from self._finish(left, scale, state)
            return
        unifier, pattern, rest = self._unifier, patterns[0], patterns[1:]
        base, exponent = pattern.as_power
        if (bound := state.bindings.get(base.key)) and (bound.value is not None or bound.op in ("*", "^")):
            yield from self._again(
                bound if exponent == 1 else power(bound, number(exponent)), rest, left, scale, state
            )
            return
        free = unifier.is_free(base, state)
        for place, factor in enumerate(left[:1] if unifier.pattern.ordered else left):
            for inner, sign in self._factor(pattern, factor, state, free=free):
                yield from self._step(rest, left[:place] + left[place + 1 :], scale * sign, inner)
        if free:
            yield from self._several_or_none(pattern, rest, left, scale, state)
        if unifier.may_slip(state) and not state.slips and len(self._pattern.factors) > 1:
            lacking = Slip(("factor", "none"), self._pattern, self._target)
            for inner in unifier.slip(
                state, lacking, weight_within(pattern, state.bindings) + _MISSING_FACTOR
            ):
                yield from self._step(rest, left, scale, inner)

    def _again(
        self, expected: Term, rest: tuple[Term, ...], left: tuple[Term, ...], scale: float, state: State
    ) -> Iterator[State]:
        """A letter that already stands for a number or a product. Its numbers may be multiplied out."""
        wanted, factor = tuple(f for f in expected.factors if f.value is None), coefficient(expected.factors)
        if not wanted and self._has_free_letter(rest, state):
            # A free letter could make up for any number, so this one must be there to see.
            wanted, factor = (expected,), 1.0
        if (remaining := _without(left, wanted)) is not None:
            # Any product holds a factor of 1, so one that is not there to see shows nothing.
            unseen = expected.value in (0, 1) and _without(left, (expected,)) is None
            worked_out = expected.op == "^" and self._is_all_numbers
            hidden = worked_out and not any(f.op == "^" and f.key == expected.key for f in left)
            for charged in self._unifier.charge(state, REPEATED_LETTER * unseen + _UNSEEN_POWER * hidden):
                yield from self._step(rest, remaining, scale * factor, charged)

    def _factor(
        self, pattern: Term, factor: Term, state: State, *, free: bool
    ) -> Iterator[tuple[State, float]]:
        """States in which one factor fits, each with the sign that this moves onto the coefficient."""
        unifier = self._unifier
        base, exponent = pattern.as_power
        written_base, written_exponent = factor.as_power
        if factor.op == "number" and factor.value == -1:
            return
        if factor.value is not None and free:
            yield from self._number(pattern, factor, state)
        elif pattern.op == "^" and base is pattern:
            yield from ((inner, 1) for inner in unifier.operator(pattern, factor, state))
        elif exponent == written_exponent:
            yield from ((inner, 1) for inner in self._bases(base, written_base, state))
            if base.op == "+" and exponent % 1 == 0 and _is_difference(written_base):
                for charged in unifier.charge(
                    state, _REVERSED_DIFFERENCE if exponent % 2 else _REVERSED_IN_A_SQUARE
                ):
                    flipped = unifier.unify(base, opposite(written_base), charged)
                    yield from ((inner, -1 if exponent % 2 else 1) for inner in flipped)
        else:
            if free and exponent and (ratio := written_exponent / exponent) > 1 and ratio % 1 == 0:
                root = power(written_base, number(ratio)).at(
                    factor.source, verbatim=exponent == 1 and factor.verbatim
                )
                yield from (
                    (inner, 1)
                    for inner in unifier.bind(base, root, state, 0 if exponent == 1 else _HIDDEN_POWER)
                )
            if unifier.may_slip(state) and factor.value is None:
                # Losing the squares of v²/c² is one slip, made above and below the bar.
                side = -1 if exponent < 0 and written_exponent < 0 else 1
                slip = Slip((f"^{side * exponent:g}", f"^{side * written_exponent:g}"), pattern, factor)
                if exponent == -written_exponent:
                    slip = slip._replace(expected=self._pattern, found=self._target)
                for inner in self._bases(base, written_base, state):
                    yield from ((slipped, 1) for slipped in unifier.slip(inner, slip))

    def _bases(self, base: Term, written: Term, state: State) -> Iterator[State]:
        unifier = self._unifier
        if base.op in ("letter", "+"):
            return unifier.unify(base, written, state)
        return unifier.operator(base, written, state)

    def _number(self, pattern: Term, factor: Term, state: State) -> Iterator[tuple[State, float]]:
        unifier = self._unifier
        variable, exponent = pattern.as_power
        base, written_exponent = factor.as_power
        if exponent == written_exponent:
            value, cost = base, 0.0
        elif exponent * written_exponent < 0 and exponent != 1:
            return
        elif exponent and (root := power(factor, number(1 / exponent)).value) and (factor.value or 0) > 0:
            # 16 may be a², but the square is not there to see.
            value = number(root)
            is_whole = root > 1 and same_number(round(root), root)
            if not is_whole and exponent != 1 and (self._part or self._is_all_numbers):
                return
            hidden = _HIDDEN_POWER if is_whole else own_weight(pattern)
            cost = _NUMBER_FROM_A_FRACTION if exponent == 1 else hidden
        else:
            return
        if factor.op == "number" and (factor.value or 0) < 0 and coefficient(self._pattern.factors) < 0:
            # The p of 1/nᵖ is 3 in 1/n³, whose exponent is −3.
            yield from ((inner, -1) for inner in unifier.bind(variable, negate(value), state, cost))
        if base.op == "π":
            cost += _PI_FOR_A_LETTER
        yield from ((inner, 1) for inner in unifier.bind(variable, value, state, cost))
        if exponent == 2 and self._summand and not self._part:  # (−3)² is often written 3²
            yield from (
                (inner, 1) for inner in unifier.bind(variable, negate(value), state, cost + _HIDDEN_POWER)
            )
        if self._summand and not self._part and abs(exponent) == 1 and unifier.pattern.general:
            # The b of ax² + bx + c is −5 in x² − 5x + 6.
            cost += _HIDDEN_SIGN + _HIDDEN_MINUS * (coefficient(self._pattern.factors) < 0)
            cost += _IDENTITY_WITH_OTHER_SIGN * unifier.pattern.identity
            yield from ((inner, -1) for inner in unifier.bind(variable, negate(value), state, cost))

    def _several_or_none(
        self, pattern: Term, rest: tuple[Term, ...], left: tuple[Term, ...], scale: float, state: State
    ) -> Iterator[State]:
        """A letter stands for all the factors that are left, or for an unwritten 1."""
        unifier = self._unifier
        variable, exponent = pattern.as_power
        if len(left) > 1 and not self._part and not self._has_free_letter(rest, state):
            wanted = [bound for later in rest if (bound := state.bindings.get(later.key))]
            group = [
                f
                for f in _without(left, wanted) or ()
                if f.value is None or (abs(scale) == 1 and f.value != -1)
            ]
            if exponent and len(group) > 1 and (value := _root(group, exponent)):
                if len(group) == len(self._target.factors) and exponent == 1:
                    value = self._target
                remaining = tuple(factor for factor in left if factor not in group)
                for inner in unifier.bind(
                    variable, value, state, 0 if exponent == 1 else _POWER_OF_A_PRODUCT
                ):
                    yield from self._step(rest, remaining, scale, inner)
        if (
            self._summand
            and self._target.has_letters
            and unifier.pattern.general
            and len(self._pattern.factors) > 1
            and exponent in (1, -2)
        ):
            for value in (ONE, MINUS_ONE) if exponent == 1 and not self._part else (ONE,):
                cost = _UNWRITTEN_ONE + own_weight(pattern) + _HIDDEN_SIGN * (value is not ONE)
                for inner in unifier.bind(variable, value, state, cost):
                    yield from self._step(rest, left, scale * (value.value or 1), inner)

    def _has_free_letter(self, patterns: tuple[Term, ...], state: State) -> bool:
        return any(self._unifier.is_free(pattern.as_power[0], state) for pattern in patterns)

    def _finish(self, left: tuple[Term, ...], scale: float, state: State) -> Iterator[State]:
        unifier = self._unifier
        others = [factor for factor in left if factor.value is None]
        written = coefficient(left)
        if not others and same_number(scale, written):
            yield state
        elif self._part:
            yield from self._leaving(left, scale, state) if others or same_number(scale, -written) else ()
        elif unifier.may_slip(state):
            if not others:
                change = ("+", "−") if same_number(scale, -written) else (f"{scale:g}", f"{written:g}")
                change = change[::-1] if change == ("+", "−") and scale < 0 else change
                yield from unifier.slip(
                    state, Slip(change, self._pattern, self._target), 0 if "+" in change else _OTHER_FACTOR
                )
            elif len(others) == 1 and same_number(scale, written):
                yield from unifier.slip(
                    state, Slip(("none", "factor"), self._pattern, self._target), _OTHER_FACTOR
                )

    def _leaving(self, left: tuple[Term, ...], scale: float, state: State) -> Iterator[State]:
        """A part takes just the numbers that make its coefficient."""
        if _has_root(self._pattern.factors) and _has_root(left):
            return iter(())  # √(k/m) is no part of √(kT/m)
        numbers = [factor for factor in left if factor.value is not None][:_MOST_NUMBERS]
        for count in range(len(numbers) + 1):
            for taken in combinations(numbers, count):
                if same_number(scale, coefficient(taken)):
                    spare = tuple(factor for factor in left if factor not in taken)
                    return self._unifier.charge(state._replace(spare=spare), self._cost_of_leaving(spare))
        return iter(())

    def _cost_of_leaving(self, spare: tuple[Term, ...]) -> float:
        """Letters that stand together, as the πr² of πr²h, were more likely meant together."""
        taken = "".join("-x"[factor not in spare] for factor in self._target.factors if factor.value is None)
        is_scattered = "-" in taken.strip("-")
        if is_scattered and any(factor.op == "transpose" for factor in self._pattern.factors):
            return math.inf  # matrices keep their order, so XᵀVX holds no XᵀX
        return _SCATTERED * is_scattered + _FROM_A_LONG_PRODUCT * max(0, taken.count("-") - 2)


@lru_cache(maxsize=PLANS_KEPT)
def _plan(pattern: Term, ordered: bool, for_numbers: bool) -> tuple[tuple[Term, ...], float]:
    """The pattern's factors, the most particular first, and its coefficient."""
    factors = [factor for factor in pattern.factors if factor.value is None]
    if not ordered:
        factors.sort(key=lambda factor: (factor.as_power[0].op == "letter", factor.op == "letter"))
    if for_numbers:  # a 1 − p that is worked out can be checked only once p is known
        factors.sort(key=lambda factor: factor.as_power[0].op == "+")
    return tuple(factors), coefficient(pattern.factors)


def _is_difference(term: Term) -> bool:
    """`(μ − x)²` may be read as `(x − μ)²`, but `(x + 3)²` is not `(−x − 3)²`."""
    return term.op == "+" and any(coefficient(summand.factors) < 0 for summand in term.args)


def _has_root(factors: tuple[Term, ...]) -> bool:
    """Whether more than a number stands under a root, perhaps with others."""
    return any(exponent % 1 and base.value is None for base, exponent in (f.as_power for f in factors))


def _without(factors: tuple[Term, ...], unwanted: tuple[Term, ...] | list[Term]) -> tuple[Term, ...] | None:
    """None if one of the unwanted factors is not there."""
    remaining = list(factors)
    for gone in unwanted:
        place = next((at for at, factor in enumerate(remaining) if factor.key == gone.key), None)
        if place is None:
            return None
        del remaining[place]
    return tuple(remaining)


def _root(group: list[Term], exponent: float) -> Term | None:
    """`2x` for `4x²` and 2, provided that no letter is left under a root."""
    if exponent == 1:
        return multiply(group)
    ratios = [factor.as_power[1] / exponent for factor in group if factor.value is None]
    if (
        any(ratio % 1 for ratio in ratios)
        or not any(ratio > 0 for ratio in ratios)
        or coefficient(group) <= 0
    ):
        return None
    root = power(multiply(group), number(1 / exponent))
    letters = [factor for factor in root.factors if factor.value is None]
    return multiply(
        letters if coefficient(root.factors) == 1 else [number(coefficient(root.factors)), *letters]
    )
