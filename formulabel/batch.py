"""`formulabel batch`: a JSON request on each line of input, a JSON reply on each line of output."""

import json
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO, TypeVar

from engine.errors import EngineError
from engine.facade import Engine
from engine.values import Theme
from formulabel.errors import UsageError
from formulabel.files import read_picture, report_pictures, save_pictures
from formulabel.records import Record, annotations_record, report_record, results_record

Value = TypeVar("Value")

log = logging.getLogger(__name__)


async def run_batch(engine: Engine, requests: Iterable[bytes], replies: TextIO) -> None:
    for line in requests:
        if line.strip():
            print(json.dumps(await _reply(engine, line)), file=replies, flush=True)


async def _reply(engine: Engine, line: bytes) -> Record:
    try:
        return await _answer(engine, _parse(line))
    except (UsageError, EngineError, OSError) as error:
        return {"error": str(error)}
    except Exception as error:
        log.exception("A request failed")
        return {"error": f"internal error: {type(error).__name__}"}


def _parse(line: bytes) -> Record:
    try:
        request = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"the line is not JSON: {error}") from error
    if not isinstance(request, dict):
        raise UsageError("a request is a JSON object")
    return request


async def _answer(engine: Engine, request: Record) -> Record:
    png = _path(request, "png")
    theme = _theme(request) if png else None
    match request.get("op"):
        case "annotate":
            annotations = await engine.annotate(_required(request, "input"), theme)
            save_pictures((annotation.png for annotation in annotations), png)
            return annotations_record(annotations)
        case "image":
            report = await engine.inspect(read_picture(Path(_required(request, "path"))), theme)
            save_pictures(report_pictures(report), png)
            return report_record(report)
        case "formulas":
            results = await engine.formulas(
                _required(request, "term"),
                theme,
                sources=_optional(request, "sources", list),
                pages=_path(request, "pages"),
            )
            save_pictures((formula.png for formula in results.formulas), png)
            return results_record(results)
    raise UsageError('"op" must be "annotate", "image" or "formulas"')


def _optional(request: Record, key: str, kind: type[Value]) -> Value | None:
    value = request.get(key)
    if value is None or isinstance(value, kind):
        return value
    raise UsageError(f'"{key}" must be a {"string" if kind is str else kind.__name__}')


def _required(request: Record, key: str) -> str:
    value = _optional(request, key, str)
    if value is None:
        raise UsageError(f'the request has no "{key}"')
    return value


def _path(request: Record, key: str) -> Path | None:
    text = _optional(request, key, str)
    return Path(text) if text else None


def _theme(request: Record) -> Theme:
    match request.get("theme", "light"):
        case "light":
            return "light"
        case "dark":
            return "dark"
    raise UsageError('"theme" must be "light" or "dark"')
