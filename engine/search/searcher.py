"""Asks the sources at once, under one deadline."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path

from engine.errors import JobFailedError, SourceError, TooLargeError
from engine.runner import Runner
from engine.search import jobs
from engine.search.local import Catalogue, Folder
from engine.search.settings import MAX_TERM_LENGTH, SOURCES, SearchSettings
from engine.search.source import Candidate, Source
from engine.values import SearchResults, Theme


class Searcher:
    def __init__(self, runner: Runner, catalogues: tuple[str, ...], settings: SearchSettings) -> None:
        self._runner = runner
        self._catalogues = catalogues
        self._settings = settings
        self._opened: dict[str | Path, Source] = {"catalogue": Catalogue(runner, catalogues)}
        self._closers = AsyncExitStack()

    async def formulas(
        self, term: str, theme: Theme | None, names: Sequence[str] | None, pages: Path | None
    ) -> SearchResults:
        if len(term) > MAX_TERM_LENGTH:
            raise TooLargeError(f"A term can have at most {MAX_TERM_LENGTH} characters.")
        term = "".join(
            character if character.isprintable() else " " * character.isspace() for character in term
        )
        names = names or (*self._settings.chosen, *(["pages"] if pages else []))
        if unknown := [name for name in names if name not in SOURCES]:
            raise SourceError(f"There is no source “{unknown[0]}”. The sources are {', '.join(SOURCES)}.")
        sources = [self._source(name, pages) for name in SOURCES if name in names]
        answers = await asyncio.gather(*(self._ask(source, term) for source in sources))
        found = tuple(candidate for candidates, _ in answers for candidate in candidates)
        results = await self._runner.run(jobs.present, self._catalogues, term, found, theme)
        return replace(results, missing=tuple(failure for _, failure in answers if failure))

    async def suggest(self, typed: str) -> tuple[str, ...]:
        return await self._runner.run(jobs.suggest, self._catalogues, typed[:MAX_TERM_LENGTH])

    async def close(self) -> None:
        self._opened = {"catalogue": self._opened["catalogue"]}
        await self._closers.aclose()

    async def _ask(self, source: Source, term: str) -> tuple[list[Candidate], str | None]:
        found: list[Candidate] = []
        try:
            async with asyncio.timeout(self._settings.deadline_seconds):
                await source.search(term, found)
        except TimeoutError:
            return found, source.late
        except (SourceError, JobFailedError) as error:
            return found, str(error)
        return found, None

    def _source(self, name: str, pages: Path | None) -> Source:
        key = pages or self._settings.pages if name == "pages" else name
        if key is None:
            raise SourceError("No folder of pages is set.")
        if pages and key == pages and not pages.is_dir():
            raise SourceError(f"There is no folder {pages}.")
        if key not in self._opened:
            self._opened[key] = self._open(key)
        return self._opened[key]

    def _open(self, key: str | Path) -> Source:
        settings = self._settings
        if isinstance(key, Path):
            folder = Folder(
                self._runner, self._catalogues, key, settings.pages_url if key == settings.pages else None
            )
            self._closers.push_async_callback(folder.close)
            return folder
        # Imported here, so that a search of the catalogue does not wait for aiohttp to load.
        from engine.search.web.searxng import OpenWeb
        from engine.search.web.wikipedia import Wikipedia

        source = (Wikipedia if key == "wikipedia" else OpenWeb)(self._runner, self._catalogues, settings)
        self._closers.push_async_callback(source.close)
        return source
