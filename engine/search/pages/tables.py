"""The tables of a folder's index."""

import hashlib
import pickle
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from engine.search.pages.appraisal import Appraisal
from engine.search.pages.mentions import Mention
from engine.search.pages.stamps import Stamp
from engine.search.words import keywords

MOST_RETRIEVED = 20
_NEAREST_WORDS = 20

# A passage that several pages share, as last year's copy of the notes does, is stored and counted once.
_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS pages (path TEXT PRIMARY KEY, stamps BLOB);
CREATE TABLE IF NOT EXISTS appraisals (digest BLOB PRIMARY KEY, appraisal BLOB);
CREATE TABLE IF NOT EXISTS mentions (id INTEGER PRIMARY KEY, entry BLOB);
CREATE TABLE IF NOT EXISTS places (mention INTEGER, page TEXT, PRIMARY KEY (mention, page));
CREATE INDEX IF NOT EXISTS places_by_page ON places (page);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (near, far, tokenize = ascii);
"""
_RETRIEVE = """
SELECT (SELECT min(page) FROM places WHERE mention = id), entry FROM mentions JOIN
(SELECT rowid AS id FROM words WHERE words MATCH ? ORDER BY bm25(words, 5, 1) LIMIT ?) USING (id)
"""
_ONLY_ON_PAGE = """
SELECT mention FROM places AS here WHERE page = :page
AND NOT EXISTS (SELECT 1 FROM places WHERE mention = here.mention AND page != :page)
"""

Entry = tuple[Mention, Appraisal]


class Tables:
    """Each method that writes is one short transaction, so several processes may share the file."""

    def __init__(self, file: Path) -> None:
        self._database = sqlite3.connect(file, timeout=15, isolation_level="IMMEDIATE")

    def close(self) -> None:
        self._database.close()

    def create(self) -> None:
        self._database.executescript(_SCHEMA)

    def pages(self) -> dict[str, dict[str, Stamp]]:
        """Each page, with the stamps of the files that it was read from."""
        return {path: pickle.loads(stamps) for path, stamps in self._database.execute("SELECT * FROM pages")}

    def retrieve(self, word_sets: Iterable[Sequence[str]]) -> dict[str, list[Entry]]:
        """By page, the best of the formulas that stand near all the words of any one set."""
        query = " OR ".join(" ".join(f'"{word}"' for word in words) for words in word_sets if words)
        pages: dict[str, list[Entry]] = defaultdict(list)
        for page, entry in self._database.execute(_RETRIEVE, (query or '""', MOST_RETRIEVED)):
            pages[page].append(pickle.loads(entry))
        return pages

    def appraisal(self, digest: bytes) -> Appraisal | None:
        """Raises `KeyError` for content that has not been appraised."""
        row = self._database.execute(
            "SELECT appraisal FROM appraisals WHERE digest = ?", (digest,)
        ).fetchone()
        if not row:
            raise KeyError(digest)
        appraisal: Appraisal | None = pickle.loads(row[0])
        return appraisal

    def remember(self, digest: bytes, appraisal: Appraisal | None) -> None:
        with self._database:
            self._database.execute(
                "INSERT OR IGNORE INTO appraisals VALUES (?, ?)", (digest, pickle.dumps(appraisal))
            )

    def store(self, page: str, stamps: dict[str, Stamp], entries: Iterable[Entry]) -> None:
        run = self._database.execute
        with self._database:
            self._delete(page)
            run("INSERT INTO pages VALUES (?, ?)", (page, pickle.dumps(stamps)))
            for entry in entries:
                number = int.from_bytes(hashlib.sha256(repr(entry).encode()).digest()[:7])
                run("INSERT OR IGNORE INTO places VALUES (?, ?)", (number, page))
                if run(
                    "INSERT OR IGNORE INTO mentions VALUES (?, ?)", (number, pickle.dumps(entry))
                ).rowcount:
                    run("INSERT INTO words (rowid, near, far) VALUES (?, ?, ?)", (number, *_words_of(*entry)))

    def forget(self, pages: Iterable[str]) -> None:
        with self._database:
            for page in pages:
                self._delete(page)

    def _delete(self, page: str) -> None:
        for table in ("words", "mentions"):
            self._database.execute(f"DELETE FROM {table} WHERE rowid IN ({_ONLY_ON_PAGE})", {"page": page})
        self._database.execute("DELETE FROM places WHERE page = ?", (page,))
        self._database.execute("DELETE FROM pages WHERE path = ?", (page,))


def _words_of(mention: Mention, appraisal: Appraisal) -> tuple[str, str]:
    """The words that most likely name the formula, and all those around it."""
    context = mention.context
    near = [*context.before.split()[-_NEAREST_WORDS:], context.gloss, *keywords(" ".join(appraisal.concepts))]
    if mention.displayed and mention.place < 2:
        near += [context.headings[0], context.opening]
    return " ".join(near), context.words
