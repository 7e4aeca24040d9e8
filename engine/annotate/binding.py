"""What it costs to let one of the user's terms stand for a pattern's variable."""

import math
from functools import lru_cache

from engine.annotate.evidence import agreement, letter_worth
from engine.annotate.pattern import Pattern, Variable
from engine.annotate.state import State
from engine.notation.meaning.term import Spelling, Term
from engine.notation.meaning.tokens import spelled, text

_OTHER_FUNCTION = 3.0
_SAME_AS_ANOTHER = 2.0
# Numbers are how students use a formula, so they raise less doubt than foreign letters do.
_DOUBT_OF_A_NUMBER = 0.4


def binding_cost(pattern: Pattern, variable: Variable, target: Term, bound: dict[str, Term]) -> float:
    if target.op in ("…", "_", "±", "∓"):
        return math.inf
    if target.value is not None:
        return _number_cost(pattern, variable, target)
    twice = (_SAME_AS_ANOTHER + pattern.doubt) * any(other.key == target.key for other in bound.values())
    is_letter = _passes_as_a_letter(variable, target)
    if spelling := target.spelling if is_letter else _word(target):
        share = agreement(variable.spellings, variable.meaning, spelling)
        worth = min(variable.worth, letter_worth(spelling, measured=pattern.physical))
        cost = twice + variable.worth - share * worth
        if is_letter and share < 0.3:
            return cost + _mismatch(pattern, variable, spelling) + (0.3 if target.op != "letter" else 0)
        if is_letter or share > 0.8:
            return cost
    if pattern.kind == "cleared" or variable.use in ("subject", "index", "head"):
        return math.inf
    if pattern.physical and target.as_power[0].op == "letter":
        return math.inf  # an r² where a law has r is another law, or a slip
    if variable.spellings[0].prefix == "Δ" and target.op != "+":
        return math.inf  # a change Δx can be written out only as a difference
    if pattern.general:
        return (
            twice + variable.worth + (0 if variable.use == "function" else 0.2 if pattern.identity else 0.7)
        )
    return twice + variable.worth + pattern.doubt + (2.5 if variable.use == "function" else 1.0)


@lru_cache(maxsize=16)
def stems_of(target: Term) -> frozenset[str]:
    stems = {node.spelling.stem.casefold() for node in target.walk() if node.spelling}
    return frozenset(stems | {stem[0] for stem in stems})


def least_cost(pattern: Pattern, variable: Variable, stems: frozenset[str]) -> float:
    """No binding costs less than this in a formula whose letters have these stems."""
    if not variable.stems.isdisjoint(stems):
        return 0
    if variable.use == "index":
        return variable.worth
    spelling = variable.spellings[0]
    if spelling.accent or spelling.stem[0] == "[":  # ȳ still counts for x̄, and [B] for [A]
        return 0.3 * variable.worth
    return variable.worth * (0.75 if spelling.sub else 1) + _DOUBT_OF_A_NUMBER * pattern.doubt


def agreements(pattern: Pattern, bindings: dict[str, Term]) -> list[float | None]:
    """How well each of the user's terms fits its quantity's usual letters. None for a number."""
    return [
        None
        if term.value is not None
        else agreement(v.spellings, v.meaning, term.spelling)
        if term.spelling
        else 0
        for key, term in bindings.items()
        if (v := pattern.variables[key]).use != "index"
    ]


def is_entangled(pattern: Pattern, state: State) -> bool:
    """Whether a letter stands for one quantity and also turns up in another.

    `5x` is no coefficient of x, and three summands of a quartic are no quadratic.
    """
    if pattern.identity:
        return False
    bound = [(pattern.variables[key], term) for key, term in state.bindings.items()]
    letters = {
        term.key: variable for variable, term in bound if term.op == "letter" and variable.use != "head"
    }
    for variable, term in bound:
        if not _passes_as_a_letter(variable, term) and variable.use != "function":
            held = (letters[node.key] for node in term.walk() if node.key in letters)
            if not all(_may_hold(pattern, variable, other) for other in held):
                return True
    spare = state.spare if pattern.kind == "sum" and not pattern.on_sight else ()
    return any(node.key in letters for term in spare for node in term.walk())


def _may_hold(pattern: Pattern, variable: Variable, other: Variable) -> bool:
    """The xᵢ of a sum may be any expression in the index, and the event Aⱼ may be `A = a`."""
    spelling = variable.spellings[0]
    if other.use == "index":
        return bool(spelling.sub) or pattern.on_sight
    return spelling.stem == other.spellings[0].stem


def _number_cost(pattern: Pattern, variable: Variable, number: Term) -> float:
    if pattern.kind == "cleared" or variable.use in ("index", "head"):
        return math.inf
    # The 4/3 of 4/3·πr² is no cylinder's height, and the bare 2 of 2πr is no cone's side.
    is_coefficient = number.op != "number" or list(map(text, number.source)) == ["2"]
    unusual = (variable.unit and not pattern.general and is_coefficient) or (
        variable.use == "function" or (variable.use == "subject" and number.value == 0)
    )
    return variable.worth + _DOUBT_OF_A_NUMBER * pattern.doubt + (2.0 if unusual else 0)


def _passes_as_a_letter(variable: Variable, target: Term) -> bool:
    """`ψ(x, t)` does. `a(1 + r)` only does as the name of a whole side, or as a function."""
    has_arithmetic = target.op == "call" and any(argument.op == "+" for argument in target.args)
    return bool(target.spelling) and (variable.use in ("subject", "function") or not has_arithmetic)


def _word(product: Term) -> Spelling | None:
    """Letters run together may be one name, as in `RSS`."""
    if product.op == "*" and product.verbatim and all(factor.op == "letter" for factor in product.args):
        return Spelling(spelled(product.source))
    return None


def _mismatch(pattern: Pattern, variable: Variable, spelling: Spelling) -> float:
    if variable.use == "head":
        return _OTHER_FUNCTION
    if variable.use == "index":
        return 0
    if pattern.kind == "cleared":  # rearranging is freedom enough
        return math.inf if pattern.physical else 0.3 + 2 * pattern.doubt
    taken_from_another = f"'{spelling}" in pattern.variables
    # What a long definition is called on its left says little against it.
    doubt = min(pattern.doubt, 1.3) if variable.use == "subject" else pattern.doubt
    return doubt + taken_from_another * (1.0 if pattern.physical else 0.1)
