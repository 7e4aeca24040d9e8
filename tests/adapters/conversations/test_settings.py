"""Settings, the opt-in to unprompted checks, and what outlives a restart."""

import io

import pytest
from PIL import Image

from tests.adapters.samples import formula_picture, photo
from tests.adapters.stage import PLATFORMS, QUADRATIC, fake, running
from tests.loopback.scene import File

pytestmark = pytest.mark.parametrize("platform", PLATFORMS)


async def is_dark(server, user):
    asked = await server.say(user, server.direct(user), QUADRATIC).answered()
    return Image.open(io.BytesIO(asked.pictures[0].content)).convert("L").getpixel((0, 0)) < 128


async def test_themes_and_buttons_survive_a_restart_until_they_are_erased(platform, tmp_path):
    async with fake(platform) as server:
        student, other, group = server.user(), server.user(), server.group()
        async with running(server, store=tmp_path / "bot.db"):
            settings = await server.command(student, group, "settings").answered()
            assert "Your pictures: light" in settings.said
            await server.press(student, settings, "Use dark").answered()
            assert "Your pictures: dark" in settings.said
            asked = await server.command(student, group, "annotate", QUADRATIC).answered()
        async with running(server, store=tmp_path / "bot.db"):
            assert await is_dark(server, student)
            assert not await is_dark(server, other)
            assert r"\sqrt" in (await server.press(student, asked, "LaTeX").answered()).said

            assert "I erased" in (await server.command(student, group, "forget").answered()).said
            assert "expired" in (await server.press(student, asked, "LaTeX").answered()).said
            assert not await is_dark(server, student)


async def test_settings_say_when_the_bot_cannot_see_pictures(platform):
    async with fake(platform) as server, running(server):
        student, group = server.user(), server.group()
        assert (
            "I cannot see pictures here" in (await server.command(student, group, "settings").answered()).said
        )
        assert not server.say(student, group, files=[photo()]).delivered


async def test_pictures_are_checked_unprompted_only_where_an_admin_opted_in(platform):
    switch, options = ({"message_intent": True}, {"read_messages": True})
    if platform == "telegram":
        switch, options = ({"privacy": False}, {})
    async with fake(platform, **switch) as server, running(server, **options) as stage:
        student, admin, group = server.user(), server.user(admin=True), server.group()
        await stage.assert_silent_about(server.say(student, group, files=[formula_picture()]))

        settings = await server.command(admin, group, "settings").answered()
        assert "cannot see" not in settings.said
        assert "Only the admins" in (await server.press(student, settings, "Check every").answered()).said
        await server.press(admin, settings, "Check every").answered()

        for chat in (group, server.group(parent=group)):
            assert (
                "Pythagorean" in (await server.say(student, chat, files=[formula_picture()]).answered()).said
            )
        for file in (photo(), File("broken.png", b"?")):
            await stage.assert_silent_about(server.say(student, group, files=[file]))
        await stage.assert_silent_about(server.say(student, server.group(), files=[formula_picture()]))

        await server.press(admin, settings, "Stop checking").answered()
        await stage.assert_silent_about(server.say(student, group, files=[formula_picture()]))
