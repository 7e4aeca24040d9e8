"""A reply as one Discord message, within Discord's limits."""

import io
from dataclasses import dataclass

import discord

from adapters.discord.markup import markdown
from adapters.pictures import PictureLimits, fit_picture
from bot.replies import Document, Picture, Reply
from bot.text import clip

CONTENT_LIMIT = 2000
_DESCRIPTION_LIMIT = 4096
_EMBEDS_LIMIT = 6000
_ALT_LIMIT = 1024
_LABEL_LIMIT = 80
# The limit for each file, shared out so that the request as a whole is under its limit too.
_UPLOAD_LIMIT = 10 * 1024 * 1024

FORM_ID = "correct"


@dataclass(frozen=True)
class Outgoing:
    """Can be sent once: the library closes the files."""

    content: str | None
    embeds: list[discord.Embed]
    files: list[discord.File]
    view: discord.ui.View


async def compose(reply: Reply, *, spoiler: bool) -> Outgoing:
    cards = reply.cards
    files = {
        number: await _file(card.file, number, _UPLOAD_LIMIT // len(cards), spoiler)
        for number, card in enumerate(cards, 1)
        if card.file
    }
    limit = min(_DESCRIPTION_LIMIT, _EMBEDS_LIMIT // len(cards))
    texts = [markdown(card.text, limit, spoiler=spoiler) for card in cards]
    # Plain content is easier to copy on a phone than an embed.
    if len(cards) == 1 and not isinstance(cards[0].file, Picture) and len(texts[0]) <= CONTENT_LIMIT:
        return Outgoing(texts[0], [], list(files.values()), _view(reply))
    embeds = [discord.Embed(description=text) for text in texts]
    # A lone picture goes above its text. Several go with their texts, unless blurred, which embeds cannot be.
    if len(cards) > 1 and not spoiler:
        for number, file in files.items():
            embeds[number - 1].set_image(url=file.uri)
    return Outgoing(None, embeds, list(files.values()), _view(reply))


def correction_form(draft: str) -> discord.ui.Modal:
    form = discord.ui.Modal(title="Fix the reading", custom_id=FORM_ID)
    box: discord.ui.TextInput[discord.ui.Modal] = discord.ui.TextInput(
        custom_id="formula", default=draft, style=discord.TextStyle.paragraph
    )
    form.add_item(discord.ui.Label(text="The formula, as LaTeX or typed text", component=box))
    form.stop()
    return form


def _view(reply: Reply) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for button in reply.buttons:
        view.add_item(discord.ui.Button(label=clip(button.label, _LABEL_LIMIT), custom_id=button.key))
    # The library keeps no stopped view or form. Presses arrive as plain interactions, also after a restart.
    view.stop()
    return view


async def _file(file: Picture | Document, number: int, limit: int, spoiler: bool) -> discord.File:
    if isinstance(file, Document):
        return discord.File(io.BytesIO(file.content), file.name, spoiler=spoiler)
    png = io.BytesIO(await fit_picture(file.png, PictureLimits(limit)))
    return discord.File(png, f"formula-{number}.png", spoiler=spoiler, description=clip(file.alt, _ALT_LIMIT))
