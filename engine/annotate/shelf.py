"""The patterns of one kind, and the search among them for candidates."""

import pickle
from collections.abc import Sequence

import numpy as np

from engine.annotate.evidence import MOST_FOR_A_LETTER
from engine.annotate.features import letter_bits, operator_bits
from engine.annotate.lsi import Vectors
from engine.annotate.pattern import Pattern
from engine.notation.meaning.term import Term


class Shelf:
    def __init__(self, patterns: Sequence[Pattern], vectors: Vectors, head_starts: Sequence[float]) -> None:
        # Each pattern stays pickled until it is a candidate, so that a cold start unpacks only a few.
        self._patterns: list[bytes | Pattern] = [pickle.dumps(pattern) for pattern in patterns]
        self._vectors = vectors
        self._operators = np.array([operator_bits(pattern.term) for pattern in patterns], np.uint64)
        spellings = ((s for v in pattern.variables.values() for s in v.spellings) for pattern in patterns)
        self._letters = np.array([letter_bits(each) for each in spellings], np.uint64)
        self._sizes = np.array([_size(pattern.term) for pattern in patterns], np.int32)
        self._without_letters = np.array(
            [_without_letters(p) + start for p, start in zip(patterns, head_starts, strict=True)], np.float32
        )

    def __len__(self) -> int:
        return len(self._patterns)

    def __getitem__(self, place: int) -> Pattern:
        stored = self._patterns[place]
        if isinstance(stored, bytes):
            stored = self._patterns[place] = pickle.loads(stored)
        assert not isinstance(stored, bytes)
        return stored

    def nearest(self, vector: Vectors, count: int) -> list[Pattern]:
        """The patterns that LSI puts nearest."""
        return [self[place] for place in _top(self._vectors @ vector, count)]

    def candidates(
        self, target: Term, vector: Vectors, count: int, floor: float, *, slack: int = 0
    ) -> list[Pattern]:
        """The nearest of the patterns that could match with `floor` evidence, lacking `slack` operators at most."""
        lacking = self._operators & np.uint64(~operator_bits(target) & (1 << 64) - 1)
        fits = np.bitwise_count(lacking) <= slack if slack else lacking == 0
        places = np.flatnonzero(fits & (self._sizes <= _size(target) + 2 + slack))
        letters = letter_bits(node.spelling for node in target.walk() if node.spelling)
        shared = np.bitwise_count(self._letters[places] & np.uint64(letters))
        repeats = len({node.key for node in target.walk() if node.spelling}) - letters.bit_count()
        reach = self._without_letters[places] + MOST_FOR_A_LETTER * (shared + (shared > 0) * max(0, repeats))
        places = places[reach >= floor]
        return [self[place] for place in places[_top(self._vectors[places] @ vector, count)].tolist()]


def _top(scores: Vectors, count: int) -> list[int]:
    best = np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    return [int(place) for place in best[np.argsort(-scores[best], kind="stable")]]


def _size(term: Term) -> int:
    """The leaves. Numbers may stand for letters, so both count."""
    return sum(not node.args and node.op != "_" for node in term.walk())


def _without_letters(pattern: Pattern) -> float:
    """The most evidence that a match in foreign letters can have."""
    return pattern.structure - (0.5 * len(pattern.variables) if pattern.physical else 0)
