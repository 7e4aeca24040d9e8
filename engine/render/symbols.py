"""Writes the leaves of the layout tree as Typst maths.

This is the only place where users' text enters the source, and each of its characters goes in as a
numeric escape, which Typst never reads as syntax.
"""

import unicodedata

from engine.notation.characters import RELATIONS
from engine.notation.layout import Font, Symbol

_FONTS: dict[Font, str] = {
    "upright": "upright", "bold": "bold", "script": "cal", "blackboard": "bb",
    "fraktur": "frak", "sans": "sans", "mono": "mono",
}  # fmt: skip
_LONGEST_OPAQUE = 40
_FIRST_EMOJI = "\U0001f000"


def write_symbol(symbol: Symbol) -> str:
    text = symbol.text
    if symbol.role == "opaque":
        shown = text if len(text) <= _LONGEST_OPAQUE else text[: _LONGEST_OPAQUE - 1] + "…"
        return f"opaque(#{_string(shown)})"
    if symbol.role == "text":
        source = f"prose(#{_string(text)})"
    elif symbol.role == "name" or (len(text) > 1 and text.isalpha()):
        source = f"op(#{_string(text)})"
    elif symbol.role == "number" or not text.isprintable() or max(text, default="") >= _FIRST_EMOJI:
        source = f'class("normal", {_string(text)})'
    elif len(text) > 1 and RELATIONS.intersection(text):
        source = f'class("relation", {_string(text)})'
    else:
        source = signs(text)
    if symbol.font in ("bold", "sans") and text.isascii():
        source = f"upright({source})"  # as \mathbf and \mathsf are
    return f"{_FONTS[symbol.font]}({source})" if symbol.font else source


def signs(text: str) -> str:
    """Characters that Typst spaces, slants and stretches by the rules of maths."""
    return "".join(f"\\u{{{ord(letter):x}}}" for letter in text) or "#ghost;"


def _string(text: str) -> str:
    drawable = "".join(map(_drawable, text))
    return f'"{signs(drawable)}"' if drawable else '""'


def _drawable(letter: str) -> str:
    category = unicodedata.category(letter)
    if category in ("Cc", "Zl", "Zp"):
        return " "
    if category in ("Cs", "Co", "Cn"):
        return "?"
    # An emoji font would weigh more than all the others, so an emoji is spelled out.
    if category == "So" and letter >= _FIRST_EMOJI:
        return f":{unicodedata.name(letter).lower()}:"
    return letter
