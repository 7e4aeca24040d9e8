"""What every source of formulas does, and what it hands over."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from engine.values import FoundFormula


@dataclass(frozen=True)
class Candidate:
    """A formula that may answer a term. `score` is about 1 for its plain definition, whatever the source.

    Equal formulas have the same `fingerprint`. `picture` is the page's own, kept where there is no source.
    """

    found: FoundFormula
    score: float
    fingerprint: str
    picture: bytes | None = None


class Source(Protocol):
    @property
    def title(self) -> str:
        """What a sentence calls it."""

    def search(self, term: str) -> AsyncIterator[Sequence[Candidate]]:
        """Candidates as they come, so that a deadline keeps those that came in time. Raises `SourceError`."""
