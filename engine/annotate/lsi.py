"""Latent semantic indexing: counts of features, weighted by rarity and reduced by SVD."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

_UNSEEN_RARITY = 6.0


@dataclass(frozen=True)
class Space:
    columns: dict[str, int]
    rarity: dict[str, float]
    basis: Vectors

    def project(self, documents: Sequence[Counter[str]]) -> Vectors:
        """A unit vector for each document, in one matrix product over the features that they use."""
        used = list({feature: None for counts in documents for feature in counts if feature in self.columns})
        place = {feature: column for column, feature in enumerate(used)}
        weights = np.zeros((len(documents), len(used)), np.float32)
        for row, counts in enumerate(documents):
            for feature, count in counts.items():
                if feature in place:
                    weights[row, place[feature]] = _damped(count) * self.rarity[feature]
        return _unit(weights @ self.basis[[self.columns[feature] for feature in used]])

    def cosine(self, first: Counter[str], second: Counter[str]) -> float:
        """The likeness of two documents without the reduction, which flatters distant ones."""
        a, b = (
            {f: _damped(n) * self.rarity.get(f, _UNSEEN_RARITY) for f, n in doc.items()}
            for doc in (first, second)
        )
        return sum(w * b.get(f, 0) for f, w in a.items()) / (
            math.hypot(*a.values()) * math.hypot(*b.values()) or 1
        )


def fit(documents: Sequence[Counter[str]], dimensions: int) -> tuple[Space, Vectors]:
    """The space of some documents, and their vectors in it."""
    # Only building the index needs scipy, and importing it would double the start of a cached run.
    from scipy.sparse import csr_array
    from scipy.sparse.linalg import svds

    holders = Counter(feature for counts in documents for feature in counts)
    rarity = {feature: math.log(len(documents) / count) for feature, count in holders.items()}
    columns = {feature: column for column, feature in enumerate(f for f, n in holders.items() if n > 1)}
    cells = [
        (_damped(count) * rarity[feature], row, columns[feature])
        for row, counts in enumerate(documents)
        for feature, count in counts.items()
        if feature in columns
    ]
    weights, rows, places = np.array(cells, np.float32).T
    matrix = csr_array(
        (weights, (rows.astype(np.intp), places.astype(np.intp))), (len(documents), len(columns))
    )
    _, strengths, directions = svds(matrix, k=min(dimensions, min(matrix.shape) - 1), rng=0)
    basis = np.ascontiguousarray(directions[np.argsort(strengths)].T, np.float32)
    return Space(columns, rarity, basis), _unit(np.asarray(matrix @ basis))


def _damped(count: int) -> float:
    return 1 + math.log(count)


def _unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)
