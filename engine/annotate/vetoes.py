"""What rules a match out, whatever its evidence."""

from engine.annotate.binding import AXES, passes_as_a_letter
from engine.annotate.pattern import Pattern, Variable
from engine.annotate.state import State
from engine.notation.layout import Fenced, Scripts, Symbol
from engine.notation.meaning.term import Term
from engine.notation.meaning.tokens import core

_VARIABLES = frozenset({"'x", "'t"})


def is_written_as(notation: Pattern, target: Term) -> bool:
    """Whether the target has this very sign. `E(r)` is no expectation, nor `Hₙ(x)` an entropy.

    A function of one plain letter needs square brackets, or mostly the usual letters between round ones.
    """
    if target.op != notation.term.op or not target.verbatim:
        return False
    match target.source:
        case (head, Fenced(open="(") | Scripts(base=Fenced(open="("))) if target.op == "call":
            symbol = core(head)
            if not isinstance(symbol, Symbol) or symbol.role != "letter" or symbol.font == "blackboard":
                return True
        case _:
            return True
    if any(argument.op != "letter" for argument in notation.term.args):
        return True  # P(A | B) shows itself by its bar
    usual = {s.stem for v in notation.variables.values() if v.use == "quantity" for s in v.spellings}
    inside = [node.spelling.stem for part in target.args[1:] for node in part.walk() if node.spelling]
    return head is symbol and 0 < len(inside) <= 2 * sum(stem in usual for stem in inside)


def is_entangled(pattern: Pattern, state: State) -> bool:
    """Whether a letter stands for one quantity and also turns up in another.

    `5x` is no coefficient of x, and three summands of a quartic are no quadratic. Nor may one coordinate be
    a number while another varies: `x² + 3² = z²` is no circle.
    """
    if pattern.identity:
        return False
    bound = [(pattern.variables[key], term) for key, term in state.bindings.items()]
    letters = {
        term.key: variable for variable, term in bound if term.op == "letter" and variable.use != "head"
    }
    for variable, term in bound:
        if not passes_as_a_letter(variable, term) and variable.use != "function":
            held = (letters[node.key] for node in term.walk() if node.key in letters)
            if not all(_may_hold(pattern, variable, other) for other in held):
                return True
    if pattern.general and "derivative" in pattern.term.key and _confuses_what_varies(pattern, state):
        return True
    is_fixed = {
        term.value is not None
        for variable, term in bound
        if variable.use == "quantity" and variable.spellings[0] in AXES
    }
    if len(is_fixed) > 1:
        return True
    spare = state.spare if pattern.kind == "sum" and not pattern.on_sight else ()
    return any(node.key in letters for term in spare for node in term.walk())


def _confuses_what_varies(pattern: Pattern, state: State) -> bool:
    """x²y″ + y = 0 has no constant coefficients, though it names no variable. Nor is f(0) a function."""
    varying = {part.key for node in pattern.term.walk() if node.op == "derivative" for part in node.walk()}
    functions = [term for key, term in state.bindings.items() if key in varying]
    if any(term.op == "call" and not term.args[-1].has_letters for term in functions):
        return True
    variables = _VARIABLES - {term.key for term in functions}
    return any(
        node.key in variables
        for key, term in state.bindings.items()
        if pattern.variables[key].use == "quantity" and key not in varying | _VARIABLES
        for node in term.walk()
    )


def _may_hold(pattern: Pattern, variable: Variable, other: Variable) -> bool:
    """The xᵢ of a sum may be any expression in the index, and the event Aⱼ may be `A = a`."""
    spelling = variable.spellings[0]
    if other.use == "index":
        return bool(spelling.sub) or pattern.on_sight
    return spelling.stem == other.spellings[0].stem
