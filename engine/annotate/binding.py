"""What it costs to let one of the user's terms stand for a pattern's variable."""

import math
from functools import lru_cache
from operator import attrgetter

from engine.annotate.evidence import OTHER_CASE, USUAL, agreement, letter_worth
from engine.annotate.pattern import Pattern, Variable
from engine.notation.meaning.term import Spelling, Term, negate
from engine.notation.meaning.tokens import spelled, text
from engine.notation.meaning.units import dimension_of_constant

AXES = Spelling("x"), Spelling("y")
_RANDOM_VARIABLES = Spelling("X"), Spelling("Y")
_KEY = attrgetter("key")
_OTHER_FUNCTION = 3.0
_SAME_AS_ANOTHER = 2.0
# The agreement of a sum of the quantity's own letters, and of a number in a unit of it.
_OWN_SUM = 0.72
_SAME_DIMENSION = 0.85


def binding_cost(pattern: Pattern, variable: Variable, target: Term) -> float:
    if target.op in ("…", "_", "±", "∓") or (target.op == "e" and variable.spellings[0].stem in "xtu"):
        return math.inf  # a sign is no quantity, and eˣ is no xⁿ
    if target.value is not None:
        return _number_cost(pattern, variable, target)
    if target.spelling and passes_as_a_letter(variable, target):
        return _letter_cost(pattern, variable, target, target.spelling)
    if (word := _word(target)) and agreement(variable.spellings, variable.meaning, word) > 0.8:
        return _letter_cost(pattern, variable, target, word)
    return _expression_cost(pattern, variable, target)


def repetition_cost(pattern: Pattern, target: Term, bound: dict[str, Term]) -> float:
    """One term for two quantities is unlikely, unless it is a number."""
    is_repeated = target.value is None and target.key in map(_KEY, bound.values())
    return _SAME_AS_ANOTHER + pattern.doubt if is_repeated else 0


def _letter_cost(pattern: Pattern, variable: Variable, target: Term, spelling: Spelling) -> float:
    if pattern.on_sight and variable.spellings[0].prefix == "Δ" != spelling.prefix:
        return math.inf  # without its Δx, a Riemann sum is any weighted sum
    share = agreement(variable.spellings, variable.meaning, spelling)
    if (target.op == "call" and share <= OTHER_CASE) or (target.op == "length" and not pattern.physical):
        share = 0  # f(x) is no force, and |s⃗| no side of a cone
    cost = variable.worth - share * min(variable.worth, letter_worth(spelling, measured=pattern.physical))
    if variable.use == "head" and share <= USUAL:
        return math.inf if pattern.on_sight else cost + _OTHER_FUNCTION
    if share < 0.3:
        return cost + _mismatch(pattern, variable, spelling) + (0.3 if target.op != "letter" else 0)
    return cost


def _expression_cost(pattern: Pattern, variable: Variable, target: Term) -> float:
    if pattern.kind == "cleared" or variable.use in ("subject", "index", "head"):
        return math.inf
    base = target.as_power[0].spelling if target.op == "^" else None
    if base and (
        pattern.physical or (pattern.on_sight and not pattern.notation and base in variable.spellings)
    ):
        return math.inf  # an r² where a law has r is another law, or a slip
    if variable.spellings[0].prefix == "Δ" and target.op != "+":
        return math.inf  # a change Δx can be written out only as a difference
    is_count = variable.spellings[0].stem in ("n", "N") and pattern.on_sight and not pattern.notation
    if is_count and target.op == "+" and target.args[-1].value == -1:
        return math.inf  # dividing by n − 1 makes it another formula
    if pattern.general:
        if variable.use == "function" or pattern.notation:
            return variable.worth
        return variable.worth + (0.2 if pattern.identity else 0.3 if pattern.on_sight else 0.7)
    if _is_sum_of_its_kind(variable, target):
        return (1 - _OWN_SUM) * variable.worth
    return variable.worth + pattern.doubt + (2.5 if variable.use == "function" else 1.0)


@lru_cache(maxsize=16)
def stems_of(target: Term) -> frozenset[str]:
    stems = {node.spelling.stem.casefold() for node in target.walk() if node.spelling}
    dimensions = set(filter(None, map(_dimension, target.walk())))
    return frozenset(stems | {stem[0] for stem in stems} | dimensions)


