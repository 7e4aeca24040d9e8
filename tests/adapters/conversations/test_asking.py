"""The ways to get a formula or a term to the bot."""

import pytest

from tests.adapters.stage import PYTHAGORAS, QUADRATIC
from tests.loopback.scene import File

pytestmark = pytest.mark.asyncio(loop_scope="module")

PRESENTATION = (
    "<math><mi>x</mi><mo>=</mo><mfrac><mrow><mo>−</mo><mi>b</mi><mo>±</mo><msqrt><msup><mi>b</mi><mn>2</mn>"
    "</msup><mo>−</mo><mn>4</mn><mi>a</mi><mi>c</mi></msqrt></mrow><mrow><mn>2</mn><mi>a</mi></mrow></mfrac></math>"
)
CONTENT = (
    "<math><apply><eq/><ci>x</ci><apply><divide/><apply><csymbol>plusminus</csymbol><apply><minus/><ci>b</ci>"
    "</apply><apply><root/><apply><minus/><apply><power/><ci>b</ci><cn>2</cn></apply><apply><times/><cn>4</cn>"
    "<ci>a</ci><ci>c</ci></apply></apply></apply></apply><apply><times/><cn>2</cn><ci>a</ci></apply></apply>"
    "</apply></math>"
)
LONG_MATHML = PRESENTATION.replace("<mi>", f'<mi class="{"word " * 150}" id="letter">')


@pytest.mark.parametrize("formula", [QUADRATIC, "x = (-b ± sqrt(b^2-4ac))/(2a)", PRESENTATION, CONTENT])
async def test_the_command_names_a_formula_in_any_notation(server, student, group, formula):
    asked = await server.command(student, group, "annotate", formula).answered()
    assert "Quadratic formula" in asked.said
    assert "Discriminant" in asked.said
    assert len(asked.pictures) == 1


async def test_a_direct_message_needs_no_command(server, student, direct):
    formula = await server.say(student, direct, f"what is ${QUADRATIC}$?").answered()
    assert "Quadratic formula" in formula.said
    term = await server.say(student, direct, "kernel density estimation").answered()
    assert "1. Kernel density" in term.said
    assert term.pictures


@pytest.mark.parametrize(
    ("text", "beginning"),
    [
        ("Gamma function", "1. Gamma function"),
        ("what is the Cauchy–Schwarz inequality?", "1. Cauchy–Schwarz inequality"),
        ("pH", "1. pH"),
        ("p-norm", "1. p-norm"),
        ("sin x", "Sine"),
        ("cos(x)", "Cosine"),
        ("sinx", "Sine"),
    ],
)
async def test_a_name_that_reads_as_maths_is_looked_up(server, student, direct, text, beginning):
    assert (await server.say(student, direct, text).answered()).said.startswith(beginning)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("hi", "Stuck on a formula?"),
        ("Help me!", "Stuck"),
        ("hey, can you help with my homework?", "Stuck"),
        ("thanks! 🙏", "welcome"),
    ],
)
async def test_a_greeting_or_thanks_is_no_term_to_look_up(server, student, direct, text, answer):
    assert answer in (await server.say(student, direct, text).answered()).said


async def test_a_mention_works_where_the_platform_delivers_it(stage, server, student):
    # Telegram's privacy mode withholds mentions, unless the bot is an admin.
    asked = await server.say(student, server.group(bot_is_admin=True), QUADRATIC, mention=True).answered()
    assert "Quadratic formula" in asked.said
    assert server.say(student, server.group(), "hello", mention=True).delivered == stage.on_discord


async def test_a_bare_mention_gets_help(server, student):
    asked = await server.say(student, server.group(bot_is_admin=True), mention=True).answered()
    assert "Try a formula" in asked.buttons


async def test_talk_in_a_group_gets_no_answer(stage, server, student):
    await stage.assert_silent_about(server.say(student, server.group(bot_is_admin=True), QUADRATIC))


async def test_someone_elses_formula_can_be_pointed_at(server, student, group):
    posted = server.say(server.user(), group, f"I am stuck on ${QUADRATIC}$")
    assert not posted.delivered
    assert "Quadratic formula" in (await server.point_at(student, posted).answered()).said


async def test_a_reply_whose_target_is_withheld_is_told_the_way(stage, server, student):
    group = server.group(basic=True)
    posted = server.say(server.user(), group, QUADRATIC)
    asked = server.say(student, group, "/annotate", quoting=posted, mention=stage.on_discord)
    assert "For someone else's message" in (await asked.answered()).said


