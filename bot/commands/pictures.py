"""Judge, read and label the formulas in pictures."""

from collections.abc import Sequence
from dataclasses import replace

from bot.actions import Annotate, Numbered
from bot.commands.annotate import annotation_buttons, more_formulas, picture_of
from bot.context import Context
from bot.errors import DownloadError
from bot.files import read_picture
from bot.replies import MAX_BUTTONS, MAX_CARDS, Button, Card, Picture, Reply
from bot.requests import Attachment
from bot.text import Bold
from bot.wording.errors import describe_error
from bot.wording.pictures import describe_report
from engine.errors import TooLargeError, UnreadablePictureError
from engine.values import PictureReport

_MOST_PAGE_BUTTONS = 12


async def inspect_pictures(
    context: Context, pictures: Sequence[Attachment], caption: str, *, unprompted: bool = False
) -> Reply | None:
    """One card for each picture. When `unprompted`, only for those that hold a formula."""
    pictures = pictures[:MAX_CARDS]
    several = len(pictures) > 1
    cards = []
    for number, picture in enumerate(pictures, 1):
        try:
            report = await context.engine.inspect(await read_picture(picture), context.theme, caption)
        except (DownloadError, TooLargeError, UnreadablePictureError) as error:
            if not several:
                raise
            if unprompted:
                continue
            card = Card(describe_error(error))
        else:
            if unprompted and not _has_formula(report):
                continue
            card = _card(context, report, number if several else None, room=MAX_BUTTONS // len(pictures))
        cards.append(replace(card, text=((Bold(f"Picture {number}"),), *card.text)) if several else card)
    return Reply(tuple(cards)) if cards else None


def _has_formula(report: PictureReport) -> bool:
    return any(formula.annotation and (formula.meaningful or formula.sure) for formula in report.formulas)


def _card(context: Context, report: PictureReport, number: int | None, room: int) -> Card:
    text = describe_report(report, brief=True)
    if report.page:
        alt = f"The page, with its {len(report.formulas)} formulas boxed and numbered"
        page = Picture(report.png, alt) if report.png and report.formulas else None
        return Card(text, page, _page_buttons(report, number, min(room, _MOST_PAGE_BUTTONS)))
    annotation = report.formulas[0].annotation if report.formulas else None
    if annotation is None:
        return Card(text)
    buttons = annotation_buttons(context, annotation, number=number, read=True, room=room)
    return Card(text, picture_of(annotation), buttons)


def _page_buttons(report: PictureReport, picture: int | None, room: int) -> tuple[Button, ...]:
    read: list[Numbered] = [
        (number, formula.annotation.latex, formula.sure)
        for number, formula in enumerate(report.formulas, 1)
        if formula.annotation
    ]
    shown = room if len(read) <= room else room - 1
    of = f" of picture {picture}" if picture else ""
    buttons = tuple(Button(f"Annotate {formula[0]}{of}", Annotate([formula])) for formula in read[:shown])
    more = more_formulas(read[shown:])
    return (*buttons, more) if more else buttons
