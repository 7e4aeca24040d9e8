"""Whether letters in a run are a word (`precision`), a function (`sinx`) or a product (`nRT`)."""

import re
from functools import lru_cache

from engine.notation.characters import GREEK
from engine.notation.data import load_data

_LISTS = {name: frozenset(words.split()) for name, words in load_data("words").items()}
LATEX_FUNCTIONS = _LISTS["latex_functions"]
FUNCTIONS = LATEX_FUNCTIONS | _LISTS["functions"]
ONLY_BEFORE_BRACKETS = _LISTS["only_before_brackets"]
CONNECTIVES = _LISTS["connectives"]
FILLERS = CONNECTIVES | _LISTS["fillers"]
UNITS = _LISTS["units"]
_WORDS = _LISTS["names"]

_ONSET = r"(?:s?[cpt][lr]|s[cklmnptw]|[bfg][lr]|dr|s?ch|sph|[pstw]h|thr|s?qu|tw|kn|wr|[b-df-hj-np-tvwyz])"
_VOWEL = r"(?:a[iuy]|e[aeiouy]|i[aeou]|iou|o[aeiouy]|u[aeio]|[aeiouy])"
_CODA = (
    r"(?:[nr]?ch|tch|ck|ght|ngth|[dnprf]?th|[ps]h|ss|ll|ff|[cflnprsx]t|[lnr]d|n[gk]|[lms]p|[lrs]k|[lr]m|r[bn]|lf"
    r"|w[ln]|gn|gh|[b-dfgk-nprstwx])"
)
# English syllables. Runs are capped in length, which bounds the backtracking.
_PRONOUNCEABLE = re.compile(rf"{_ONSET}?{_VOWEL}(?:(?:{_CODA}s?{_ONSET}?|{_ONSET}){_VOWEL})*{_CODA}?s?")
_LONGEST_WORD = 20
# `dxdy`, `kx`, `uv` and runs of the alphabet are what products look like.
_PRODUCT_LIKE = re.compile(r"d[xyzt]$|xy|yz|uv$|abc|ax$|by$|[ij]k|^ab.?x|^.?ix")
# The functions that people run into their neighbours, as in `2sinxcosx` or `nlogn`.
_GLUED = re.compile(r"((?:arc)?(?:sin|cos|tan)(?:h(?![a-z]))?|cot|sec|csc|log|ln|exp)")


def is_word(run: str) -> bool:
    if run in FUNCTIONS or run in _WORDS or (len(run) > 2 and run.lower() in _WORDS and run.istitle()):
        return True
    if not 4 <= len(run) <= _LONGEST_WORD or not (run.islower() or run.istitle()):
        return False
    lower = run.lower()
    return bool(_PRONOUNCEABLE.fullmatch(lower)) and (len(run) > 6 or not _PRODUCT_LIKE.search(lower))


@lru_cache(maxsize=4096)
def split_run(run: str) -> tuple[str, ...]:
    """A run of Latin letters as words, functions and single letters. Long Greek names become letters."""
    if len(run) > 3 and run in GREEK:
        return (GREEK[run],)
    if run in FUNCTIONS:
        return (run,)
    pieces = _GLUED.split(run)
    if len(pieces) > 1 and _is_glued(run, pieces[::2]):
        return tuple(p for i, piece in enumerate(pieces) for p in ((piece,) if i % 2 else split_run(piece)))
    humps = re.findall(r"[A-Z]?[a-z]+|.", run)
    if is_word(run) or (len(humps) > 1 and all(len(hump) > 2 and is_word(hump) for hump in humps)):
        return (run,)
    return tuple(run)


def _is_glued(run: str, neighbours: list[str]) -> bool:
    """`sinx` and `rcostheta` are, while `cost`, `using` and `distance` only hold a function's name."""
    if not all(len(piece) <= 2 or piece in GREEK for piece in neighbours):
        return False
    return not is_word(run) or neighbours[-1] in ("x", "y", "z", "a", "n", "u", *GREEK)
