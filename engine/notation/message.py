"""Finds the formulas in what a user sent."""

import re
from dataclasses import dataclass

from engine.notation.latex import read_latex
from engine.notation.layout import Row
from engine.notation.mathml import read_mathml


@dataclass(frozen=True, slots=True)
class Message:
    formulas: tuple[Row, ...]
    words: str


def read_message(text: str) -> Message:
    read = read_mathml if re.match(r"\s*<[\w:?!]+[^<>]*>\s*<", text) else read_latex
    return Message((read(text),), "")
