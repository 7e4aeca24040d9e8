"""Checks a candidate: binds a pattern's variables to the user's terms, consistently and at least cost.

Each method yields the states in which its pattern fits its target. A state that has lost more
evidence than `limit` is dropped, so a common shape in foreign letters fails within a few steps.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, permutations
from typing import NamedTuple

from engine.annotate.binding import binding_cost, least_cost, repetition_cost, stems_of
from engine.annotate.evidence import SLIP, USUAL_ALTERNATIVES, own_weight, structure_weight
from engine.annotate.pattern import Pattern, is_relation
from engine.annotate.products import Product, same_number
from engine.annotate.state import Budget, Slip, State
from engine.annotate.sums import match_sum
from engine.annotate.vetoes import is_entangled, is_written_as
from engine.notation.meaning.evaluate import evaluate
from engine.notation.meaning.term import UNORDERED, UNSAID, ZERO, Term, add, negate, opposite

_STEPS_FOR_ONE_MATCH = 500

# The evidence that each liberty costs.
_REPEATED_SLIP = 0.3
_SUM_FOR_PRODUCT = 0.5
_NEGATED_LETTER = 1.5
_TERMS_MOVED = 0.6
_ALL_SIGNS_CHANGED = 0.8
_OTHER_LIMITS = 0.4
_UNSAID_LETTER = 0.6
_ANY_SQUARE = 2.5  # for an xⁿ, since squares are everywhere
_TRIFLE = 0.2

_CONFUSABLE = (
    {"sin", "cos", "tan", "cot", "sec", "csc"}, {"sinh", "cosh", "tanh"}, {"arcsin", "arccos", "arctan"},
    {"∪", "∩"}, {"∧", "∨"}, {"sum", "product"}, {"div", "curl", "grad"}, {"dot", "cross"}, {"max", "min"},
    {"floor", "ceiling"},
)  # fmt: skip
_INTERCHANGEABLE = {
    ("integral", "loop integral"): 0.3, ("loop integral", "integral"): 1.5, ("<", "≤"): 0.3, ("≤", "<"): 0.3,
    ("transpose", "adjoint"): 0.5, ("=", "∼"): 0.8, ("∼", "="): 1.0, ("list", "commutator"): 0.2,
    ("conjugate", "bar"): 0.2, ("bar", "conjugate"): 0.2, ("⇒", "→"): 0.0, ("→", "⇒"): 0.0,
    ("∩", "∧"): 0.3, ("∪", "∨"): 0.3, ("abs", "length"): 0.0, ("length", "abs"): 0.0,
}  # fmt: skip
_BARS = ("abs", "length")
_WITH_SOFT_LIMITS = ("sum", "product", "union", "intersection", "maximum", "minimum", "argmax", "argmin")


class Match(NamedTuple):
    pattern: Pattern
    target: Term
    state: State
    evidence: float

    @property
    def is_literal(self) -> bool:
        """Whether the form's letters, three or more, are all there as the form has them."""
        bindings = self.state.bindings
        return len(bindings) == len(self.pattern.variables) > 2 and all(
            key == term.key for key, term in bindings.items()
        )

    @property
    def in_own_letters(self) -> bool:
        """To the letter, but for one number that is put in."""
        others = [term for key, term in self.state.bindings.items() if key != term.key]
        return self.to_the_letter or (len(others) == 1 and others[0].value is not None)

    @property
    def to_the_letter(self) -> bool:
        return self.state.cost < USUAL_ALTERNATIVES and len(self.state.bindings) == len(
            self.pattern.variables
        )


