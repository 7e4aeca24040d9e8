"""`formulabel batch`: a JSON request on each line of input, a JSON reply on each line of output."""

import json
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TextIO, TypeVar

from engine.errors import EngineError
from engine.facade import Engine
from engine.values import Theme
from formulabel.records import Record, annotations_record, report_record, results_record

Value = TypeVar("Value")

log = logging.getLogger(__name__)


class RequestError(Exception):
    """The line is not a request."""


async def run_batch(engine: Engine, requests: Iterable[bytes], replies: TextIO) -> None:
    for line in requests:
        if line.strip():
            print(json.dumps(await _reply(engine, line)), file=replies, flush=True)


async def _reply(engine: Engine, line: bytes) -> Record:
    try:
        return await _answer(engine, _parse(line))
    except (RequestError, EngineError, OSError) as error:
        return {"error": str(error)}
    except Exception as error:
        log.exception("A request failed")
        return {"error": f"internal error: {type(error).__name__}"}


def _parse(line: bytes) -> Record:
    try:
        request = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise RequestError(f"the line is not JSON: {error}") from error
    if not isinstance(request, dict):
        raise RequestError("a request is a JSON object")
    return request


async def _answer(engine: Engine, request: Record) -> Record:
    png = _optional(request, "png", str)
    theme = _theme(request) if png else None
    match request.get("op"):
        case "annotate":
            annotations = await engine.annotate(_required(request, "input"), theme)
            _save(annotations[0].png, png)
            return annotations_record(annotations)
        case "image":
            report = await engine.inspect(_load(_required(request, "path")), theme)
            _save(report.png, png)
            return report_record(report)
        case "formulas":
            pages = _optional(request, "pages", str)
            results = await engine.formulas(
                _required(request, "term"),
                sources=_optional(request, "sources", list),
                pages=Path(pages) if pages else None,
            )
            return results_record(results)
    raise RequestError('"op" must be "annotate", "image" or "formulas"')


def _optional(request: Record, key: str, kind: type[Value]) -> Value | None:
    value: Any = request.get(key)
    if value is None or isinstance(value, kind):
        return value
    raise RequestError(f'"{key}" must be a {"string" if kind is str else kind.__name__}')


def _required(request: Record, key: str) -> str:
    value = _optional(request, key, str)
    if value is None:
        raise RequestError(f'the request has no "{key}"')
    return value


def _theme(request: Record) -> Theme:
    match request.get("theme", "light"):
        case "light":
            return "light"
        case "dark":
            return "dark"
    raise RequestError('"theme" must be "light" or "dark"')


def _load(path: str) -> bytes:
    return Path(path).read_bytes()


def _save(picture: bytes | None, path: str | None) -> None:
    if picture and path:
        Path(path).write_bytes(picture)
