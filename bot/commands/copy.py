"""Hand over a formula's source, to paste elsewhere or to correct."""

from bot.actions import Copy, Correct
from bot.replies import Card, Document, Reply
from bot.text import Code, CodeBlock, Text

# Fits a message on every platform, with room for the words around it.
_LONGEST_BLOCK = 1800
_FILE_NAMES = {"LaTeX": "formula.tex", "MathML": "formula.mml"}


def copy(action: Copy) -> Reply:
    if _fits_block(action.source):
        return Reply((Card(((CodeBlock(action.source),),)),))
    return _as_file(((f"Here is the {action.notation}, as a file.",),), action)


def correct(action: Correct) -> Reply:
    if _fits_block(action.latex):
        text: Text = (
            ("Copy this, fix what I misread, and send it:",),
            (CodeBlock(f"/annotate {action.latex}"),),
        )
        return Reply((Card(text),), draft=action.latex)
    advice = ("Fix what I misread in this file, and send it with ", Code("/annotate"), ".")
    return _as_file((advice,), Copy("LaTeX", action.latex))


def _fits_block(source: str) -> bool:
    # A fence inside a block has to be altered to show, and a copy must be exact.
    return len(source) <= _LONGEST_BLOCK and "``" not in source


def _as_file(text: Text, action: Copy) -> Reply:
    return Reply((Card(text, Document(_FILE_NAMES[action.notation], action.source.encode())),))
