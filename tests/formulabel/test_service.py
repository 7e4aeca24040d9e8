"""`formulabel serve` as an operator runs it, against both loopback platforms."""

import asyncio
import json
import os
import signal

import aiohttp
import psutil
import pytest

from tests.formulabel.processes import PATIENCE, free_port, pointing_at, read_until, running
from tests.formulabel.quadratic import NOTATIONS
from tests.loopback.discord import FakeDiscord
from tests.loopback.telegram import FakeTelegram


@pytest.fixture
async def platforms():
    async with (
        FakeDiscord(rate_limits=False, patience=PATIENCE) as discord,
        FakeTelegram(rate_limits=False) as telegram,
    ):
        yield discord, telegram
    assert not discord.violations
    assert not telegram.violations


def settings_for(platforms):
    return pointing_at(*platforms) | {"FORMULABEL_MONITOR_PORT": str(free_port())}


async def ask(platform, text):
    await asyncio.wait_for(platform.ready.wait(), PATIENCE)
    user = platform.user()
    return platform.command(user, platform.direct(user), "annotate", text)


async def monitor(settings, path):
    url = f"http://127.0.0.1:{settings['FORMULABEL_MONITOR_PORT']}{path}"
    async with aiohttp.request("GET", url) as response:
        return response.status, await response.text()


async def test_it_answers_reports_on_itself_and_finishes_its_work_when_stopped(platforms, tmp_path):
    settings = settings_for(platforms)
    async with running("serve", tmp_path, **settings) as bot:
        for _ in platforms:
            await read_until(bot, "ready as")
        for platform in platforms:
            for text in NOTATIONS.values():
                question = await (await ask(platform, text)).answered(patience=PATIENCE)
                assert "Quadratic formula" in question.said
                assert "Discriminant" in question.said
                assert question.pictures
        assert (await monitor(settings, "/health"))[0] == 200

        workers = psutil.Process(bot.pid).children()
        for worker in workers:
            worker.suspend()
        accepted = [await ask(platform, "a^2+b^2=c^2") for platform in platforms]
        async with asyncio.timeout(PATIENCE):
            metrics = ""
            while 'formulabel_jobs{lane="quick"} 2.0' not in metrics:
                await asyncio.sleep(0.05)
                _, metrics = await monitor(settings, "/metrics")
        assert 'formulabel_requests_total{command="annotate",outcome="ok"' in metrics
        os.killpg(bot.pid, signal.SIGTERM)
        for worker in workers:
            worker.resume()
        assert await asyncio.wait_for(bot.wait(), PATIENCE) == 0

    assert [(question.answers, len(question.pictures)) for question in accepted] == [(1, 1), (1, 1)]
    assert not any(worker.is_running() for worker in workers)
    log = (tmp_path / "serve.log").read_text()
    assert {json.loads(line)["level"] for line in log.splitlines()} == {"info"}
    assert not any(secret in log for secret in (*(platform.token for platform in platforms), "4ac"))


async def test_a_wrong_token_stops_its_platform_while_the_other_restarts_and_jobs_go_through_redis(
    platforms, redis_server, tmp_path
):
    discord, _ = platforms
    # Starting again mends both: more 429s than the library waits out, and "sharding required".
    discord.fail("429", call="get_user", times=5)
    discord.gateway.refusals.append(4011)
    queue = {"FORMULABEL_REDIS_URL": redis_server.url}
    settings = settings_for(platforms) | queue | {"TELEGRAM_TOKEN": "1:wrong"}
    async with running("serve", tmp_path, **settings) as bot, running("worker", tmp_path, **queue) as worker:
        await read_until(bot, "ready as")
        await read_until(worker, "ready")
        question = await (await ask(discord, NOTATIONS["latex"])).answered(patience=PATIENCE)
        assert "Quadratic formula" in question.said
        status, health = await monitor(settings, "/health")
        assert (status, json.loads(health)) == (503, {"Redis": True, "Discord": True, "Telegram": False})
        worker.terminate()
        assert await asyncio.wait_for(worker.wait(), PATIENCE) == 0


async def test_with_no_working_token_it_says_so_and_ends(platforms, redis_server, tmp_path):
    wrong = {"DISCORD_TOKEN": "wrong-one", "TELEGRAM_TOKEN": "1:wrong-too"}
    settings = settings_for(platforms) | wrong | {"FORMULABEL_REDIS_URL": redis_server.url}
    async with running("serve", tmp_path, **settings) as bot:
        assert await asyncio.wait_for(bot.wait(), PATIENCE) == 2
    log = (tmp_path / "serve.log").read_text()
    assert "Discord refused the token" in log
    assert "Telegram refused the token" in log
    assert "wrong-" not in log
