"""Tell a term from a formula. Many names read as maths too: "Gamma function", "Cauchy–Schwarz", "pH"."""

import contextlib
import re

from engine.errors import NoFormulaError, UnreadableFormulaError
from engine.facade import Engine

_LATIN = "A-Za-zÀ-ÖØ-öø-ž"
# Such as "p-norm", "L2" or "(RK4)". A lone letter is a variable.
_WORD = rf"\(?(?:(?:[{_LATIN}][-'’])?[{_LATIN}]{{2}}[{_LATIN}'’–-]*|[A-Z]+\d)\)?[.,:?!]?"
_ONLY_WORDS = re.compile(rf"(?:(?:{_WORD}|a|I) )*{_WORD}")
_LONGEST_NAME = 100


async def names_concept(engine: Engine, text: str) -> bool:
    """Whether the text is only words, and the catalogue has formulas for them."""
    if len(text) > _LONGEST_NAME or not _ONLY_WORDS.fullmatch(text):
        return False
    # One word may be a formula typed without spaces, as "sinx" is.
    with contextlib.suppress(NoFormulaError, UnreadableFormulaError):
        if " " not in text and (await engine.annotate(text))[0].labels:
            return False
    return bool((await engine.formulas(text, sources=["catalogue"])).formulas)
