import os
from pathlib import Path

import pytest
from dotenv import dotenv_values

from formulabel.errors import UsageError
from formulabel.settings import VARIABLES, Settings, read_settings

ROOT = Path(__file__).parents[2]


def test_values_are_read_as_people_type_them():
    settings = read_settings(
        {
            "DISCORD_TOKEN": " abc\r",
            "DISCORD_READ_MESSAGES": "True",
            "TELEGRAM_TOKEN": "",
            "TELEGRAM_API_URL": "http://127.0.0.1:8081/",
            "FORMULABEL_CATALOGUES": f"a.toml{os.pathsep}~/course{os.pathsep}",
        }
    )
    assert settings == Settings(
        discord_token="abc",
        discord_read_messages=True,
        telegram_api_url="http://127.0.0.1:8081",
        catalogues=(Path.cwd() / "a.toml", Path.home() / "course"),
    )


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("FORMULABEL_WORKERS", "two"),
        ("FORMULABEL_WORKERS", "-7"),
        ("FORMULABEL_MONITOR_PORT", "70000"),
        ("DISCORD_READ_MESSAGES", "maybe"),
        ("FORMULABEL_REDIS_URL", "user:password@host"),
        ("FORMULABEL_SOURCES", "catalogue, google"),
        ("TELEGRAM_WEBHOOK_SECRET", "two words"),
    ],
)
def test_a_wrong_value_is_reported_by_name_and_not_quoted(variable, value):
    with pytest.raises(UsageError, match=f"^{variable} must") as raised:
        read_settings({variable: value})
    assert value not in str(raised.value)


@pytest.mark.parametrize(
    ("environment", "needed"),
    [
        ({"FORMULABEL_SOURCES": "catalogue,web"}, "FORMULABEL_SEARXNG_URL"),
        ({"FORMULABEL_SOURCES": "pages"}, "FORMULABEL_PAGES"),
        ({"FORMULABEL_PAGES": "nowhere"}, "is no folder"),
        ({"TELEGRAM_WEBHOOK_URL": "https://bot.example"}, "TELEGRAM_WEBHOOK_SECRET"),
    ],
)
def test_settings_that_cannot_work_are_refused(environment, needed):
    with pytest.raises(UsageError, match=needed):
        read_settings(environment)


def test_secrets_are_known_and_never_shown():
    settings = read_settings({"TELEGRAM_TOKEN": "12:abc", "FORMULABEL_REDIS_URL": "redis://:hunter2@redis"})
    assert {"12:abc", "hunter2"} <= set(settings.secrets)
    assert not any(secret in repr(settings) for secret in settings.secrets)


def test_the_manual_has_every_setting():
    manual = (ROOT / "docs/running.md").read_text(encoding="utf-8")
    assert [variable for variable in VARIABLES if f"`{variable}`" not in manual] == []


def test_the_example_file_is_valid():
    example = dotenv_values(ROOT / "deploy/example.env")
    assert set(example) <= set(VARIABLES)
    assert read_settings(example).discord_token is None
