"""The engine's interface: a few async calls, with plain values in and out."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from engine import jobs
from engine.runner import InlineRunner, Runner
from engine.search.settings import SearchSettings
from engine.values import Annotation, Explanation, PictureReport, SearchResults, Theme

if TYPE_CHECKING:
    from engine.search.searcher import Searcher


class Engine:
    """`catalogues` are an operator's own files of concepts, or folders of them.

    Calls that take a `theme` draw their pictures in it, and draw none without one.
    """

    def __init__(
        self,
        runner: Runner | None = None,
        *,
        catalogues: Sequence[Path] = (),
        search: SearchSettings | None = None,
    ) -> None:
        self._search = search or SearchSettings()
        self._runner = runner or InlineRunner()
        self._catalogues = tuple(map(str, catalogues))

    async def annotate(self, message: str, theme: Theme | None = None) -> tuple[Annotation, ...]:
        """Label each formula in a message, in any notation. Its other words help to choose names.

        Raises `NoFormulaError`, `UnreadableFormulaError` or `TooLargeError`.
        """
        return await self._runner.run(jobs.annotate, self._catalogues, message, theme)

    async def explain(self, concept: str, theme: Theme | None = None) -> Explanation:
        """Describe the concept that a label names. Raises `UnknownConceptError`."""
        return await self._runner.run(jobs.explain, self._catalogues, concept, theme)

    async def inspect(self, picture: bytes, theme: Theme | None = None, words: str = "") -> PictureReport:
        """Find, judge, read and label the formulas in a picture file's bytes. `words` is its caption.

        Raises `UnreadablePictureError` or `TooLargeError`.
        """
        return await self._runner.run(jobs.inspect, self._catalogues, picture, theme, words)

    async def formulas(
        self,
        term: str,
        theme: Theme | None = None,
        *,
        sources: Sequence[str] | None = None,
        pages: Path | None = None,
    ) -> SearchResults:
        """The top-ranked formulas for a term, from the configured sources and folder or those given.

        A source that fails is named in the results. Raises `SourceError` for a source that is unknown or
        not set up, and `TooLargeError` for a term of over 200 characters.
        """
        return await self._searcher.formulas(term, theme, sources, pages)

    async def suggest(self, typed: str) -> tuple[str, ...]:
        """Up to 25 names in the catalogue for what has been typed so far."""
        return await self._searcher.suggest(typed)

    async def close(self) -> None:
        """Release network connections. The runner belongs to the caller."""
        if "_searcher" in vars(self):
            await self._searcher.close()

    @cached_property
    def _searcher(self) -> "Searcher":
        from engine.search.searcher import Searcher  # a cold `annotate` should not pay for search's libraries

        return Searcher(self._runner, self._catalogues, self._search)
