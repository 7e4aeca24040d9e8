"""Explain one named formula or part in depth."""

from bot.actions import Explain
from bot.context import Context
from bot.replies import Button, Card, Picture, Reply
from bot.wording.concepts import describe_concept

_MOST_RELATED_BUTTONS = 6


async def explain(context: Context, action: Explain) -> Reply:
    explanation = await context.engine.explain(action.concept, context.theme)
    alt = f"{explanation.name}: {'; '.join(explanation.forms)}"
    picture = Picture(explanation.png, alt) if explanation.png else None
    # Under a spoiler, the names on these buttons would hint at the answer.
    related = () if context.visibility == "spoiler" else explanation.related[:_MOST_RELATED_BUTTONS]
    buttons = tuple(Button(name, Explain(name)) for name in related)
    return Reply((Card(describe_concept(explanation), picture, buttons),))
