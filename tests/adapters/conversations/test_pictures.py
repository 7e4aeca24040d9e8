"""Pictures and screenshots."""

import pytest

from bot.actions import Annotate
from bot.replies import Button
from bot.requests import Origin, Platform
from tests.adapters.samples import formula_picture, page_picture, photo
from tests.loopback.scene import File

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.mark.parametrize("name", ["formula.png", "formula.jpg"])
async def test_a_picture_in_a_direct_message_is_judged_read_and_labelled(server, student, direct, name):
    asked = await server.say(student, direct, files=[formula_picture(name=name)]).answered()
    assert asked.said.startswith("A meaningful formula.")
    assert "Pythagorean" in asked.said
    assert asked.shown[-1].rendered.code[0].replace(" ", "").replace("{2}", "2") == "a^2+b^2=c^2"


async def test_a_picture_goes_with_the_command_or_is_pointed_at(server, student, group):
    attached = server.command(student, group, "annotate", files=[formula_picture()])
    posted = server.say(server.user(), group, files=[formula_picture()])
    assert not posted.delivered
    for asked in (attached, server.point_at(student, posted)):
        assert "Pythagorean" in (await asked.answered()).said


async def test_a_picture_that_is_no_formula_is_told_why(server, student, direct):
    asked = await server.say(student, direct, files=[photo()]).answered()
    assert asked.said.startswith("Not a meaningful formula: ")
    assert "crop the picture" in asked.said


async def test_a_damaged_picture_is_refused(server, student, direct):
    asked = await server.say(student, direct, files=[File("broken.png", b"\x89PNG and no more")]).answered()
    assert "Send a PNG or JPEG picture" in asked.said


async def test_an_album_gets_one_answer_with_each_picture(server, student, direct):
    files = [formula_picture(), File("broken.png", b"?"), formula_picture("E = m c^2")]
    asked = server.say(student, direct, files=files)
    await asked.until(lambda: "Delete" in asked.buttons)
    first, second, third = asked.said.split("Picture ")[1:]
    assert "Pythagorean" in first
    assert "Send a PNG" in second
    assert "energy" in third


async def test_a_screenshot_is_boxed_and_each_formula_can_be_annotated(server, student, direct):
    asked = await server.say(student, direct, files=[page_picture()]).answered()
    assert asked.said.startswith("I found 2 formulas on this page.")
    assert len(asked.pictures) == 1
    second = await server.press(student, asked, "Annotate 2").answered()
    assert "Pythagorean" in second.said
    assert "Fix reading" in second.buttons


async def test_a_doubtful_reading_behind_a_button_stays_doubtful(stage, server, student, direct):
    asked = await server.say(student, direct, "/help").answered()
    button = Button("Annotate 1", Annotate([(1, "a^2+b^2=c^2", False)]))
    origin = Origin(Platform(stage.bot.name.lower()), str(student.id), str(direct.id), direct=True)
    stage.store.add_answer(origin, None, "", "public", [button])
    asked.shown[0].buttons[button.label] = button.key
    annotated = await server.press(student, asked, button.label).answered()
    assert "I am not sure I read it right" in annotated.said
    assert "Resembles Pythagorean" in annotated.said


async def test_a_reading_can_be_corrected(stage, server, student, group):
    asked = await server.command(student, group, "annotate", files=[formula_picture()]).answered()
    offered = await server.press(student, asked, "Fix reading").answered()
    draft = offered.form if stage.on_discord else offered.shown[0].rendered.code[0]
    fixed = draft.replace("=", "-2ab\\cos C=")
    corrected = server.submit(offered, fixed) if stage.on_discord else server.say(student, group, fixed)
    assert "Law of cosines" in (await corrected.answered()).said
