"""Structured text as a terminal shows it."""

import re

from bot.text import Bold, Code, CodeBlock, Span, Text, plain, written

# Left in, these would let a formula or a web page move the cursor or recolour the terminal.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STYLES: dict[type, str] = {Bold: "1", Code: "36", CodeBlock: "36"}


def for_terminal(text: Text, colour: bool) -> str:
    def write_span(span: Span) -> str:
        string = _CONTROL_CHARACTERS.sub("", plain(((span,),)))
        style = _STYLES.get(type(span))
        return f"\x1b[{style}m{string}\x1b[0m" if colour and style else string

    return written(text, write_span)