class Unifier:
    def __init__(self, pattern: Pattern, budget: Budget, floor: float, *, slips: bool = False) -> None:
        """Looks only for matches with at least `floor` evidence."""
        self.pattern = pattern
        self.limit = pattern.ideal - floor + 1e-6
        self.slips = slips
        self._budget = budget
        self._prepaid: dict[str, float] = {}
        self._prices: dict[tuple[str, Term], float] = {}
        self._last_step = max(0, budget.steps - _STEPS_FOR_ONE_MATCH)

    def best(
        self, target: Term, *, part: bool = False, bindings: dict[str, Term] | None = None
    ) -> Match | None:
        """With `part`, some of the target's summands or factors are enough."""
        if self.pattern.notation and not is_written_as(self.pattern, target):
            return None
        found, variables, stems = None, self.pattern.variables, stems_of(target)
        # What a variable must lose anyway is charged at once, so that hopeless branches end early.
        self._prepaid = (
            {} if bindings else {key: least_cost(self.pattern, v, stems) for key, v in variables.items()}
        )
        start = State(bindings or {}, sum(self._prepaid.values()))
        for state in self._top(self.pattern.term, target, start, part) if start.cost <= self.limit else ():
            unseen = sum(
                max(0, v.worth - self._prepaid.get(key, 0))
                for key, v in variables.items()
                if key not in state.bindings
            )
            if (cost := state.cost + unseen) <= self.limit and not is_entangled(self.pattern, state):
                found = Match(self.pattern, target, state, self.pattern.ideal - cost)
                self.limit = cost - 1e-3
                if self.limit < start.cost:
                    break
        return found

    def _top(self, pattern: Term, target: Term, state: State, part: bool) -> Iterator[State]:
        if part and pattern.op == target.op == "+":
            return match_sum(self, pattern, target, state, part=True)
        if part and pattern.op == "*":
            return Product(self, pattern, target, part=True, summand=True).states(state)
        return self.unify(pattern, target, state)

    def charge(self, state: State, cost: float) -> Iterator[State]:
        if state.cost + cost <= self.limit:
            yield state.plus(cost) if cost else state

    def may_slip(self, state: State) -> bool:
        return self.slips and len(state.slips) < 3 and state.cost <= self.limit

    def slip(self, state: State, slip: Slip, lost: float = 0) -> Iterator[State]:
        """One slip is allowed. Swapping two things is one slip, and so is the same change throughout."""
        if not self.may_slip(state):
            return
        if state.slips:
            first = state.slips[0].change
            swapped = len(state.slips) == 1 and slip.change == first[::-1]
            if not swapped and (slip.change != first or "none" in first):
                return
        yield from self.charge(
            state._replace(slips=(*state.slips, slip)), lost + (_REPEATED_SLIP if state.slips else SLIP)
        )

    def is_free(self, pattern: Term, state: State) -> bool:
        return pattern.key in self.pattern.variables and pattern.key not in state.bindings

    def bind(self, variable: Term, target: Term, state: State, extra: float = 0) -> Iterator[State]:
        self._budget.steps -= 1
        key = variable.key
        if (price := self._prices.get((key, target))) is None:
            price = self._prices[key, target] = binding_cost(
                self.pattern, self.pattern.variables[key], target
            )
        cost = state.cost + extra - self._prepaid.get(key, 0) + price
        if cost <= self.limit and self._budget.steps > self._last_step:
            cost += repetition_cost(self.pattern, target, state.bindings)
            if cost <= self.limit:
                yield State({**state.bindings, key: target}, cost, state.slips, state.spare)

    def unify(self, pattern: Term, target: Term, state: State, *, summand: bool = False) -> Iterator[State]:
        self._budget.steps -= 1
        if self._budget.steps <= self._last_step or state.cost > self.limit:
            return iter(())
        if pattern.op == "letter":
            return self._letter(pattern, target, state)
        if pattern.value is not None:
            return self._number(pattern, target, state)
        if pattern.op == "*" or pattern.as_power[0] is not pattern:
            states = Product(self, pattern, target, summand=summand).states(state)
            return chain(states, self._sum_for_product(pattern, target, state)) if self.slips else states
        if pattern.op == "+":
            return self._sum(pattern, target, state)
        if is_relation(pattern) and is_relation(target):
            return self._relation(pattern, target, state)
        if self.slips and target.op == "*":
            return Product(self, pattern, target, summand=summand).states(state)
        return self.operator(pattern, target, state)

    def _letter(self, pattern: Term, target: Term, state: State) -> Iterator[State]:
        if self.is_free(pattern, state):
            negated = negate(target) if target.op == "*" and target.value is None else target
            if negated is not target and negated.spelling:
                # In `x + μ` for `x − μ`, or the reverse, the sign is a slip and no part of the letter.
                for bound in self.bind(pattern, negated, state):
                    yield from self.slip(bound, Slip(("+", "−"), pattern, target))
                    if self.pattern.identity and not self.slips:
                        yield from self.bind(pattern, target, state, extra=_NEGATED_LETTER)
                return
            yield from self.bind(pattern, target, state)
            if self.may_slip(state) and pattern.key != target.key and target.key in self.pattern.variables:
                # One of the form's letters in another's place, as in z = (x − σ)/μ.
                for bound in self.bind(pattern, pattern, state):
                    yield from self.slip(bound, Slip((pattern.key, target.key), pattern, target), _TRIFLE)
            return
        value = state.bindings.get(pattern.key, pattern)
        if value.key == target.key or _same_quantity(value, target):
            yield state
        elif {pattern.key, target.key} == {"'i", "'j"}:  # the engineers' imaginary unit
            yield from self.charge(state, _TRIFLE)
        elif self.may_slip(state) and target.op == "letter" and value.op == "letter":
            yield from self.slip(state, Slip((value.key, target.key), pattern, target))
        elif self.may_slip(state) and (target.op == "*" or target.as_power[0] is not target):
            yield from Product(self, pattern, target).states(state)

    def _number(self, pattern: Term, target: Term, state: State) -> Iterator[State]:
        if pattern.value is not None and target.value is not None:
            if same_number(pattern.value, target.value):
                yield state
            elif self.pattern.kind != "cleared":
                change = ("+", "−") if pattern.value == -target.value else (pattern.key, target.key)
                yield from self.slip(state, Slip(change, pattern, target))

    def _sum(self, pattern: Term, target: Term, state: State) -> Iterator[State]:
        if target.op == "+":
            yield from match_sum(self, pattern, target, state)
        elif target.value is not None:
            # `n − 1` is written as 4 once n is 5.
            value = evaluate(
                pattern, lambda leaf: state.bindings[leaf.key].value if leaf.key in state.bindings else None
            )
            if value is not None and same_number(value.real, target.value):
                # Small whole numbers may add up by chance.
                yield from self.charge(state, own_weight(pattern) * (target.value % 1 == 0))
        elif self.may_slip(state) and len(pattern.args) == 2:
            yield from match_sum(self, pattern, target, state)
            yield from self._sum_for_product(pattern, target, state)

    def _sum_for_product(self, pattern: Term, target: Term, state: State) -> Iterator[State]:
        """Or the reverse, as in `log(a + b) = log a + log b`."""
        if {pattern.op, target.op} == {"+", "*"} and len(pattern.args) == len(target.args) == 2:
            for slipped in self.slip(
                state, Slip((f"a{pattern.op}b", f"a{target.op}b"), pattern, target), _SUM_FOR_PRODUCT
            ):
                for arguments in permutations(target.args):
                    yield from self.arguments(pattern.args, arguments, slipped)

    def _relation(self, pattern: Term, target: Term, state: State) -> Iterator[State]:
        if pattern.op == target.op == "=" and pattern.args[1].key == ZERO.key:
            left, right = target.args
            if left.spelling and right.key != ZERO.key:
                return  # a definition, such as f(x) = x² − 1, is no equation to solve
            if right.key != ZERO.key:
                cost = 0 if left.key == ZERO.key else _TERMS_MOVED
                left = add([*(s for s in left.summands if s.key != ZERO.key), *map(negate, right.summands)])
                state = state.plus(cost)
            yield from self.unify(pattern.args[0], left, state)
            for charged in self.charge(state, 0 if self.pattern.kind == "cleared" else _ALL_SIGNS_CHANGED):
                yield from self.unify(pattern.args[0], opposite(left), charged)
            return
        yield from self.operator(pattern, target, state)
        if self.may_slip(state) and pattern.op in "<≤":
            for arguments in permutations(target.args) if target.op == "=" else [target.args[::-1]]:
                slip = Slip(("<", "=" if target.op == "=" else ">"), pattern, target)
                for slipped in self.slip(state, slip) if target.op in "<≤=" else ():
                    yield from self.arguments(pattern.args, arguments, slipped)

    def operator(self, pattern: Term, target: Term, state: State) -> Iterator[State]:
        """Any operator that is no sum, product or numeric power."""
        if pattern.op == target.op == "^" and target.value is not None and not target.args[1].source:
            return  # the ½ of √3 is no exponent that was written
        if len(pattern.args) == len(target.args):
            if pattern.op == target.op:
                is_square = target.as_power[1] == 2 and self.is_free(pattern.args[1], state)
                yield from self._same_operator(pattern, target, state.plus(_ANY_SQUARE * is_square))
            elif (cost := _INTERCHANGEABLE.get((pattern.op, target.op))) is not None:
                yield from self._same_operator(pattern, target, state.plus(cost))
            elif self.slips and any(pattern.op in group and target.op in group for group in _CONFUSABLE):
                for inner in self._same_operator(pattern, target, state):
                    yield from self.slip(inner, Slip((pattern.op, target.op), pattern, target))
        if (
            self.may_slip(state)
            and not state.slips
            and (operand := _operand(pattern))
            and target.op != pattern.op
        ):
            for slipped in self.slip(state, Slip((pattern.op, "none"), pattern, target), own_weight(pattern)):
                yield from self._as_bare(operand, target, slipped)
        if pattern.op in _BARS and self.pattern.physical and target.op not in _BARS:
            # Physics often leaves out the bars of a magnitude.
            yield from self.unify(pattern.args[0], target, state.plus(own_weight(pattern)))

    def _as_bare(self, operand: Term, target: Term, state: State) -> Iterator[State]:
        """A free letter would fit any target, which shows nothing of a forgotten function."""
        fits_anything = self.is_free(operand, state) and not target.spelling
        return iter(()) if fits_anything else self.unify(operand, target, state)

    def _same_operator(self, pattern: Term, target: Term, state: State) -> Iterator[State]:
        if pattern.op in UNORDERED and len(pattern.args) <= 4:
            for arguments in permutations(target.args):
                yield from self.arguments(pattern.args, arguments, state)
        elif pattern.op in _WITH_SOFT_LIMITS and not self.pattern.identity:
            for inner in self.arguments(pattern.args[:2], target.args[:2], state):
                with_limits = next(self.arguments(pattern.args[2:], target.args[2:], inner), None)
                yield with_limits or inner.plus(_OTHER_LIMITS)
        elif pattern.op in _BARS and target.args[0].op == "+":
            yield from self.unify(pattern.args[0], target.args[0], state)
            yield from self.unify(pattern.args[0], opposite(target.args[0]), state)
        else:
            yield from self.arguments(pattern.args, target.args, state)

    def arguments(self, patterns: Sequence[Term], targets: Sequence[Term], state: State) -> Iterator[State]:
        if not patterns:
            yield state
        elif UNSAID.op in (patterns[0].op, targets[0].op):
            yield from self.arguments(patterns[1:], targets[1:], state.plus(_unsaid(patterns[0], targets[0])))
        else:
            for inner in self.unify(patterns[0], targets[0], state):
                yield from self.arguments(patterns[1:], targets[1:], inner)


def _operand(pattern: Term) -> Term | None:
    """What is left when a factorial, a logarithm or an exponential is forgotten."""
    if pattern.op == "^" and pattern.args[0].op == "e":
        return pattern.args[1]
    return pattern.args[0] if pattern.op in ("!", "log", "sin", "cos") else None


def _unsaid(pattern: Term, target: Term) -> float:
    """The cost of an argument that one of the two leaves out, such as a limit or a base."""
    if pattern.op == target.op:
        return 0
    if pattern.value is not None or "∞" in pattern.key:
        return structure_weight(pattern)
    return _UNSAID_LETTER if pattern.op in ("letter", "e") else _TRIFLE


def _same_quantity(first: Term, second: Term) -> bool:
    """`ψ` and `ψ(x, t)`, or a number and its rounding."""
    if first.value is not None and second.value is not None:
        return same_number(first.value, second.value)
    return {first.op, second.op} == {"letter", "call"} and first.spelling == second.spelling
