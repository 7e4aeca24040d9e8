"""The index of a folder of pages: an SQLite file in the cache, which several processes may share."""

import hashlib
import os
import pickle
import random
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import unquote

from engine.cache import cache_folder
from engine.catalogue.loader import catalogue_files
from engine.errors import SourceError
from engine.search.pages.appraisal import Appraisal, appraise_picture, appraise_source, with_concepts
from engine.search.pages.candidates import Origin, embedded_picture, picture_address, wants_picture
from engine.search.pages.flow import read_sections
from engine.search.pages.mentions import Mention, find_mentions
from engine.search.pages.stamps import Stamp, Watch, read_stamped, stamp, unchanged
from engine.search.pages.tables import Entry, Tables
from engine.search.pages.term import Term
from engine.search.settings import MAX_PAGE_BYTES, MAX_PICTURE_BYTES
from engine.search.words import keywords

# Indexing goes in slices, so that no job outlasts its time limit or keeps a worker from other users.
SLICE_SECONDS = 2

_SUFFIXES = (".html", ".htm", ".xhtml")


class FolderIndex:
    def __init__(self, catalogues: tuple[str, ...], folder: Path, cache: Path) -> None:
        self._catalogues = catalogues
        self._folder = folder
        self._name = "pages-" + hashlib.sha256(repr((folder, catalogues)).encode()).hexdigest()[:16]
        self._file = cache / f"{self._name}-{_version(catalogues)}.sqlite"
        self._watch: Watch | None = None  # set while the index is complete

    def search(self, term: Term) -> tuple[dict[str, list[Entry]], int]:
        """Each page's formulas that stand near the term, and how many pages are still to be indexed."""
        try:
            try:
                return self._search(term)
            except sqlite3.OperationalError:
                raise
            except (sqlite3.DatabaseError, pickle.UnpicklingError):  # damaged, and it can be made again
                self._file.unlink(missing_ok=True)
                return self._search(term)
        except (OSError, sqlite3.Error) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise SourceError(f"The folder of pages could not be indexed: {reason}.") from error

    def _search(self, term: Term) -> tuple[dict[str, list[Entry]], int]:
        waiting = 0 if self._watch and self._watch.sees_no_change() else self._update()
        with closing(Tables(self._file)) as tables:
            return tables.retrieve([*term.word_sets(), *map(keywords, term.concepts)]), waiting

    def _update(self) -> int:
        self._watch = None
        folders: dict[str, Stamp] = {}
        paths = set(self._pages(self._folder, folders))
        self._file.parent.mkdir(parents=True, exist_ok=True)
        for older in set(self._file.parent.glob(f"{self._name}-*.sqlite")) - {self._file}:
            older.unlink(missing_ok=True)
        with closing(Tables(self._file)) as tables:
            tables.create()
            indexed = tables.pages()
            tables.forget(indexed.keys() - paths)
            stale = [path for path in paths if path not in indexed or not unchanged(indexed[path])]
            random.shuffle(stale)  # workers that index at the same time then share the work
            until = time.monotonic() + SLICE_SECONDS
            while stale and (stamps := self._index(tables, stale[-1], until)):
                indexed[stale.pop()] = stamps
        if not stale:
            files = {file: seen for path in paths for file, seen in indexed[path].items()}
            pages = {file: files[file] for file in (str(self._folder / path) for path in paths)}
            self._watch = Watch(folders | {str(self._file): stamp(str(self._file))}, pages, files)
        return len(stale)

    def _pages(self, folder: Path, folders: dict[str, Stamp]) -> Iterator[str]:
        folders[str(folder)] = stamp(str(folder))
        for path in folder.iterdir():
            if path.name.startswith(".") or not path.name.isprintable():
                continue
            if path.suffix.lower() in _SUFFIXES:
                yield path.relative_to(self._folder).as_posix()
            elif path.is_dir() and not path.is_symlink() and os.access(path, os.R_OK | os.X_OK):
                yield from self._pages(path, folders)

    def _index(self, tables: Tables, page: str, until: float) -> dict[str, Stamp] | None:
        """The stamps of the files that the page was read from, or None if the time ran out."""
        if time.monotonic() > until:
            return None
        stamps: dict[str, Stamp] = {}
        html = read_stamped(self._folder / page, MAX_PAGE_BYTES, stamps)
        entries: list[Entry] = []
        for mention in find_mentions(read_sections(html)):
            picture = self._picture(page, mention, stamps) if wants_picture(mention) else b""
            # Kept by content, so that a duplicate, an edited page or a slice cut short costs nothing twice.
            content = repr((mention.latex, mention.macros, mention.displayed)).encode() + picture
            digest = hashlib.sha256(content).digest()
            try:
                appraisal = tables.appraisal(digest)
            except KeyError:
                appraisal = self._appraise(mention, picture)
                tables.remember(digest, appraisal)
                if time.monotonic() > until:
                    return None
            if appraisal:
                address = None if embedded_picture(mention) else mention.picture
                entries.append((replace(mention, macros="", picture=address), appraisal))
        tables.store(page, stamps, entries)
        return stamps

    def _picture(self, page: str, mention: Mention, stamps: dict[str, Stamp]) -> bytes:
        address = picture_address(Origin(f"/{page}", "", None), mention) or ""
        name = unquote(address.partition("?")[0])
        if not address.startswith("/") or not name.isprintable():
            return embedded_picture(mention) or b""
        path = Path(os.path.realpath(self._folder / name.lstrip("/")))
        return read_stamped(path, MAX_PICTURE_BYTES, stamps) if path.is_relative_to(self._folder) else b""

    def _appraise(self, mention: Mention, picture: bytes) -> Appraisal | None:
        appraisal = appraise_picture(mention, picture) if picture else appraise_source(mention)
        return with_concepts(self._catalogues, appraisal) if appraisal else None


def open_index(catalogues: tuple[str, ...], folder: Path) -> FolderIndex:
    return _open_index(catalogues, folder.resolve(), cache_folder())


_open_index = lru_cache(maxsize=8)(FolderIndex)


@cache
def _version(catalogues: tuple[str, ...]) -> str:
    """Changes with the catalogue, and with the code and the models that read pages."""
    engine = Path(__file__).parents[2]
    own = sorted(path for path in engine.rglob("*") if path.suffix in (".py", ".toml", ".onnx"))
    digest = hashlib.sha256()
    for file in dict.fromkeys((*own, *catalogue_files(catalogues))):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
