import json
import logging
import sys

import pytest
import telegram

from formulabel.logs import JsonFormatter
from tests.loopback.telegram import FakeTelegram


def line(**fields):
    return JsonFormatter(["123:abc"]).format(logging.makeLogRecord({"levelname": "ERROR", **fields}))


def test_a_token_is_hidden_wherever_it_stands():
    entry = json.loads(line(msg="GET /bot%s/", args=("123:abc",), url="/file/bot123%3Aabc/a.png"))
    assert (entry["message"], entry["url"]) == ("GET /bot[secret]/", "/file/bot[secret]/a.png")


def test_an_exception_leaves_its_type_and_place_but_not_its_text():
    try:
        int("my homework")
    except ValueError:
        logged = line(msg="Failed", exc_info=sys.exc_info())
    assert "homework" not in logged
    assert json.loads(logged)["error"] == "ValueError"
    assert "test_logs.py" in json.loads(logged)["traceback"][0]


async def test_an_update_that_the_library_cannot_read_is_logged_without_its_text(caplog):
    caplog.handler.setFormatter(JsonFormatter([]))
    async with FakeTelegram() as server, telegram.Bot(server.token, f"{server.url}/bot") as bot:
        server.updates.push({"message": {"text": "my homework"}})
        with pytest.raises((KeyError, TypeError)):
            await bot.get_updates()
    assert "Error while parsing updates" in caplog.text
    assert "homework" not in caplog.text
