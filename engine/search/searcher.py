"""Asks the sources at once, under one deadline."""

from collections.abc import Sequence
from pathlib import Path

from engine.runner import Runner
from engine.search import jobs
from engine.search.settings import SearchSettings
from engine.values import SearchResults, Theme


class Searcher:
    def __init__(self, runner: Runner, catalogues: tuple[str, ...], settings: SearchSettings) -> None:
        self._runner = runner
        self._catalogues = catalogues
        self._settings = settings

    async def formulas(
        self, term: str, theme: Theme | None, sources: Sequence[str] | None, pages: Path | None
    ) -> SearchResults:
        candidates = await self._runner.run(jobs.search_catalogue, self._catalogues, term)
        return await self._runner.run(jobs.present, self._catalogues, term, candidates, theme)

    async def suggest(self, typed: str) -> tuple[str, ...]:
        return await self._runner.run(jobs.suggest, self._catalogues, typed)

    async def close(self) -> None:
        pass
