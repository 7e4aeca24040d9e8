"""The sources that need no network."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.errors import EngineError
from engine.runner import Runner
from engine.search import jobs
from engine.search.source import Candidate


@dataclass(frozen=True)
class Catalogue:
    runner: Runner
    catalogues: tuple[str, ...]
    late = "The catalogue did not answer in time."

    async def search(self, term: str, found: list[Candidate]) -> None:
        found += await self.runner.run(jobs.search_catalogue, self.catalogues, term)


class Folder:
    """`url` is where the folder is published, if it is."""

    late = "The folder of pages is still being indexed."

    def __init__(self, runner: Runner, catalogues: tuple[str, ...], folder: Path, url: str | None) -> None:
        self._runner = runner
        self._catalogues = catalogues
        self._folder = folder.absolute()
        self._url = url
        self._indexing: asyncio.Task[None] | None = None

    async def search(self, term: str, found: list[Candidate]) -> None:
        try:
            await self._search_until_indexed(term, found)
        except asyncio.CancelledError:
            # The deadline ends the user's wait, not the work that the next search needs.
            if not self._indexing or self._indexing.done():
                self._indexing = asyncio.create_task(self._finish_indexing())
            raise

    async def close(self) -> None:
        if self._indexing:
            self._indexing.cancel()
            await asyncio.wait([self._indexing])

    async def _search_until_indexed(self, term: str, found: list[Candidate]) -> None:
        waiting = 1
        while waiting:
            found[:], waiting = await self._runner.run(
                jobs.search_folder, self._catalogues, term, self._folder, self._url
            )

    async def _finish_indexing(self) -> None:
        with suppress(EngineError):  # the next search meets the same failure, and reports it
            await self._search_until_indexed("", [])
