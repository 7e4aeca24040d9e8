"""Name a typed formula and its parts."""

from collections.abc import Sequence
from dataclasses import replace

from bot.actions import Annotate, Copy, Correct, Explain, Numbered
from bot.context import Context
from bot.errors import CutOffError
from bot.replies import MAX_BUTTONS, Button, Card, Picture, Reply
from bot.requests import Content
from bot.wording.labels import describe_annotation, in_reading_order, mark, numbered
from bot.wording.pictures import describe_reading
from engine.errors import NoFormulaError, UnreadableFormulaError
from engine.values import Annotation

# Cards shown at once. The rest wait behind a button.
FIRST_FEW = 3
_MOST_EXPLAIN_BUTTONS = 6


async def annotate_text(context: Context, content: Content) -> Reply:
    if content.cut_off:
        raise CutOffError
    annotations = await _best_reading(context, content)
    several = len(annotations) > 1
    cards = [
        _card(context, annotation, number if several else None, sure=None)
        for number, annotation in enumerate(annotations[:FIRST_FEW], 1)
    ]
    rest = [(number, each.latex, None) for number, each in enumerate(annotations, 1)][FIRST_FEW:]
    return with_more(cards, more_formulas(rest))


async def annotate_again(context: Context, action: Annotate) -> Reply:
    """Annotate the formulas behind a button."""
    several = len(action.formulas) > 1
    cards = []
    for number, latex, sure in action.formulas[:FIRST_FEW]:
        annotation, *_ = await context.engine.annotate(f"$${latex}$$ {action.words}", context.theme)
        if sure is False:
            labels = tuple(replace(label, certainty="resembles") for label in annotation.labels)
            annotation = replace(annotation, labels=labels)
        cards.append(_card(context, annotation, number if several else None, sure))
    return with_more(cards, more_formulas(action.formulas[FIRST_FEW:]))


def more_formulas(rest: Sequence[Numbered]) -> Button | None:
    return Button(f"More formulas ({len(rest)})", Annotate(rest)) if rest else None


def with_more(cards: Sequence[Card], more: Button | None) -> Reply:
    *first, last = cards
    return Reply((*first, replace(last, buttons=(*last.buttons, more)) if more else last))


def picture_of(annotation: Annotation) -> Picture | None:
    return Picture(annotation.png, f"The formula {annotation.text}") if annotation.png else None


def annotation_buttons(
    context: Context, annotation: Annotation, *, number: int | None, read: bool, room: int
) -> tuple[Button, ...]:
    """At most `room` buttons. A formula that was `read` from a picture can be corrected."""
    of = f" {number}" if number else ""
    tools = [
        *([Button(f"Fix reading{of}", Correct(annotation.latex))] if read else []),
        Button(f"Copy LaTeX{of}", Copy("LaTeX", annotation.latex)),
        Button(f"Copy MathML{of}", Copy("MathML", annotation.mathml)),
    ][:room]
    explain: dict[str, Button] = {}
    for label in in_reading_order(annotation.labels):
        # A button cannot be hidden, so under a spoiler it must not give the name away.
        name = "" if context.visibility == "spoiler" else label.name
        title = f"Explain{of}: " if number else "Explain "
        explain.setdefault(
            label.concept, Button(title + ((mark(label) + name).strip() or "it"), Explain(label.concept))
        )
    return (*list(explain.values())[: min(_MOST_EXPLAIN_BUTTONS, room - len(tools))], *tools)


def _card(context: Context, annotation: Annotation, number: int | None, sure: bool | None) -> Card:
    text = describe_annotation(annotation) if sure is None else describe_reading(annotation, sure=sure)
    room = (MAX_BUTTONS - 1) // (FIRST_FEW if number else 1)
    return Card(
        numbered(number, text) if number else text,
        picture_of(annotation),
        annotation_buttons(context, annotation, number=number, read=sure is not None, room=room),
    )


async def _best_reading(context: Context, content: Content) -> tuple[Annotation, ...]:
    """Bold that was typed as `**` looks the same as bold from a menu, so both readings get a try."""
    if content.as_shown is None:
        return await context.engine.annotate(content.text, context.theme)
    try:
        return await context.engine.annotate(content.text, context.theme)
    except (NoFormulaError, UnreadableFormulaError):
        return await context.engine.annotate(content.as_shown, context.theme)
