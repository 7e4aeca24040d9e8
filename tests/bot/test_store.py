import contextlib
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from bot.actions import Annotate, Copy, Delete, Search, SetTheme
from bot.replies import Button
from bot.requests import Origin, Platform
from bot.store import BUTTON_HOURS, Store, StoreError

ADA = Origin(Platform("discord"), "1", "10", direct=False)
BEN = Origin(Platform("discord"), "2", "10", direct=False)


def keep(store, origin, source):
    button = Button("Copy", Copy("LaTeX", source))
    store.set_messages(store.add_answer(origin, "7", "digest", "public", [button]), ["10/8"])
    return button.key


def on_disk(folder):
    return b"".join(file.read_bytes() for file in folder.iterdir())


def test_settings_survive_a_kill(tmp_path):
    script = (
        "import os, pathlib, sys; from bot.store import Store; from bot.requests import Origin, Platform;"
        "store = Store(pathlib.Path(sys.argv[1])); origin = Origin(Platform('discord'), '1', '10', False);"
        "store.set_theme(origin, 'dark'); store.set_watched(origin, True); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "bot.db"]).returncode == -9
    with contextlib.closing(Store(tmp_path / "bot.db")) as store:
        assert (store.theme(ADA), store.theme(BEN), store.is_watched(BEN)) == ("dark", "light", True)
        assert store.theme(Origin(Platform("telegram"), "1", "10", direct=False)) == "light"


def test_what_expires_or_is_erased_leaves_the_disk(tmp_path):
    now = 0
    with contextlib.closing(Store(tmp_path / "bot.db", clock=lambda: now)) as store:
        old = keep(store, BEN, "old formula")
        now = BUTTON_HOURS * 3600
        erased, kept = keep(store, ADA, "erased formula"), keep(store, BEN, "kept formula")
        assert store.button(BEN, old) is None
        store.drop_expired()
        assert b"old formula" not in on_disk(tmp_path)
        store.forget(ADA)
        assert b"erased formula" not in on_disk(tmp_path)
        assert store.button(ADA, erased) is None
        assert store.button(ADA, kept)[0] == Copy("LaTeX", "kept formula")


def test_only_its_owner_can_read_the_file(tmp_path):
    with contextlib.closing(Store(tmp_path / "new" / "bot.db")):
        assert {file.stat().st_mode & 0o077 for file in (tmp_path / "new").iterdir()} == {0}


def test_a_file_of_schema_version_1_opens(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "bot.db")) as database:
        database.executescript((Path(__file__).parent / "schema_1.sql").read_text())
    with contextlib.closing(Store(tmp_path / "bot.db", clock=lambda: 0)) as store:
        assert (store.theme(ADA), store.is_watched(ADA)) == ("dark", True)
        assert store.answer_to(ADA, "7").messages == ["10/8"]
        actions = [store.button(ADA, key)[0] for key in "abcd"]
    assert actions == [Annotate([[1, "x", None]]), Search("area", 3), SetTheme("dark"), Delete()]


def test_a_newer_or_damaged_file_is_refused_and_left_alone(tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "newer.db")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(StoreError, match="newer Formulabel"):
        Store(tmp_path / "newer.db")
    (tmp_path / "notes.db").write_text("not a database, " * 100)
    with pytest.raises(StoreError, match="cannot open the settings"):
        Store(tmp_path / "notes.db")
    assert (tmp_path / "notes.db").read_text() == "not a database, " * 100
