"""A reply as Telegram messages, within Telegram's limits."""

from collections.abc import Sequence
from dataclasses import dataclass

from telegram import InlineKeyboardButton, InlineKeyboardMarkup
from telegram.constants import MessageLimit

from adapters.pictures import PictureLimits, fit_picture
from adapters.telegram.markup import fits, to_html
from bot.replies import Button, Card, Document, Picture, Reply
from bot.text import clip

_PHOTO_LIMITS = PictureLimits(bytes=10_000_000, sides=10_000, ratio=20)
# About what a phone shows across one row of buttons, each of which adds some margin.
_ROW_WIDTH = 40
_BUTTON_MARGIN = 5


@dataclass(frozen=True)
class Outgoing:
    """One message. With a photo or a document, `html` is its caption."""

    html: str
    keyboard: InlineKeyboardMarkup | None
    photo: bytes | None = None
    document: Document | None = None


async def compose(reply: Reply, *, spoiler: bool) -> list[Outgoing]:
    """A message for each card, since an album can have no buttons."""
    return [message for card in reply.cards for message in await _compose_card(card, spoiler)]


async def _compose_card(card: Card, spoiler: bool) -> list[Outgoing]:
    keyboard = _keyboard(card.buttons)
    if card.file is None:
        return [Outgoing(to_html(card.text, MessageLimit.MAX_TEXT_LENGTH, spoiler=spoiler), keyboard)]
    if not isinstance(card.file, Picture):
        caption = to_html(card.text, MessageLimit.CAPTION_LENGTH, spoiler=spoiler)
        return [Outgoing(caption, keyboard, document=card.file)]
    photo = await fit_picture(card.file.png, _PHOTO_LIMITS)
    text = to_html(card.text, MessageLimit.MAX_TEXT_LENGTH, spoiler=spoiler)
    if fits(card.text, MessageLimit.CAPTION_LENGTH):
        return [Outgoing(text, keyboard, photo)]
    # Telegram has no alt text, so a photo that is parted from its words is captioned with it.
    alt = to_html(((card.file.alt,),), MessageLimit.CAPTION_LENGTH, spoiler=spoiler)
    return [Outgoing(alt, None, photo), Outgoing(text, keyboard)]


def _keyboard(buttons: Sequence[Button]) -> InlineKeyboardMarkup | None:
    """The buttons of a row are equally wide, so a row holds as many as its longest label allows."""
    rows: list[list[InlineKeyboardButton]] = []
    for button in buttons:
        key = InlineKeyboardButton(clip(button.label, _ROW_WIDTH), callback_data=button.key)
        row = [*rows[-1], key] if rows else []
        if row and len(row) * (max(len(each.text) for each in row) + _BUTTON_MARGIN) <= _ROW_WIDTH:
            rows[-1] = row
        else:
            rows.append([key])
    return InlineKeyboardMarkup(rows) if rows else None
