"""Every setting, declared once. Each comes from the environment, or else from `.env`."""

# ruff: noqa: ANN401, RUF009 - `_setting` stands in for `dataclasses.field`

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from platformdirs import user_data_path

from bot.limits import Limits
from engine.search.settings import SOURCES, SearchSettings
from formulabel.errors import UsageError

_SWITCH = {
    "1": True,
    "true": True,
    "yes": True,
    "on": True,
    "0": False,
    "false": False,
    "no": False,
    "off": False,
}


def _switch(text: str) -> bool:
    if text.lower() not in _SWITCH:
        raise ValueError("must be on or off")
    return _SWITCH[text.lower()]


def _number(least: int, most: int = 1_000_000) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise ValueError(f"must be a whole number from {least} to {most}")
        return int(text)

    return read


def _url(*schemes: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if not text.startswith(tuple(f"{scheme}://" for scheme in schemes)):
            raise ValueError("must start with " + " or ".join(f"{scheme}://" for scheme in schemes))
        return text.rstrip("/")

    return read


def _matching(pattern: str, description: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if not re.fullmatch(pattern, text, re.ASCII):
            raise ValueError(f"must be {description}")
        return text

    return read


def _path(text: str) -> Path:
    return Path(text).expanduser().absolute()


def _paths(text: str) -> tuple[Path, ...]:
    return tuple(_path(part.strip()) for part in text.split(os.pathsep) if part.strip())


def _sources(text: str) -> tuple[str, ...]:
    sources = tuple(dict.fromkeys(text.lower().replace(",", " ").split()))
    if not set(sources) <= set(SOURCES):
        raise ValueError(f"must be a list of {', '.join(SOURCES)}")
    return sources


def _setting(
    variable: str, read: Callable[[str], object], default: object = None, *, secret: bool = False
) -> Any:
    return field(default=default, repr=not secret, metadata={"variable": variable, "read": read})


_DATABASE = user_data_path("formulabel") / "formulabel.sqlite"
_web_url = _url("http", "https")
_port = _number(0, 65535)


@dataclass(frozen=True)
class Settings:
    """`docs/running.md` says what each means."""

    discord_token: str | None = _setting("DISCORD_TOKEN", str, secret=True)
    discord_api_url: str | None = _setting("DISCORD_API_URL", _web_url)
    discord_read_messages: bool = _setting("DISCORD_READ_MESSAGES", _switch, False)

    telegram_token: str | None = _setting("TELEGRAM_TOKEN", str, secret=True)
    telegram_api_url: str | None = _setting("TELEGRAM_API_URL", _web_url)
    telegram_paced: bool = _setting("TELEGRAM_PACED", _switch, True)
    webhook_url: str | None = _setting("TELEGRAM_WEBHOOK_URL", _web_url)
    webhook_secret: str | None = _setting(
        "TELEGRAM_WEBHOOK_SECRET",
        _matching(r"[\w-]{1,256}", "up to 256 letters, digits, _ and -"),
        secret=True,
    )
    webhook_host: str = _setting("TELEGRAM_WEBHOOK_HOST", str, "127.0.0.1")
    webhook_port: int = _setting("TELEGRAM_WEBHOOK_PORT", _port, 8443)

    catalogues: tuple[Path, ...] = _setting("FORMULABEL_CATALOGUES", _paths, ())
    database: Path = _setting("FORMULABEL_DATABASE", _path, _DATABASE)

    sources: tuple[str, ...] = _setting("FORMULABEL_SOURCES", _sources, ())
    pages: Path | None = _setting("FORMULABEL_PAGES", _path)
    pages_url: str | None = _setting("FORMULABEL_PAGES_URL", _web_url)
    wikipedia_language: str = _setting(
        "FORMULABEL_WIKIPEDIA_LANGUAGE",
        _matching("[a-z-]{2,12}", "a code such as en"),
        SearchSettings.wikipedia_language,
    )
    wikipedia_url: str = _setting("FORMULABEL_WIKIPEDIA_URL", _web_url, SearchSettings.wikipedia_url)
    searxng_url: str | None = _setting("FORMULABEL_SEARXNG_URL", _web_url)
    contact: str | None = _setting("FORMULABEL_CONTACT", _matching("[ -~]+", "in plain ASCII"))
    search_seconds: float = _setting(
        "FORMULABEL_SEARCH_SECONDS", _number(1, 100), SearchSettings.deadline_seconds
    )

    user_per_minute: int = _setting("FORMULABEL_USER_PER_MINUTE", _number(0), Limits.user_per_minute)
    chat_per_minute: int = _setting("FORMULABEL_CHAT_PER_MINUTE", _number(0), Limits.chat_per_minute)
    workers: int = _setting("FORMULABEL_WORKERS", _number(1, 256), min(os.cpu_count() or 1, 4))
    job_seconds: int = _setting("FORMULABEL_JOB_SECONDS", _number(1, 100), 30)
    job_megabytes: int = _setting("FORMULABEL_JOB_MEGABYTES", _number(512), 2048)
    redis_url: str | None = _setting("FORMULABEL_REDIS_URL", _url("redis", "rediss", "unix"), secret=True)

    monitor_host: str = _setting("FORMULABEL_MONITOR_HOST", str, "127.0.0.1")
    monitor_port: int = _setting("FORMULABEL_MONITOR_PORT", _port, 9464)

    def __post_init__(self) -> None:
        if "web" in self.sources and not self.searxng_url:
            raise UsageError("the source `web` needs FORMULABEL_SEARXNG_URL")
        if "pages" in self.sources and not self.pages:
            raise UsageError("the source `pages` needs FORMULABEL_PAGES")
        if self.pages and not self.pages.is_dir():
            raise UsageError(f"FORMULABEL_PAGES: {self.pages} is no folder")
        if self.webhook_url and not self.webhook_secret:
            raise UsageError("TELEGRAM_WEBHOOK_URL needs TELEGRAM_WEBHOOK_SECRET")

    @property
    def search(self) -> SearchSettings:
        return SearchSettings(
            sources=self.sources,
            pages=self.pages,
            pages_url=self.pages_url,
            wikipedia_language=self.wikipedia_language,
            wikipedia_url=self.wikipedia_url,
            searxng_url=self.searxng_url,
            contact=self.contact,
            deadline_seconds=self.search_seconds,
        )

    @property
    def secrets(self) -> list[str]:
        values = [getattr(self, setting.name) for setting in fields(self) if not setting.repr]
        return [value for value in (*values, urlsplit(self.redis_url or "").password) if value]


VARIABLES = tuple(setting.metadata["variable"] for setting in fields(Settings))
SECRET_VARIABLES = frozenset(setting.metadata["variable"] for setting in fields(Settings) if not setting.repr)


def read_settings(environment: Mapping[str, str]) -> Settings:
    """An empty variable counts as unset. No error quotes what may be a secret."""
    values: dict[str, Any] = {}
    for setting in fields(Settings):
        variable = setting.metadata["variable"]
        if text := environment.get(variable, "").strip():
            try:
                values[setting.name] = setting.metadata["read"](text)
            except ValueError as error:
                raise UsageError(f"{variable} {error}") from None
    return Settings(**values)
