"""What it costs to let one of the user's terms stand for a pattern's variable."""

import math

from engine.annotate.evidence import agreement, letter_worth
from engine.annotate.pattern import Pattern, Variable
from engine.notation.meaning.term import Spelling, Term
from engine.notation.meaning.tokens import spelled

_OTHER_LETTER_IN_PHYSICS = 1.3
_OTHER_FUNCTION = 3.0
_SAME_AS_ANOTHER = 2.0


def binding_cost(pattern: Pattern, variable: Variable, target: Term, bound: dict[str, Term]) -> float:
    if target.op in ("…", "_", "±", "∓"):
        return math.inf
    if target.value is not None:
        if pattern.kind == "cleared" or variable.use in ("index", "head"):
            return math.inf
        measured = variable.unit not in (None, "1")
        # A measurement is seldom written as a fraction, so the 4/3 of 4/3·πr² is no cylinder's height.
        unusual = (measured and target.op != "number") or (variable.use == "subject" and target.value == 0)
        return variable.worth + 0.5 * pattern.physical + 2.0 * unusual
    twice = _SAME_AS_ANOTHER if any(other.key == target.key for other in bound.values()) else 0
    if spelling := target.spelling or _word(target):
        share = agreement(variable.spellings, variable.meaning, spelling)
        cost = (
            twice
            + variable.worth
            - share * min(variable.worth, letter_worth(spelling, measured=pattern.physical))
        )
        if target.spelling and share < 0.3:
            return cost + _mismatch(pattern, variable, spelling) + (0.3 if target.op != "letter" else 0)
        if target.spelling or share > 0.8:
            return cost
    if pattern.kind == "cleared" or variable.use in ("subject", "index", "head"):
        return math.inf
    if variable.use == "function" and not pattern.physical:
        return twice + variable.worth
    return twice + variable.worth + (2.5 if pattern.physical else 0.2 if pattern.identity else 0.6)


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
    taken_from_another = f"'{spelling}" in pattern.variables
    if pattern.physical:
        return _OTHER_LETTER_IN_PHYSICS * (2 if taken_from_another else 1)
    return 0.1 if taken_from_another else 0
