"""Logs as lines of JSON on standard error, without secrets or what users wrote."""

import json
import logging
import traceback
from collections.abc import Iterable
from datetime import UTC, datetime
from urllib.parse import quote

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message"}
_OWN_PACKAGES = ("formulabel", "adapters", "bot", "engine")


class JsonFormatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__()
        self._secrets = {
            form for secret in secrets for form in (secret, quote(secret), json.dumps(secret)[1:-1])
        }

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **{name: value for name, value in vars(record).items() if name not in _STANDARD_FIELDS},
        }
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's text often quotes the input, so only its type and its place are kept. Libraries
            # also quote what they failed on: Telegram's in the arguments, and asyncio in further lines.
            entry["message"] = str(record.msg).partition("\n")[0]
            entry["error"] = type(error).__name__
            entry["traceback"] = [
                f"{frame.filename}:{frame.lineno} {frame.name}"
                for frame in traceback.extract_tb(error.__traceback__)
            ]
        line = json.dumps(entry, default=str)
        for secret in sorted(self._secrets, key=len, reverse=True):
            line = line.replace(secret, "[secret]")
        return line


def start_logging(secrets: Iterable[str] = ()) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(secrets))
    # Below WARNING, the chat and HTTP libraries log whole messages, and URLs that hold the token.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in _OWN_PACKAGES:
        logging.getLogger(package).setLevel(logging.INFO)
