"""Short answers to text that is still being typed, for the user to pick one and send it."""

import contextlib
from dataclasses import dataclass

from bot.terms import names_concept
from bot.text import Code, Text, clip, paragraphs, plain
from bot.wording.concepts import describe_concept
from bot.wording.labels import describe_annotation, name_line
from engine.errors import NoFormulaError
from engine.facade import Engine
from engine.values import Annotation

_MOST_PREVIEWS = 5


@dataclass(frozen=True)
class Preview:
    """`title` and `summary` are shown in the list, and `text` is sent when it is picked."""

    title: str
    summary: str
    text: Text


async def previews(engine: Engine, typed: str) -> list[Preview]:
    """The formulas in the text, or else the catalogue's concepts for it. No keystroke reaches the web."""
    if not await names_concept(engine, typed):
        with contextlib.suppress(NoFormulaError):
            return [_preview(annotation) for annotation in (await engine.annotate(typed))[:_MOST_PREVIEWS]]
    concepts = [await engine.explain(name) for name in (await engine.suggest(typed))[:_MOST_PREVIEWS]]
    return [Preview(concept.name, concept.meaning, describe_concept(concept)) for concept in concepts]


def _preview(annotation: Annotation) -> Preview:
    whole = next((label for label in annotation.labels if label.whole), None)
    title = plain((name_line(whole),)) if whole else "Send this formula, with the names of its parts"
    formula = ((Code(annotation.text),),)
    return Preview(title, clip(annotation.text, 100), paragraphs((formula, describe_annotation(annotation))))
