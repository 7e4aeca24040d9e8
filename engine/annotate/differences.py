"""Says how a formula differs from the one it resembles, as a clause: "has −4ac where this has +4ac"."""

import math

from engine.annotate.evidence import ENOUGH
from engine.annotate.state import Budget
from engine.annotate.unify import Match, Unifier
from engine.notation.meaning.evaluate import evaluate
from engine.notation.meaning.term import Term, rewrite
from engine.notation.meaning.write import write_signed, write_term
from engine.notation.write_text import write_text

_RELATION_SLIPS = {("<", ">"): "has the inequality the other way round", ("<", "="): "is an inequality"}


def describe_slip(match: Match) -> str:
    clauses = []
    for slip in match.state.slips:
        write = write_signed if "+" in slip.change or not slip.expected else write_term
        found = write_text(write(slip.found))
        if slip.change in _RELATION_SLIPS:
            clauses.append(_RELATION_SLIPS[slip.change])
        elif slip.expected:
            expected = write_text(write(_as_the_user_would_write(slip.expected, match)))
            clauses.append(f"has {expected} where this has {found}")
        else:
            clauses.append(f"has no {found}")
    return ", and ".join(dict.fromkeys(clauses))


def _as_the_user_would_write(expected: Term, match: Match) -> Term:
    """In the user's letters, and in their notation wherever they wrote the same thing."""
    bindings = match.state.bindings

    def written(term: Term) -> Term | None:
        if not term.args:
            return bindings.get(term.key)
        unifier = Unifier(match.pattern._replace(term=term), Budget(500), -math.inf)
        alike = (node for node in match.target.walk() if node.op == term.op and node.verbatim)
        return next((node for node in alike if unifier.best(node, bindings=bindings)), None)

    return rewrite(expected, lambda term: None if term is expected and term.args else written(term))


def swapped_letters(match: Match) -> str | None:
    """The formula's own letters in each other's places, as in T = 2π√(g/L), are a slip and no renaming."""
    pattern = match.pattern
    moved = {key: term for key, term in match.state.bindings.items() if key != term.key}
    if pattern.identity or not moved or moved.keys() != {term.key for term in moved.values()}:
        return None
    if pattern.general and pattern.structure >= ENOUGH:
        return None
    subscripts = {term.spelling.sub for term in moved.values() if term.spelling}
    if all(map(str.isdigit, subscripts)) and not any(
        variable.spellings[0].sub in subscripts
        for key, variable in pattern.variables.items()
        if key not in moved
    ):
        return None  # the two bodies are only numbered the other way round
    return (
        f"has {' and '.join(write_text(write_term(term)) for term in moved.values())} in each other's places"
    )


def false_arithmetic(claim: Term) -> str | None:
    """`3² + 4² = 6²` has Pythagoras' shape, and is false."""
    if claim.op != "=" or any(node.op in ("log", "sin", "cos", "tan") for node in claim.walk()):
        return None  # a base or a unit of angle may be left unsaid
    left, right = (evaluate(side, lambda _: None) for side in claim.args)
    if left is None or right is None or math.isclose(abs(left - right), 0, abs_tol=0.01 * abs(left)):
        return None
    return f"has equal sides, while these come to {left.real:.6g} and {right.real:.6g}"
