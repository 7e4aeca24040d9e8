"""What only Discord has: interactions, the gateway, shards, intents and user installs."""

import asyncio

import pytest

from adapters.base import SetupError
from tests.adapters.stage import PYTHAGORAS, fake, running
from tests.loopback.scene import Question, new_id


@pytest.fixture
async def server():
    async with fake("discord") as server:
        yield server


async def test_a_user_install_works_where_the_bot_is_no_member(server):
    async with running(server):
        assert all(command["integration_types"] == [0, 1] for command in server.commands.values())
        student, elsewhere = server.user(), server.group(bot_is_member=False)
        asked = await server.point_at(student, server.say(server.user(), elsewhere, PYTHAGORAS)).answered()
        assert "Pythagorean" in asked.said
        await server.press(student, asked, "Delete").answered()
        assert not asked.shown


async def test_mentions_and_emoji_beside_a_formula_are_not_read_as_maths(server):
    async with running(server):
        student = server.user()
        text = f"<@123456> <:thinking:98765> {PYTHAGORAS} <#4567>"
        asked = await server.say(student, server.group(), text, mention=True).answered()
        assert asked.said.startswith("Pythagorean")


async def test_what_was_sent_while_the_gateway_was_down_is_answered_once(server):
    async with running(server):
        student = server.user()
        before = await server.say(student, server.direct(student), PYTHAGORAS).answered()
        server.gateway.drop()
        during = await server.say(student, server.direct(student), PYTHAGORAS).answered()
        assert (before.answers, during.answers, server.gateway.resumes) == (1, 1, 1)


@pytest.mark.parametrize("once_edited", [False, True])
async def test_pinning_an_old_question_does_not_ask_it_again(server, once_edited):
    async with running(server):
        student = server.user()
        server.pin(
            Question(student, server.direct(student), "E=mc^2", edited=once_edited, id=new_id(3 * 86400))
        )
        await server.say(student, server.direct(student), PYTHAGORAS).answered()
    assert server.counts["post_message"] == 1


async def test_a_5xx_after_the_call_took_effect_does_not_double_the_answer(server):
    async with running(server) as stage:
        student, other = server.user(), server.user()
        server.fail("late 5xx", call="callback")
        server.fail("late 5xx", call="post_message")
        questions = [
            server.command(student, server.direct(student), "annotate", PYTHAGORAS),
            server.say(other, server.direct(other), PYTHAGORAS),
        ]
        for _ in questions:
            await stage.next_result("ok")
        assert [len(asked.pictures) for asked in questions] == [1, 1]
        assert server.counts["callback"] == server.counts["post_message"] == 2


async def test_an_expired_interaction_is_given_up(server, caplog):
    async with running(server) as stage:
        student, group = server.user(), server.group()
        with stage.runner.held():
            slow = server.command(student, group, "annotate", PYTHAGORAS)
            await stage.runner.entered.acquire()
            server.expire(slow)
        await stage.next_result("failed")
        server.patience = 0
        missed = server.command(student, group, "annotate", PYTHAGORAS)
        await stage.next_result("failed")
    assert slow.messages == missed.messages == []
    assert (server.counts["callback"], server.counts["edit_original"]) == (2, 1)
    assert "has expired" in caplog.text
    assert "not acknowledged within 3 s" in caplog.text


async def test_a_request_during_a_stop_hears_why_it_gets_no_answer(server):
    async with running(server) as stage:
        student, group = server.user(), server.group()
        with stage.runner.held():
            accepted = server.command(student, group, "annotate", PYTHAGORAS)
            await stage.runner.entered.acquire()
            stage.stop.set()
            await asyncio.wait([stage.task], timeout=0.05)
            assert "restarting" in (await server.command(student, group, "annotate", "x=1").answered()).said
    assert accepted.pictures


async def test_it_opens_as_many_shards_as_discord_asks_for():
    async with fake("discord", shards=2) as server, running(server):
        student = server.user()
        for chat in (server.direct(student), server.group()):
            assert (await server.command(student, chat, "annotate", PYTHAGORAS).answered()).pictures


async def test_a_message_intent_that_is_off_in_the_portal_is_explained(server):
    with pytest.raises(SetupError, match="Turn on Message Content Intent"):
        async with running(server, read_messages=True, wait=False) as stage:
            await stage.task


async def test_a_token_that_the_gateway_refuses_is_explained(server):
    server.gateway.refusals.append(4004)
    with pytest.raises(SetupError, match="refused the token"):
        async with running(server, wait=False) as stage:
            await stage.task


async def test_a_crash_loop_stops_before_discord_resets_the_token(server):
    server.identifies_left = 0
    with pytest.raises(SetupError, match="Wait 2 minutes"):
        async with running(server, wait=False) as stage:
            await stage.task
