"""What an answer holds, and what its buttons do."""

import io

import pytest
from PIL import Image

from tests.adapters.stage import PYTHAGORAS, QUADRATIC
from tests.loopback.scene import File

pytestmark = pytest.mark.asyncio(loop_scope="module")

FIVE = [QUADRATIC, PYTHAGORAS, "E=mc^2", r"A=\pi r^2", r"e^{i\pi}+1=0"]


async def test_work_is_acknowledged_before_it_is_done(stage, server, student, direct):
    for ask in (
        lambda: server.command(student, direct, "annotate", QUADRATIC),
        lambda: server.say(student, direct, QUADRATIC),
    ):
        with stage.runner.held():
            asked = ask()
            await asked.until(lambda asked=asked: asked.acknowledged_after is not None)
            assert not asked.messages
        assert "Quadratic formula" in (await asked.answered()).said


async def test_an_answer_has_names_meanings_letters_and_links(stage, server, student, group):
    asked = await server.command(student, group, "annotate", QUADRATIC).answered()
    assert "① " in asked.said
    assert "real roots" in asked.said
    assert "• x: " in asked.said
    assert all(link.startswith("https://en.wikipedia.org/") for link in asked.shown[-1].rendered.links)
    assert asked.shown[-1].rendered.links
    # Telegram has no alt text, and a caption takes its place.
    assert (
        asked.pictures[0].alt.startswith("The formula x")
        if stage.on_discord
        else asked.shown[0].rendered.text
    )


async def test_a_slip_is_pointed_out(server, student, group):
    asked = await server.command(student, group, "annotate", QUADRATIC.replace("-4", "+4")).answered()
    assert "Resembles Quadratic formula, which has" in asked.said


async def test_a_formula_without_a_name_is_still_shown(server, student, group):
    asked = await server.command(student, group, "annotate", "q = w z + 17 j").answered()
    assert "I don't know a name" in asked.said
    assert asked.pictures


async def test_a_part_is_explained_with_related_formulas(server, student, group):
    asked = await server.command(student, group, "annotate", QUADRATIC).answered()
    explained = await server.press(server.user(), asked, "Discriminant").answered()
    assert explained.said.startswith("Discriminant (")
    assert explained.pictures
    related = explained.buttons[0]
    assert (await server.press(student, explained, related).answered()).said.startswith(related)


async def test_a_formula_can_be_copied_as_latex_or_mathml(server, student, group):
    asked = await server.command(student, group, "annotate", "x = (-b ± sqrt(b^2-4ac))/(2a)").answered()
    for notation, sign in (("LaTeX", r"\sqrt"), ("MathML", "<msqrt>")):
        (source,) = (await server.press(student, asked, notation).answered()).shown[0].rendered.code
        assert sign in source
        assert (
            "Quadratic formula" in (await server.command(student, group, "annotate", source).answered()).said
        )


async def test_a_very_wide_formula_stays_legible_and_is_copied_as_a_file(server, student, group):
    wide = "y=" + "+".join(f"a_{{{term}}}x^{{{term}}}" for term in range(150))
    asked = await server.command(student, group, "annotate", wide).answered()
    width, height = Image.open(io.BytesIO(asked.pictures[0].content)).size
    assert width <= 20 * height
    (file,) = (await server.press(student, asked, "MathML").answered()).shown[0].files
    assert file.name == "formula.mml"
    assert file.content.endswith(b"</math>")


async def test_non_latin_words_are_drawn_as_themselves(server, student, group):
    first, second = [
        await server.command(student, group, "annotate", rf"\text{{{word}}} = x").answered()
        for word in ("速度", "距離")
    ]
    # Boxes in place of missing glyphs would make the two pictures the same.
    assert first.pictures[0].content != second.pictures[0].content


async def test_several_formulas_come_a_few_at_a_time(server, student, group):
    asked = await server.command(
        student, group, "annotate", " and ".join(f"${each}$" for each in FIVE)
    ).answered()
    assert len(asked.pictures) == 3
    assert "2. Pythagorean" in asked.said
    rest = await server.press(student, asked, "More formulas (2)").answered()
    assert len(rest.pictures) == 2
    assert "5. Euler" in rest.said


async def test_long_answers_fit_the_platform(server, student, group):
    crowded = QUADRATIC + r"+\sin^2 x+\cos^2 x+\sqrt{(x_2-x_1)^2+(y_2-y_1)^2}+\frac{1}{1+e^{-t}}"
    text = File("all.tex", f"$${crowded}+\\frac{{1}}{{2}}mv^2$$\n".encode() * 4)
    asked = await server.command(student, group, "annotate", files=[text]).answered()
    assert len(asked.pictures) == 3
    assert asked.buttons[-1] == "Delete"