def least_cost(pattern: Pattern, variable: Variable, stems: frozenset[str]) -> float:
    """No binding costs less than this in a formula whose letters have these stems."""
    if not variable.stems.isdisjoint(stems):
        return 0
    if variable.use == "index":
        return variable.worth
    spelling = variable.spellings[0]
    if spelling.accent or spelling.stem[0] == "[":  # ȳ still counts for x̄, and [B] for [A]
        return 0.3 * variable.worth
    return variable.worth * (0.75 if spelling.sub else 1) + _doubt_of_a_number(pattern)


def agreements(pattern: Pattern, bindings: dict[str, Term]) -> list[float | None]:
    """How well each of the user's terms fits its quantity. None for a bare number."""
    pairs = ((pattern.variables[key], term) for key, term in bindings.items())
    return [_fit(pattern, variable, term) for variable, term in pairs if variable.use != "index"]


def _fit(pattern: Pattern, variable: Variable, term: Term) -> float | None:
    if term.value is not None:
        return _SAME_DIMENSION if _is_measured(pattern, variable, term) else None
    if term.spelling:
        return agreement(variable.spellings, variable.meaning, term.spelling)
    return _OWN_SUM * _is_sum_of_its_kind(variable, term)


def _is_sum_of_its_kind(variable: Variable, term: Term) -> bool:
    """`m₁ + m₂` is a mass, and `R + h` a distance, for only like quantities can be added."""
    if term.op != "+" or not variable.dimension:
        return False
    letters = [(s if s.spelling else negate(s)).spelling for s in term.args if s.value is None]
    return all(letters) and any(
        agreement(variable.spellings, variable.meaning, each) > USUAL for each in letters if each
    )


def _number_cost(pattern: Pattern, variable: Variable, number: Term) -> float:
    if pattern.kind == "cleared" or variable.use in ("index", "head"):
        return math.inf
    if variable.spellings[0] in AXES and not any(number.nodes()):
        return math.inf  # a number that is not there to see is a coefficient, never the unknown
    if variable.spellings[0] in _RANDOM_VARIABLES:
        return math.inf  # or else P(x > 2) would be P(X < x)
    if number.dimension and variable.dimension not in ("", number.dimension):
        return math.inf
    if _is_measured(pattern, variable, number):
        return (1 - _SAME_DIMENSION) * variable.worth
    # The 4/3 of 4/3·πr² is no cylinder's height, and the bare 2 of 2πr is no cone's side.
    is_coefficient = number.op != "number" or list(map(text, number.source)) in (["2"], [])
    unusual = (variable.unit and not pattern.general and is_coefficient) or (
        variable.use == "function"
        or (
            number.value == 0
            and (variable.use == "subject" or (pattern.on_sight and pattern.term.op in "+*"))
        )
    )
    return variable.worth + _doubt_of_a_number(pattern) + (2.0 if unusual else 0)


def _doubt_of_a_number(pattern: Pattern) -> float:
    """Numbers are how students use a formula, so they raise less doubt than foreign letters do."""
    return pattern.doubt * (0.15 if pattern.on_sight and not pattern.physical else 0.4)


def _is_measured(pattern: Pattern, variable: Variable, number: Term) -> bool:
    """Whether a number's unit shows it to be this quantity. Any result has its unit, whatever gave it."""
    telling = variable.use != "subject" and (pattern.physical or pattern.on_sight)
    return telling and "" != _dimension(number) == variable.dimension


def _dimension(term: Term) -> str:
    return term.dimension or (dimension_of_constant(term.value) if term.op == "number" and term.value else "")


def passes_as_a_letter(variable: Variable, target: Term) -> bool:
    """`ψ(x, t)` does. `a(1 + r)` only does as the name of a whole side, or as a function."""
    has_arithmetic = target.op == "call" and any(argument.op == "+" for argument in target.args)
    return bool(target.spelling) and (variable.use in ("subject", "function") or not has_arithmetic)


def _word(product: Term) -> Spelling | None:
    """Letters run together may be one name, as in `RSS`."""
    if product.op == "*" and product.verbatim and all(factor.op == "letter" for factor in product.args):
        return Spelling(spelled(product.source))
    return None


def _mismatch(pattern: Pattern, variable: Variable, spelling: Spelling) -> float:
    if variable.use == "index":
        return 0
    if pattern.kind == "cleared":  # rearranging is freedom enough
        return math.inf if pattern.physical else 0.3 + 2 * pattern.doubt
    taken_from_another = f"'{spelling}" in pattern.variables
    # What a long definition is called on its left says little against it.
    doubt = min(pattern.doubt, 1.3) if variable.use == "subject" else pattern.doubt
    return doubt + taken_from_another * (1.0 if pattern.physical else 0.1)
