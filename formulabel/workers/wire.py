"""Jobs and their outcomes as JSON, so that what comes from Redis is only ever data.

Only the engine's own jobs can be named, and values are checked against the jobs' type hints.
"""

import inspect
from collections.abc import Callable
from functools import cache
from types import GenericAlias
from typing import Any, get_type_hints

from pydantic import ConfigDict, TypeAdapter

from engine import jobs
from engine.errors import EngineError, JobFailedError
from engine.search import jobs as search_jobs

Job = Callable[..., Any]

_JOB_MODULES = (jobs, search_jobs)
_JOBS: dict[bytes, Job] = {
    f"{module.__name__}.{name}".encode(): job
    for module in _JOB_MODULES
    for name, job in inspect.getmembers(module, inspect.isfunction)
    if job.__module__ == module.__name__ and not name.startswith("_")
}
_NAMES = {job: name for name, job in _JOBS.items()}
_ERRORS: dict[bytes, type[EngineError]] = {
    error.__name__.encode(): error for error in EngineError.__subclasses__()
}
_RESULT = b"result"
_BYTES_AS_BASE64 = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")


def write_call(job: Job, arguments: tuple[Any, ...]) -> bytes:
    return b"%b %b" % (_NAMES[job], _arguments_type(job).dump_json(arguments))


def read_call(data: bytes) -> tuple[Job, tuple[Any, ...]]:
    name, _, arguments = data.partition(b" ")
    try:
        job = _JOBS[name]
        return job, _arguments_type(job).validate_json(arguments)
    except (KeyError, ValueError):
        raise JobFailedError("The worker does not know this job. Does it run another release?") from None


def write_result(job: Job, result: object) -> bytes:
    return b"%b %b" % (_RESULT, _result_type(job).dump_json((result,)))


def write_error(error: EngineError) -> bytes:
    return f"{type(error).__name__} {error}".encode(errors="replace")


def read_outcome(job: Job, data: bytes) -> object:
    """Return the job's result, or raise its error."""
    kind, _, body = data.partition(b" ")
    if kind != _RESULT:
        raise _ERRORS.get(kind, JobFailedError)(body.decode(errors="replace"))
    try:
        return _result_type(job).validate_json(body)[0]
    except ValueError:
        raise JobFailedError("The worker's answer is unreadable. Does it run another release?") from None


@cache
def _arguments_type(job: Job) -> TypeAdapter[tuple[Any, ...]]:
    hints = get_type_hints(job)
    return _tuple_of(*(hints[name] for name in inspect.signature(job).parameters))


@cache
def _result_type(job: Job) -> TypeAdapter[tuple[Any, ...]]:
    # In a tuple, because pydantic takes no settings for a bare dataclass.
    return _tuple_of(get_type_hints(job)["return"])


def _tuple_of(*types: object) -> TypeAdapter[tuple[Any, ...]]:
    hint: Any = GenericAlias(tuple, types)
    return TypeAdapter(hint, config=_BYTES_AS_BASE64)
