"""Find the formulas for a term."""

import re
from dataclasses import replace

from bot.actions import Annotate, Search
from bot.commands.annotate import FIRST_FEW, with_more
from bot.context import Context
from bot.errors import NoTermError
from bot.replies import Button, Card, Picture, Reply
from bot.requests import Message
from bot.text import paragraphs
from bot.wording.search import describe_found, describe_missing, describe_results
from engine.values import FoundFormula

_MOST_NEAREST_BUTTONS = 5


async def formulas(context: Context, message: Message) -> Reply:
    """`/formulas`, for its own words or else those of the message that it replies to."""
    for content in filter(None, (message.content, message.quoted)):
        if term := " ".join((content.as_shown or content.text).split()):
            return await search(context, Search(term))
    raise NoTermError


async def search(context: Context, action: Search) -> Reply:
    results = await context.engine.formulas(action.term, context.theme)
    end = action.start + FIRST_FEW
    cards = [_card(rank, found) for rank, found in enumerate(results.formulas, 1)][action.start : end]
    if not cards:
        nearest = tuple(Button(name, Search(name)) for name in results.nearest[:_MOST_NEAREST_BUTTONS])
        return Reply((Card(describe_results(action.term, results), buttons=nearest),))
    cards[-1] = replace(cards[-1], text=paragraphs((cards[-1].text, describe_missing(results))))
    left = len(results.formulas) - end
    return with_more(cards, Button(f"More results ({left})", Search(action.term, end)) if left > 0 else None)


def _card(rank: int, found: FoundFormula) -> Card:
    picture = Picture(found.png, f"{found.name}: {found.latex or 'a formula'}") if found.png else None
    if not found.latex:
        return Card(describe_found(rank, found), picture)
    # Only the name's words: any maths in a page's heading would be read as a second formula.
    annotate = Annotate([(rank, found.latex, None)], " ".join(re.findall(r"[^\W\d_]+", found.name)))
    return Card(describe_found(rank, found), picture, (Button(f"Annotate {rank}", annotate),))
