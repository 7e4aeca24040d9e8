"""math-core, the library that converts LaTeX to MathML, and what it makes of each command."""

import html
import re
from functools import lru_cache
from typing import Literal

from math_core import LatexError, LatexToMathML

_CONVERTER = LatexToMathML(ignore_unknown_commands=True, allow_unreliable_rendering=True, fancy_error=False)
_ENTITY = re.compile(r"&(?!lt;|gt;|amp;|quot;)[A-Za-z]+;")
_ONE_SIGN = re.compile(r"<math[^>]*><mo[^>]*>([^<]+)</mo></math>")


def convert(latex: str) -> str:
    """Well-formed MathML, or `LatexError`. Give it only what `prepare` has made: see there for why."""
    return _ENTITY.sub("", _CONVERTER.convert_with_local_state(latex, displaystyle=True))


@lru_cache(maxsize=2048)
def probe(command: str) -> tuple[Literal["sign", "whole", "takes arguments", "refused"], str]:
    """What a command is, found by converting it alone, and its character if it is a sign."""
    try:
        sign = _ONE_SIGN.fullmatch(convert(command))
    except LatexError as error:
        return "takes arguments" if "Expected argument" in str(error) else "refused", ""
    return ("sign", html.unescape(sign[1])) if sign else ("whole", "")
