import pickle

import pytest

from engine import jobs
from engine.errors import JobFailedError, TooLargeError
from formulabel.workers import wire


@pytest.mark.parametrize(
    "call",
    [
        b"os.getcwd []",
        b'engine.jobs.read_message ["x"]',
        b"engine.jobs.annotate [[], 5, null]",
        b'engine.jobs.annotate [[], "x", "purple"]',
        b"engine.jobs.annotate " + pickle.dumps(((), "x", None)),
        b"",
    ],
)
def test_only_a_job_of_the_engine_with_fitting_arguments_can_be_named(call):
    with pytest.raises(JobFailedError):
        wire.read_call(call)


def test_an_error_keeps_its_type_and_its_lines():
    with pytest.raises(TooLargeError, match=r"^too long:\nx²$"):
        wire.read_outcome(jobs.annotate, wire.write_error(TooLargeError("too long:\nx²")))


@pytest.mark.parametrize("outcome", [b"SystemExit 1", b'result ["text"]', b""])
def test_any_other_outcome_is_a_failed_job(outcome):
    with pytest.raises(JobFailedError):
        wire.read_outcome(jobs.annotate, outcome)