async def test_search_shows_the_first_few_and_the_rest_on_request(server, student, group):
    asked = await server.command(student, group, "formulas", "area").answered()
    assert len(asked.pictures) == 3
    assert asked.said.count("Source: ") == 3
    more = await server.press(student, asked, "More results").answered()
    assert more.said.startswith("4. ")
    annotated = await server.press(student, asked, "Annotate 1").answered()
    assert annotated.said.splitlines()[0] == asked.said.splitlines()[0].removeprefix("1. ")


async def test_an_unknown_term_gets_the_nearest_names(server, student, group):
    asked = await server.command(student, group, "formulas", "quadratic banana smoothie").answered()
    assert "I found no formula" in asked.said
    assert not asked.pictures
    nearest = asked.buttons[0]
    assert f"1. {nearest}" in (await server.press(student, asked, nearest).answered()).said


@pytest.mark.parametrize("command", ["annotate", "formulas"])
async def test_users_text_never_becomes_a_mention_a_link_or_markup(server, student, group, command):
    bait = "@everyone https://evil.example [a](http://b.example) <b>hi</b> /start"
    text = rf"\text{{{bait}}}^2 + b^2 = c^2" if command == "annotate" else bait
    asked = await server.command(student, group, command, text).answered()
    for message in asked.shown:
        assert not message.rendered.mentions
        assert not [link for link in message.rendered.links if "example" in link]
    assert command == "annotate" or bait in asked.said


async def test_only_the_asker_or_a_moderator_can_delete(server, student, group):
    for remover in (student, server.user(admin=True)):
        asked = await server.command(student, group, "formulas", "area").answered()
        refused = await server.press(server.user(), asked, "Delete").answered()
        assert "Only the one who asked, or a moderator" in refused.said
        assert asked.shown
        await server.press(remover, asked, "Delete").until(lambda asked=asked: not asked.shown)


async def test_a_private_answer_is_seen_by_the_asker_alone(server, student, group, direct):
    asked = await server.command(student, group, "annotate", QUADRATIC, hide="private").answered()
    assert "Quadratic formula" in asked.said
    assert all(message.ephemeral or message.chat is direct for message in asked.shown)


async def test_a_private_answer_that_cannot_be_sent_is_not_made_public(server):
    stranger = server.user(blocked=True)
    asked = await server.say(
        stranger, server.group(bot_is_admin=True), f"/private {QUADRATIC}", mention=True
    ).answered()
    assert asked.said.startswith("I can't write to you privately")


async def test_editing_a_question_to_be_private_takes_the_answer_out_of_the_group(server, student, direct):
    asked = await server.say(student, server.group(bot_is_admin=True), PYTHAGORAS, mention=True).answered()
    server.edit(asked, f"/private {PYTHAGORAS}")
    assert [message.chat for message in (await asked.answered(2)).shown] == [direct]


async def test_a_spoiler_hides_the_picture_the_words_and_the_names_on_buttons(server, student, group):
    asked = await server.command(student, group, "annotate", QUADRATIC, hide="spoiler").answered()
    explained = await server.press(student, asked, "Explain ①").answered()
    for answer in (asked, explained):
        assert all(message.rendered.hidden for message in answer.shown)
        assert [picture.spoiler for picture in answer.pictures] == [True]
        assert not [label for label in answer.buttons if "Quadratic" in label or "Discriminant" in label]


async def test_a_copy_from_under_a_spoiler_is_exact(server, student, group):
    public, hidden = [
        await server.command(student, group, "annotate", PYTHAGORAS, hide=hide).answered()
        for hide in (None, "spoiler")
    ]
    (source,) = (await server.press(student, public, "MathML").answered()).shown[0].rendered.code
    (file,) = (await server.press(student, hidden, "MathML").answered()).shown[0].files
    assert file.content.decode() == source


async def test_editing_the_question_updates_the_answer(server, student, direct):
    asked = await server.say(student, direct, r"\frac{a}{").answered()
    for times, (text, expected) in enumerate(
        ((PYTHAGORAS, "Pythagorean"), ("E=mc^2", "energy"), ("/help", "Stuck on a formula?")), 2
    ):
        server.edit(asked, text)
        await asked.answered(times)
        assert expected in asked.said
        assert len(asked.shown) == 1


async def test_an_edit_that_changes_nothing_gets_no_second_answer(server, student, direct):
    asked = await server.say(student, direct, PYTHAGORAS).answered()
    server.edit(asked, PYTHAGORAS)
    await server.say(student, direct, QUADRATIC).answered()
    assert asked.answers == 1


async def test_an_edit_during_the_work_leaves_one_answer(stage, server, student, direct):
    with stage.runner.held():
        asked = server.say(student, direct, PYTHAGORAS)
        await stage.runner.entered.acquire()
        server.edit(asked, "E=mc^2")
    await asked.answered(2)
    assert len(asked.shown) == 1
    assert "Pythagorean" not in asked.said
