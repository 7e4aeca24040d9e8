"""All that the bot keeps, in one SQLite file: settings, and for a while what its buttons need."""

import json
import sqlite3
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.actions import Action, dump_action, load_action
from bot.replies import Button
from bot.requests import Origin, Visibility
from engine.values import Theme

# Telegram lets a bot delete its messages for this long, so no button could be relied on for longer.
BUTTON_HOURS = 48

# Step n takes a file from schema version n to n + 1. Add steps; never change one that was released.
_MIGRATIONS = (
    """
    CREATE TABLE themes (platform TEXT, user TEXT, theme TEXT NOT NULL, PRIMARY KEY (platform, user));
    CREATE TABLE watched_chats (platform TEXT, chat TEXT, PRIMARY KEY (platform, chat));
    CREATE TABLE answers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        platform TEXT NOT NULL,
        chat TEXT NOT NULL,
        user TEXT NOT NULL,
        question TEXT,
        digest TEXT NOT NULL,
        visibility TEXT NOT NULL,
        messages TEXT,
        created REAL NOT NULL
    );
    CREATE INDEX answers_by_question ON answers (platform, chat, question);
    CREATE INDEX answers_by_age ON answers (created);
    CREATE TABLE buttons (
        key TEXT PRIMARY KEY,
        answer INTEGER NOT NULL REFERENCES answers ON DELETE CASCADE,
        action TEXT NOT NULL
    );
    CREATE INDEX buttons_by_answer ON buttons (answer);
    """,
)
_ANSWER_COLUMNS = "id, chat, user, digest, visibility, messages"


class StoreError(Exception):
    """The file cannot be used. The message says why."""


@dataclass(frozen=True)
class Answer:
    """`digest` tells whether the question has changed. `messages` are the adapter's names for the answer."""

    id: int
    chat: str
    asker: str
    digest: str
    visibility: Visibility
    messages: Sequence[str]


class Store:
    """Calls are synchronous: with a write-ahead log, a commit does not wait for the disk."""

    def __init__(self, path: Path, clock: Callable[[], float] = time.time) -> None:
        self._clock = clock
        try:
            if path.name != ":memory:":
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(mode=0o600)
            self._database = sqlite3.connect(path)
            self._database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
            )
            self._migrate(path)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"cannot open the settings in {path}: {error}") from error

    def close(self) -> None:
        self._database.close()

    def theme(self, origin: Origin) -> Theme:
        row = self._row("SELECT theme FROM themes WHERE platform = ? AND user = ?", origin, origin.user)
        return "dark" if row == ("dark",) else "light"

    def set_theme(self, origin: Origin, theme: Theme) -> None:
        self._write(
            "INSERT OR REPLACE INTO themes VALUES (?, ?, ?)", origin.platform.name, origin.user, theme
        )

    def is_watched(self, origin: Origin) -> bool:
        """Whether an admin has asked for the pictures of this chat to be checked unprompted."""
        return bool(
            self._row("SELECT 1 FROM watched_chats WHERE platform = ? AND chat = ?", origin, origin.chat)
        )

    def set_watched(self, origin: Origin, watched: bool) -> None:
        watch = "INSERT OR IGNORE INTO watched_chats VALUES (?, ?)"
        unwatch = "DELETE FROM watched_chats WHERE platform = ? AND chat = ?"
        self._write(watch if watched else unwatch, origin.platform.name, origin.chat)

    def move_chat(self, platform: str, old: str, new: str) -> None:
        self._write(
            "UPDATE OR REPLACE watched_chats SET chat = ? WHERE platform = ? AND chat = ?", new, platform, old
        )

    def add_answer(
        self,
        origin: Origin,
        question: str | None,
        digest: str,
        visibility: Visibility,
        buttons: Sequence[Button],
    ) -> int:
        """Keep the buttons of an answer that is about to be sent, and give its id."""
        with self._database:
            cursor = self._database.execute(
                "INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL, ?)",
                (origin.platform.name, origin.chat, origin.user, question, digest, visibility, self._clock()),
            )
            answer = cursor.lastrowid or 0
            self._database.executemany(
                "INSERT INTO buttons VALUES (?, ?, ?)",
                [(button.key, answer, dump_action(button.action)) for button in buttons],
            )
        return answer

    def set_messages(self, answer: int, messages: Sequence[str]) -> None:
        self._write("UPDATE answers SET messages = ? WHERE id = ?", json.dumps(messages), answer)

    def remove_answer(self, answer: int) -> None:
        self._write("DELETE FROM answers WHERE id = ?", answer)

    def empty_answer(self, answer: int) -> None:
        """Drop a deleted answer's content, but remember that its question was answered."""
        self._write("DELETE FROM buttons WHERE answer = ?", answer)
        self.set_messages(answer, ())

    def answer_to(self, origin: Origin, question: str) -> Answer | None:
        """The answer that was sent to a message."""
        found = self._database.execute(
            f"SELECT {_ANSWER_COLUMNS} FROM answers WHERE platform = ? AND chat = ? AND question = ?"
            " AND messages IS NOT NULL ORDER BY id DESC",
            (origin.platform.name, origin.chat, question),
        ).fetchone()
        return _answer(*found) if found else None

    def button(self, origin: Origin, key: str) -> tuple[Action, Answer] | None:
        found = self._database.execute(
            f"SELECT action, {_ANSWER_COLUMNS} FROM buttons JOIN answers ON answer = id"
            " WHERE key = ? AND platform = ? AND created > ?",
            (key, origin.platform.name, self._expiry()),
        ).fetchone()
        return (load_action(found[0]), _answer(*found[1:])) if found else None

    def forget(self, origin: Origin) -> None:
        """Erase all that is kept about a user."""
        for table in ("themes", "answers"):
            self._write(
                f"DELETE FROM {table} WHERE platform = ? AND user = ?", origin.platform.name, origin.user
            )
        self._empty_log()

    def drop_expired(self) -> None:
        self._write("DELETE FROM answers WHERE created <= ?", self._expiry())
        self._empty_log()

    def _migrate(self, path: Path) -> None:
        (version,) = self._database.execute("PRAGMA user_version").fetchone()
        if version > len(_MIGRATIONS):
            self.close()
            raise StoreError(f"{path} was written by a newer Formulabel: upgrade, or choose another file")
        for number, step in enumerate(_MIGRATIONS[version:], version + 1):
            self._database.executescript(f"BEGIN; {step} PRAGMA user_version = {number}; COMMIT;")

    def _expiry(self) -> float:
        return self._clock() - BUTTON_HOURS * 3600

    def _empty_log(self) -> None:
        # Deleted rows would otherwise stay readable in the write-ahead log.
        self._database.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _row(self, query: str, origin: Origin, key: str) -> object:
        return self._database.execute(query, (origin.platform.name, key)).fetchone()

    def _write(self, statement: str, *values: object) -> None:
        with self._database:
            self._database.execute(statement, values)


def _answer(
    answer: int, chat: str, asker: str, digest: str, visibility: Visibility, messages: str | None
) -> Answer:
    return Answer(answer, chat, asker, digest, visibility, json.loads(messages or "[]"))
