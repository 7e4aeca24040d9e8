"""Whether the letters of a part bear out its name. A formula has many parts, and some fit by chance."""

from engine.annotate.binding import agreements
from engine.annotate.evidence import ENOUGH, OTHER_CASE, USUAL
from engine.annotate.unify import Match

# The mean agreement that the letters need. With only two, other subscripts are other quantities:
# Q_h − Q_c is no Q₃ − Q₁.
_AGREEING = 0.72
_AGREEING_PAIR = 0.8
_AGREEING_IF_STRONG = 0.45
# A strong match has this much evidence, and this share of what its form's own letters would give.
_STRONG = 11.0
_STRONG_ON_SIGHT = 7.6
_STRONG_SHARE = 0.6
# A right side with less structure than this needs the form's own letters, and not their alternatives.
_BARE = 2.5
_OWN_LETTER = 0.97
# Some factors of a long product are often some formula's right side by chance.
_ENOUGH_TO_PICK_OUT = 7.5


def is_confirmed(match: Match) -> bool:
    """Where a part's letters carry its meaning, most must agree. Outside physics, a number will do."""
    pattern = match.pattern
    if match.state.spare and not pattern.on_sight and match.evidence < _ENOUGH_TO_PICK_OUT:
        return False
    if pattern.general:
        return True
    heads = {key: term for key, term in match.state.bindings.items() if pattern.variables[key].use == "head"}
    if 0 in agreements(pattern, heads):
        return False  # with φ for its σ, it is no gate
    shares = [
        _AGREEING_PAIR * (not pattern.physical) if share is None else share
        for share in agreements(pattern, match.state.bindings)
    ]
    if not pattern.on_sight and pattern.structure < _BARE and min(shares, default=1) < _OWN_LETTER:
        return False  # not every ∂φ/∂t is an angular velocity
    if pattern.physical and pattern.structure < ENOUGH and _has_foreign_letter(match):
        return False  # Gmμ is no μmg
    needed = _AGREEING_IF_STRONG if _is_strong(match) else _AGREEING_PAIR if len(shares) <= 2 else _AGREEING
    return sum(shares) >= needed * len(shares)


def _has_foreign_letter(match: Match) -> bool:
    letters = {key: term for key, term in match.state.bindings.items() if term.spelling}
    return any(share is not None and share <= OTHER_CASE for share in agreements(match.pattern, letters))


def _is_strong(match: Match) -> bool:
    """Whether some letters may be others, as in `(a − μ)/σ`. In physics they may only be expressions."""
    pattern, bindings = match.pattern, match.state.bindings
    if match.evidence < max(_STRONG_ON_SIGHT if pattern.on_sight else _STRONG, _STRONG_SHARE * pattern.ideal):
        return False
    leaves = {key: term for key, term in bindings.items() if term.spelling or term.value is not None}
    return not pattern.physical or all(share and share > USUAL for share in agreements(pattern, leaves))
