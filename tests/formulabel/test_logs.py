import json
import logging
import sys

from formulabel.logs import JsonFormatter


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
