"""Replies larger than the engine makes today still fit each platform."""

import io
import random

from PIL import Image

from adapters.discord import outgoing as discord_outgoing
from adapters.pictures import PictureLimits, fit_picture
from adapters.telegram import outgoing as telegram_outgoing
from bot.actions import Delete
from bot.replies import MAX_BUTTONS, MAX_CARDS, Button, Card, Picture, Reply
from bot.text import Bold
from tests.loopback.telegram.formatting import render


def png(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def largest_reply():
    text = tuple((Bold("𝑥*" * 20), "<&>" * 20) for _ in range(200))
    picture = Picture(png(Image.new("RGB", (4000, 30), "navy")), "𝑥" * 3000)
    buttons = tuple(Button("long " * 40, Delete()) for _ in range(MAX_BUTTONS + 1))
    return Reply((*[Card(text, picture)] * (MAX_CARDS - 1), Card(text, picture, buttons)))


async def test_the_largest_reply_is_one_discord_message():
    message = await discord_outgoing.compose(largest_reply(), spoiler=False)
    assert sum(map(len, message.embeds)) <= 6000
    assert [embed.image.url for embed in message.embeds] == [file.uri for file in message.files]
    assert max(len(file.description) for file in message.files) == 1024
    assert {len(button.label) for button in message.view.children} == {80}


async def test_on_telegram_words_too_long_for_a_caption_follow_their_padded_picture():
    *_, photo, words = await telegram_outgoing.compose(largest_reply(), spoiler=False)
    padded = Image.open(io.BytesIO(photo.photo))
    assert padded.size == (4000, 200)
    assert padded.getcolors() == [(800_000, (0, 0, 128))]
    assert render(photo.html)[1] <= 1024
    assert render(words.html)[1] <= 4096
    assert words.html.count("<b>") <= 100
    assert (photo.keyboard, len(words.keyboard.inline_keyboard)) == (None, MAX_BUTTONS + 1)


async def test_a_picture_is_scaled_down_only_if_it_must_be():
    noise = png(Image.frombytes("RGB", (200, 200), random.Random(0).randbytes(120_000)))
    assert await fit_picture(noise, PictureLimits(len(noise))) is noise
    assert len(await fit_picture(noise, PictureLimits(50_000))) <= 50_000
    assert (
        sum(Image.open(io.BytesIO(await fit_picture(noise, PictureLimits(len(noise), sides=300)))).size)
        <= 300
    )
