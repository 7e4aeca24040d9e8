"""Faults of the engine and of the platform: each request still gets one answer, or is given up."""

import asyncio

import pytest

from engine.errors import BusyError, JobFailedError
from tests.adapters.stage import PYTHAGORAS, QUADRATIC
from tests.loopback.scene import File

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        (JobFailedError("the worker crashed"), "Sorry, I could not finish"),
        (BusyError("the queue is full"), "I am busy"),
        (KeyError("a secret formula"), "Sorry, something went wrong"),
    ],
)
async def test_a_failed_job_costs_only_its_own_request(stage, server, student, group, caplog, failure, words):
    stage.runner.failures.append(failure)
    asked = await server.command(student, group, "annotate", QUADRATIC).answered()
    assert words in asked.said
    assert str(failure) not in asked.said + caplog.text
    assert (await server.command(student, group, "annotate", QUADRATIC).answered()).pictures


async def test_suggestions_are_empty_when_the_engine_is_busy(stage, server, student):
    stage.runner.failures.append(BusyError("the queue is full"))
    assert (await server.complete(student, "quadratic").answered()).choices == {}


@pytest.mark.parametrize("fault", ["429", "5xx"])
async def test_a_passing_fault_is_retried_and_answered_once(server, student, direct, group, fault):
    server.fail(fault, times=2)
    questions = [
        server.say(student, direct, PYTHAGORAS),
        server.command(server.user(), group, "annotate", PYTHAGORAS),
    ]
    for asked in await asyncio.gather(*(asked.answered() for asked in questions)):
        assert len(asked.pictures) == len(asked.messages) == 1


async def test_a_call_that_breaks_off_is_not_answered_twice(stage, server, student, direct):
    server.fail("hang up")
    asked = await server.say(student, direct, PYTHAGORAS).answered()
    await stage.next_result("failed")
    assert len(asked.messages) == 1


async def test_a_question_that_is_deleted_meanwhile_is_still_answered(stage, server, student, direct):
    with stage.runner.held():
        asked = server.say(student, direct, PYTHAGORAS)
        asked.deleted = True
    assert "Pythagorean" in (await asked.answered()).said


async def test_an_edit_after_the_answer_was_removed_gets_a_new_one(server, student, direct):
    asked = await server.say(student, direct, PYTHAGORAS).answered()
    asked.shown[0].deleted = True
    server.edit(asked, QUADRATIC)
    assert "Quadratic formula" in (await asked.answered(2)).said


async def test_a_user_who_blocked_the_bot_is_given_up_after_one_try(stage, server, caplog):
    user = server.user(blocked=True)
    before = sum(server.counts[call] for call in server.answer_calls)
    asked = server.say(user, server.direct(user), PYTHAGORAS)
    await stage.next_result("failed")
    assert not asked.messages
    assert sum(server.counts[call] for call in server.answer_calls) == before + 1
    assert "gave up an answer" in caplog.text


async def test_without_the_permission_to_post_pictures_there_is_still_an_answer(stage, server, student):
    group = server.group(denied=frozenset({"pictures", "history"}), bot_is_admin=True)
    asked = await server.say(student, group, PYTHAGORAS, mention=True).answered()
    assert ("I need Attach Files and Embed Links" if stage.on_discord else "Pythagorean") in asked.said
    await stage.next_result("failed" if stage.on_discord else "ok")


async def test_without_the_permission_to_write_the_log_says_so(stage, server, student, caplog):
    group = server.group(denied=frozenset({"text"}), bot_is_admin=True)
    server.say(student, group, PYTHAGORAS, mention=True)
    await stage.next_result("failed")
    assert ("Send Messages permission" if stage.on_discord else "Not enough rights") in caplog.text


async def test_a_file_that_cannot_be_downloaded_is_asked_for_again(stage, server, student, direct):
    asked = server.say(student, direct, files=[File("formula.tex", b"x=1")])
    asked.files = ()  # the server holds a file only as long as its question does
    assert "send it again" in (await asked.answered()).said
