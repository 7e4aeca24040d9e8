"""What only Telegram has: polling and webhooks, privacy mode, split messages and inline mode."""

import asyncio

import aiohttp
import pytest
from aiohttp.test_utils import unused_port

from adapters.base import SetupError
from adapters.telegram.webhook import Webhook
from tests.adapters.samples import formula_picture
from tests.adapters.stage import PYTHAGORAS, QUADRATIC, fake, running


@pytest.fixture
async def server():
    async with fake("telegram") as server:
        yield server


async def test_a_webhook_takes_only_calls_with_its_secret(server):
    port = unused_port()
    webhook = Webhook(f"http://127.0.0.1:{port}/hook", "s3cret", port=port)
    async with running(server, webhook=webhook), aiohttp.ClientSession() as session:
        student = server.user()
        assert (await server.say(student, server.direct(student), PYTHAGORAS).answered()).pictures
        for headers in ({}, {"X-Telegram-Bot-Api-Secret-Token": "guess"}):
            async with session.post(webhook.url, json={"update_id": 9}, headers=headers) as response:
                assert response.status == 403
    assert not server.counts["getUpdates"]


async def test_a_webhook_that_telegram_refuses_is_explained(server):
    port = unused_port()
    webhook = Webhook(f"http://127.0.0.1:{port}/hook", "no spaces allowed", port=port)
    with pytest.raises(SetupError, match=r"refused the webhook: .*unallowed characters"):
        async with running(server, webhook=webhook, wait=False) as stage:
            await stage.task


async def test_a_second_poller_is_explained(server):
    server.updates.has_rival = True
    with pytest.raises(SetupError, match="Another program is using"):
        async with running(server) as stage:
            await stage.task


async def test_an_update_that_is_delivered_again_after_a_restart_is_not_answered_again(server, tmp_path):
    student = server.user()
    async with running(server, store=tmp_path / "bot.db"):
        asked = await server.say(student, server.direct(student), PYTHAGORAS).answered()
    server.updates.push(server.updates.last)
    async with running(server, store=tmp_path / "bot.db"):
        await server.say(student, server.direct(student), QUADRATIC).answered()
    assert asked.answers == 1


@pytest.mark.parametrize("fault", ["503", "late 5xx", "504"])
async def test_a_message_is_sent_again_only_if_it_cannot_have_been_posted(server, fault):
    async with running(server) as stage:
        student = server.user()
        server.fail(fault)
        asked = server.say(student, server.direct(student), QUADRATIC)
        await stage.next_result("ok", "failed")
        assert len(asked.messages) == 1


async def test_a_chat_that_must_wait_does_not_hold_up_the_others(server):
    async with running(server, paced=True):
        first, second = server.user(), server.user()
        server.retry_after = 2
        server.fail("429")
        held = server.say(first, server.direct(first), "/help")
        await server.say(second, server.direct(second), "/help").answered()
        assert (server.counts["429"], held.answers) == (1, 0)
        await held.answered()


async def test_a_burst_within_the_real_rate_limits_is_delivered_whole():
    async with fake("telegram", rate_limits=True) as server, running(server, paced=True):
        students = [server.user() for _ in range(40)]
        questions = [server.say(student, server.direct(student), "/help") for student in students]
        await asyncio.gather(*(asked.answered() for asked in questions))
    assert {asked.answers for asked in questions} == {1}


async def test_an_upgraded_group_keeps_its_opt_in_and_its_pending_answer(server):
    async with running(server) as stage:
        admin, group = server.user(admin=True), server.group(basic=True, bot_is_admin=True)
        settings = await server.command(admin, group, "settings").answered()
        await server.press(admin, settings, "Check every").answered()
        with stage.runner.held():
            server.command(admin, group, "annotate", PYTHAGORAS)
            await stage.runner.entered.acquire()
            moved = server.upgrade(group)
            assert "posted here: on" in (await server.command(admin, moved, "settings").answered()).said
    assert any(name == "sendPhoto" and body["chat_id"] == str(-moved.id) for name, body in server.calls)


async def test_a_private_answer_to_an_anonymous_admin_is_not_posted_in_the_group(server):
    async with running(server):
        admin = server.user(admin=True)
        admin.anonymous = True
        asked = await server.command(admin, server.group(), "annotate", QUADRATIC, hide="private").answered()
        assert asked.said.startswith("I can't write to you privately")


async def test_an_admin_of_one_group_cannot_delete_an_answer_in_another(server):
    async with running(server):
        admin = server.user(admin=True)
        asked = await server.command(server.user(), server.group(), "help").answered()
        own = await server.command(admin, server.group(), "help").answered()
        forged = server.press(admin, asked, "Delete", under=own.shown[0])
        await forged.until(lambda: forged.acknowledged_after is not None)
        assert asked.shown


async def test_an_edit_of_an_album_leaves_its_answer_whole(server):
    async with running(server) as stage:
        student = server.user()
        files = [formula_picture(), formula_picture("E = m c^2")]
        asked = server.say(student, server.direct(student), files=files)
        await stage.next_result("ok")
        server.edit(asked, "my homework")
        await server.say(student, server.direct(student), QUADRATIC).answered()
    assert len(asked.pictures) == 2


async def test_other_bots_commands_are_left_alone(server):
    async with running(server) as stage:
        for not_ours in (f"/annotate@other_bot {QUADRATIC}", "/roll 2d6"):
            await stage.assert_silent_about(server.say(server.user(), server.group(), not_ours))


async def test_a_paste_whose_end_privacy_mode_hides_is_not_read_as_if_it_were_whole(server):
    async with running(server):
        cut = server.command(server.user(), server.group(), "annotate", "y = " + "x + " * 1200 + "1")
        assert "I only got its beginning" in (await cut.answered()).said


async def test_a_command_right_after_a_long_message_is_not_joined_to_it(server):
    async with running(server):
        student = server.user()
        first = server.say(student, server.direct(student), PYTHAGORAS.replace("=", " " * 3000 + "="))
        second = server.command(student, server.direct(student), "annotate", QUADRATIC)
        assert (await first.answered()).said.startswith("Pythagorean")
        assert (await second.answered()).said.startswith("Quadratic")


async def test_a_long_paste_that_is_whole_mathml_waits_for_no_more(server):
    async with running(server):
        student = server.user()
        first = server.say(student, server.direct(student), f"<math><mi>x</mi>{' ' * 3000}<mi>y</mi></math>")
        second = server.say(student, server.direct(student), QUADRATIC)
        assert "Quadratic" not in (await first.answered()).said
        assert (await second.answered()).said.startswith("Quadratic")


async def test_bold_words_are_not_taken_for_powers(server):
    async with running(server):
        student = server.user()
        # The client sends these as bold text, just as when bold is chosen from its menu.
        for bold, expected in ((f"what is **{PYTHAGORAS}**?", "Pythagorean"), ("**Ohm's** law", "1. Ohm")):
            assert (await server.say(student, server.direct(student), bold).answered()).said.startswith(
                expected
            )


async def test_inline_mode_offers_a_formula_or_points_to_the_direct_chat(server):
    async with running(server):
        student = server.user()
        offered = await server.complete(student, QUADRATIC).answered()
        assert "Discriminant" in offered.choices["Quadratic formula"]
        assert (await server.complete(student, r"\frac{a}{").answered()).choices == {}
        assert (await server.complete(student, "x+" * 200).answered()).choices == {}
        assert server.inline_button.startswith("Too long")
