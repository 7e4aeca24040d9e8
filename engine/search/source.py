"""What every source of formulas does, and what it hands over."""

from dataclasses import dataclass
from typing import Protocol

from engine.values import FoundFormula


@dataclass(frozen=True)
class Candidate:
    """A formula that may answer a term. `score` is about 1 for its plain definition, whatever the source.

    Equal formulas have the same `fingerprint`. `picture` is the page's own, where the page has no source.
    """

    found: FoundFormula
    score: float
    fingerprint: str
    picture: bytes | None = None


class Source(Protocol):
    @property
    def late(self) -> str:
        """What users are told if the deadline passes."""

    async def search(self, term: str, found: list[Candidate]) -> None:
        """Add candidates as they come, so that a deadline keeps those that came in time.

        Raises `SourceError`, with a sentence for users.
        """
