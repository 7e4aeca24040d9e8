import asyncio
import io
import json
from pathlib import Path

import pytest

from engine.facade import Engine
from formulabel.batch import run_batch
from tests.formulabel.processes import FORMULABEL, PATIENCE

GOOD = {"op": "annotate", "input": "a^2+b^2=c^2"}


async def batch(*requests):
    output = io.StringIO()
    lines = [request if isinstance(request, bytes) else json.dumps(request).encode() for request in requests]
    await run_batch(Engine(), lines, output)
    return [json.loads(line) for line in output.getvalue().splitlines()]


async def test_each_operation_answers_with_the_fields_of_the_contract():
    annotated, inspected, found = await batch(
        {**GOOD, "png": "out.png"},
        {"op": "image", "path": "out.png"},
        {"op": "formulas", "term": "variance", "sources": ["catalogue"]},
    )
    assert annotated["opaque"] == 0
    assert annotated["labels"][0].items() >= {"whole": True, "certainty": "is"}.items()
    assert Path("out.png").stat().st_size  # noqa: ASYNC240
    assert inspected.keys() >= {"meaningful", "reason", "formulas"}
    assert found["formulas"][0].keys() >= {"name", "latex", "image", "page"}


async def test_further_formulas_come_under_more():
    (reply,) = await batch({"op": "annotate", "input": "compare $x$ with $y$"})
    assert (reply["latex"], [other["latex"] for other in reply["more"]]) == ("x", ["y"])


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (b"{oops", "not JSON"),
        (b"\xff\xfe\xfd", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b"[]", "JSON object"),
        ({"op": "solve"}, '"op" must be'),
        ({"op": "annotate"}, 'no "input"'),
        ({"op": "annotate", "input": 5}, "must be a string"),
        ({**GOOD, "png": "out.png", "theme": "pink"}, '"theme" must be'),
        ({"op": "image", "path": "nowhere.png"}, "No such file"),
        ({"op": "formulas", "term": "mean", "sources": "catalogue"}, "must be a list"),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_bad_request_gets_an_error_and_the_run_goes_on(request_, cause):
    bad, good = await batch(request_, b"\r\n", GOOD)
    assert cause in bad["error"]
    assert good["labels"]


async def test_a_reply_comes_before_the_input_ends():
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(FORMULABEL, "batch", stdin=pipe, stdout=pipe)
    process.stdin.write(json.dumps(GOOD).encode("utf-8-sig") + b"\r\n")
    reply = await asyncio.wait_for(process.stdout.readline(), PATIENCE)
    process.stdin.close()
    await process.wait()
    assert json.loads(reply)["labels"]
    assert process.returncode == 0
