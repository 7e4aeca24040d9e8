"""Hand over a formula's source, to paste elsewhere or to correct."""

from bot.actions import Copy, Correct
from bot.context import Context
from bot.replies import Card, Document, Reply
from bot.text import Code, CodeBlock, Text

# Fits a message on every platform, with room for the words around it.
_LONGEST_BLOCK = 1800
_FILE_NAMES = {"LaTeX": "formula.tex", "MathML": "formula.mml"}


def copy(context: Context, action: Copy) -> Reply:
    if _fits_block(context, action.source):
        return Reply((Card(((CodeBlock(action.source),),)),))
    return Reply((_as_file(((f"Here is the {action.notation}, as a file.",),), action),))


def correct(context: Context, action: Correct) -> Reply:
    if _fits_block(context, action.latex):
        lead = ("Copy this, fix what I misread, and send it:",)
        card = Card((lead, (CodeBlock(f"/annotate {action.latex}"),)))
    else:
        advice = ("Fix what I misread in this file, and send it with ", Code("/annotate"), ".")
        card = _as_file((advice,), Copy("LaTeX", action.latex))
    return Reply((card,), draft=action.latex if len(action.latex) <= _LONGEST_BLOCK else None)


def _fits_block(context: Context, source: str) -> bool:
    # A copy must be exact, and a fence inside a block, or a block under a spoiler, has to be altered to show.
    return len(source) <= _LONGEST_BLOCK and "``" not in source and context.visibility != "spoiler"


def _as_file(text: Text, action: Copy) -> Card:
    return Card(text, Document(_FILE_NAMES[action.notation], action.source.encode()))
