"""Limits on users and chats, overload, starting and stopping."""

import asyncio

import pytest

from adapters.base import SetupError
from bot.limits import Limits
from tests.adapters.stage import PLATFORMS, PYTHAGORAS, QUADRATIC, fake, running

pytestmark = pytest.mark.parametrize("platform", PLATFORMS)


async def test_users_and_chats_that_ask_too_fast_are_told_to_wait(platform):
    async with fake(platform) as server, running(server, limits=Limits(user_per_minute=1, chat_per_minute=2)):
        first, second, third, group = server.user(), server.user(), server.user(), server.group()

        async def said(user, chat):
            return (await server.command(user, chat, "annotate", PYTHAGORAS).answered()).said

        assert "Pythagorean" in await said(first, group)
        assert "You are asking faster" in await said(first, group)
        assert "Pythagorean" in await said(second, group)
        assert "This chat is asking faster" in await said(third, group)

        # An edit is a request like any other.
        asked = await server.say(third, server.direct(third), PYTHAGORAS).answered()
        server.edit(asked, QUADRATIC)
        assert "You are asking faster" in (await asked.answered(2)).said
        assert "Quadratic" not in asked.said


async def test_a_flood_takes_one_place_in_the_engine_and_overload_is_told_at_once(platform):
    async with fake(platform) as server, running(server, limits=Limits(waiting=4)) as stage:
        flooder, student, late, group = server.user(), server.user(), server.user(), server.group()
        with stage.runner.held():
            flood = [server.command(flooder, group, "annotate", PYTHAGORAS) for _ in range(3)]
            await stage.runner.entered.acquire()
            waiting = server.command(student, group, "annotate", QUADRATIC)
            await stage.runner.entered.acquire()
            assert "I am busy" in (await server.command(late, group, "annotate", QUADRATIC).answered()).said
            assert stage.runner.entered.locked()
        for asked in (*flood, waiting):
            assert (await asked.answered()).pictures


async def test_a_flood_of_messages_is_not_answered_in_kind(platform):
    async with fake(platform) as server, running(server, limits=Limits(user_per_minute=1)) as stage:
        flooder = server.user()
        flood = [server.say(flooder, server.direct(flooder), "/help") for _ in range(40)]
        for _ in flood:
            await stage.next_result("ok", "limited")
        assert 2 <= sum(asked.answers for asked in flood) < 30


async def test_stopping_finishes_what_was_accepted(platform):
    async with fake(platform) as server, running(server) as stage:
        student = server.user()
        with stage.runner.held():
            asked = server.command(student, server.direct(student), "annotate", QUADRATIC)
            await stage.runner.entered.acquire()
            stage.stop.set()
            await asyncio.wait([stage.task], timeout=0.2)
            assert not stage.task.done()
        await stage.task
        assert "Quadratic formula" in asked.said
        assert not stage.bot.connected


async def test_a_store_that_cannot_be_written_gets_an_apology(platform):
    async with fake(platform) as server, running(server) as stage:
        stage.store._database.execute("PRAGMA query_only = ON")
        student = server.user()
        asked = await server.command(student, server.direct(student), "annotate", QUADRATIC).answered()
        assert asked.said.startswith("Sorry")


async def test_starting_registers_the_commands_and_gives_the_invite_link(platform):
    async with fake(platform) as server, running(server) as stage:
        assert {"annotate", "formulas", "help", "start", "settings", "forget"} <= set(server.commands)
        invite = "discord.com/oauth2/authorize?client_id=900" if stage.on_discord else "t.me/formulabel_bot"
        assert f"https://{invite}" in stage.greeting
        assert stage.bot.connected


async def test_a_wrong_token_is_explained_in_one_line(platform, caplog):
    with pytest.raises(SetupError, match=r"^\w+ refused the token\. [^\n]+$") as raised:
        async with fake(platform) as server, running(server, token="123:wrong-secret", wait=False) as stage:
            await stage.task
    assert "wrong-secret" not in str(raised.value) + caplog.text


async def test_a_platform_that_is_down_at_the_start_is_tried_again(platform):
    async with fake(platform) as server:
        server.fail("hang up", call="setMyCommands" if platform == "telegram" else "get_application", times=2)
        async with running(server) as stage:
            assert stage.bot.connected