async def test_a_reply_to_the_bot_is_answered_only_if_it_holds_a_formula(stage, server, student, group):
    first = await server.command(student, group, "annotate", PYTHAGORAS).answered()
    for chatter in ("thanks, that helped", "+1", "10/10"):
        await stage.assert_silent_about(server.say(student, group, chatter, quoting=first.shown[0]))
    second = await server.say(student, group, QUADRATIC, quoting=first.shown[0]).answered()
    assert "Quadratic formula" in second.said


async def test_a_long_paste_is_read_whole(server, student, direct):
    assert len(LONG_MATHML) > 4096
    asked = await server.say(student, direct, LONG_MATHML).answered()
    assert "Quadratic formula" in asked.said
    assert len(asked.pictures) == 1


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("message.txt", PRESENTATION, "utf-8"),
        ("equation.MML", PRESENTATION, "utf-16"),
        ("equation.xml", f'<?xml version="1.0" encoding="UTF-8"?>\r\n{PRESENTATION}\r\n', "utf-8-sig"),
        ("homework.tex", f"\\[\r\n{QUADRATIC}\r\n\\]\r\n", "utf-8"),
        ("notes.txt", "x = (-b ± sqrt(b²-4ac))/(2a)\r\n", "cp1252"),
    ],
)
async def test_a_text_file_is_read_as_windows_saves_it(server, student, group, name, text, encoding):
    asked = server.command(student, group, "annotate", files=[File(name, text.encode(encoding))])
    assert (await asked.answered()).said.startswith("Quadratic formula")


@pytest.mark.parametrize(
    ("typed", "latex"),
    [
        ("a**2 + b**2 = c**2", "a^2+b^2=c^2"),
        ("||v|| = 1", r"\|v\|=1"),
        ("`a**2 + b**2 = c**2`", "a^2+b^2=c^2"),
    ],
)
async def test_signs_that_look_like_formatting_are_kept(server, student, direct, typed, latex):
    async def copied(formula):
        asked = await server.say(student, direct, formula).answered()
        return (await server.press(student, asked, "LaTeX").answered()).said

    assert await copied(typed) == await copied(f"${latex}$")


async def test_the_answer_stays_in_its_thread(server, student, group):
    thread = server.group(parent=group, bot_is_admin=True)
    for asked in (
        server.command(student, thread, "annotate", QUADRATIC),
        server.say(student, thread, QUADRATIC, mention=True),
    ):
        assert [message.chat for message in (await asked.answered()).shown] == [thread]
    empty = await server.command(student, thread, "annotate").answered()
    assert "Send a formula or a picture" in empty.said


async def test_typing_a_term_brings_suggestions(server, student):
    typed = await server.complete(student, "kernel dens").answered()
    assert next(iter(typed.choices)).startswith("Kernel density")
    assert "Gamma function" in (await server.complete(student, "gamma function").answered()).choices


@pytest.mark.parametrize("command", ["help", "start"])
async def test_help_teaches_by_examples_that_can_be_tapped(server, student, group, command):
    shown = await server.command(student, group, command).answered()
    for label, expected in (
        ("a formula", "Discriminant"),
        ("slip", "Resembles Quadratic"),
        ("search", "Kernel"),
    ):
        assert expected in (await server.press(student, shown, label).answered()).said
    examples = [code.split(" ", 1) for code in shown.shown[0].rendered.code if " " in code]
    assert len(examples) == 2
    for name, text in examples:
        assert (await server.command(student, group, name[1:], text).answered()).pictures


@pytest.mark.parametrize(
    ("command", "text", "files", "advice"),
    [
        ("annotate", "", [], "as in /annotate"),
        ("annotate", "could you help me with my homework", [], "I see no formula"),
        ("annotate", r"\frac{a}{", [], "send it again"),
        ("annotate", "", [File("sheet.pdf", b"%PDF")], "send a screenshot"),
        ("annotate", "", [File("huge.png", b"", size=21 * 1024 * 1024)], "larger than 20 MB. Send just"),
        ("annotate", "", [File("huge.tex", b"", size=2 * 1024 * 1024)], "larger than 1 MB. Send just"),
        ("formulas", "x" * 300, [], "Send just the part"),
    ],
)
async def test_an_error_says_what_to_do_next(server, student, direct, command, text, files, advice):
    asked = await server.command(student, direct, command, text, files=files).answered()
    assert advice in asked.said.replace("\n", " ")


async def test_an_unknown_command_points_to_help(server, student, direct):
    assert "/help" in (await server.say(student, direct, "/solve x=1").answered()).said
