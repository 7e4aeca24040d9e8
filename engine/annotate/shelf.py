"""The patterns of one kind, and the search among them for candidates."""

import pickle
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.annotate.binding import least_cost, stems_of
from engine.annotate.lsi import Vectors
from engine.annotate.outline import NEVER_LACKING, PRODUCT, outline_of, shape
from engine.annotate.pattern import Pattern, is_relation
from engine.notation.meaning.term import Term

# Added to a cosine. LSI counts letters, which a general form does not care about, and counts all of a
# product, of which a form known on sight is a small part.
_GENERAL = 0.15
_ALL_LETTERS = 0.15
_LACKING = 0.05
# Added to the rank: of the patterns that could match, the larger and the equally long ones do so more often.
_REACH = 0.025
_SAME_SUMMANDS = 0.15
# More patterns than this are first thinned by a rough cosine, so that a large catalogue stays quick.
_CROWD = 1600
_ROUGH_DIMENSIONS = 32
# How much of a pattern a target may lack.
_OPERATORS_IN_A_SLIP = 2
_LEAVES_WORKED_OUT = 3


class Net(NamedTuple):
    """How wide to search: the least `cosine`, and whether for `slips`, or where numbers were `worked` in."""

    cosine: float
    slips: bool = False
    worked: bool = False
    by_structure: bool = False


class Shelf:
    def __init__(self, patterns: Sequence[Pattern], vectors: Vectors, structures: Vectors) -> None:
        # Each pattern stays pickled until it is a candidate, so that a cold start unpacks only a few.
        self._stored = [pickle.dumps(pattern) for pattern in patterns]
        self._unpacked: dict[int, Pattern] = {}
        self._shortened: dict[bool, Vectors] = {}
        self._vectors, self._structures = vectors, structures
        outlines = [outline_of(pattern.term) for pattern in patterns]
        self._needs = np.array([outline.needs for outline in outlines], np.uint64)
        self._needs_with_numbers = np.array([outline.needs_with_numbers for outline in outlines], np.uint64)
        # An unwritten 1 can stand for a leaf, and a series can be written out less far.
        exact = np.array(["…" not in pattern.term.key for pattern in patterns])
        self._leaves = exact * np.array([o.leaves - 2 for o in outlines], np.int16)
        self._summands = exact * np.array([outline.summands for outline in outlines], np.int16)
        self._factors = exact * np.array([_letter_factors(pattern.term) for pattern in patterns], np.int16)
        self._roots = np.array([outline.root for outline in outlines], np.uint32)
        self._shapes = np.array([shape(p.term) for p in patterns if p.kind == "cleared"], np.uint32)
        self._in_foreign_letters = np.array(
            [p.ideal - sum(least_cost(p, v, frozenset()) for v in p.variables.values()) for p in patterns],
            np.float32,
        )
        self._head_starts = np.array([_GENERAL * (p.general + p.on_sight) for p in patterns], np.float32)
        self._ideals = np.array([pattern.ideal - 0.01 for pattern in patterns], np.float32)
        self._on_sight = np.array([pattern.on_sight for pattern in patterns], np.bool)
        self._letters = _letter_evidence(patterns)
        self._is_right = np.array([not pattern.mistake for pattern in patterns], np.bool)
        self._is_ranked = np.array([not pattern.notation for pattern in patterns], np.bool)
        self._notations: defaultdict[str, list[int]] = defaultdict(list)
        for place, pattern in enumerate(patterns):
            for sign in _signs_of(pattern) if pattern.notation else ():
                self._notations[sign].append(place)

    def __len__(self) -> int:
        return len(self._stored)

    def __getitem__(self, place: int) -> Pattern:
        if place not in self._unpacked:
            self._unpacked[place] = pickle.loads(self._stored[place])
        return self._unpacked[place]

    def nearest(self, vector: Vectors, count: int) -> list[Pattern]:
        """The patterns that LSI puts nearest."""
        return [self[place] for place in _top(self._vectors @ vector, count).tolist()]

    def notations(self, target: Term) -> list[Pattern]:
        """Notation is looked up by its sign, since LSI would mostly count what it is applied to."""
        sign = target.spelling.stem if target.op == "call" and target.spelling else target.op
        return [self[place] for place in self._notations.get(sign, ())]

    def candidates(self, target: Term, vector: Vectors, count: int, floor: float, net: Net) -> list[Pattern]:
        """The nearest patterns that could match with `floor` evidence."""
        reach = self._reach(target)
        places, lacking = self._possible(target, reach >= floor, net)
        if not len(places):
            return []
        if len(places) > _CROWD * (1 + 2 * net.slips):
            rough = self._rough(net.by_structure).take(places, axis=0) @ vector[-_ROUGH_DIMENSIONS:]
            kept = np.argpartition(-rough - self._head_starts[places], _CROWD // 2)[: _CROWD // 2]
            places, lacking = places[kept], lacking[kept]
        reach = reach[places]
        has_all_letters = reach >= self._ideals[places]
        cosines = (self._structures if net.by_structure else self._vectors).take(places, axis=0) @ vector
        if net.slips:
            promise = cosines = cosines + _ALL_LETTERS * has_all_letters - _LACKING * lacking
        else:
            cosines += self._head_starts[places] + _ALL_LETTERS * (has_all_letters & self._on_sight[places])
            promise = cosines + _REACH * np.minimum(reach, 20)
        best = _top(promise + _SAME_SUMMANDS * (self._summands[places] == outline_of(target).summands), count)
        return [self[place] for place in places[best[cosines[best] >= net.cosine]].tolist()]

    def _rough(self, by_structure: bool) -> Vectors:
        """The vectors in their strongest dimensions only, which the SVD puts last."""
        if by_structure not in self._shortened:
            vectors = self._structures if by_structure else self._vectors
            self._shortened[by_structure] = np.ascontiguousarray(vectors[:, -_ROUGH_DIMENSIONS:])
        return self._shortened[by_structure]

    def _reach(self, target: Term) -> Vectors:
        """The most evidence that each pattern could have, given the target's letters."""
        reach = self._in_foreign_letters.copy()
        for stem in stems_of(target):
            if holders := self._letters.get(stem):
                np.add.at(reach, *holders)
        return reach

    def _possible(
        self, target: Term, fits: NDArray[np.bool], net: Net
    ) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
        """Those of `fits` whose outline the target could fill, and how many operators it lacks for each."""
        outline, slack = outline_of(target), _OPERATORS_IN_A_SLIP * net.slips
        fits &= self._is_ranked & (self._leaves <= outline.leaves + slack + _LEAVES_WORKED_OUT * net.worked)
        if net.slips:
            fits &= self._is_right
        elif not is_relation(target):
            fits &= (self._roots == outline.root) | (self._roots == PRODUCT)
            fits &= self._factors <= outline.factors
        if len(self._shapes):
            fits &= self._shapes == shape(target)
        places = np.flatnonzero(fits & (self._summands <= outline.summands + net.slips))
        needs = self._needs_with_numbers if net.worked else self._needs
        missing = needs[places] & np.uint64(~outline.offers & (1 << 64) - 1)
        lacking = np.bitwise_count(missing)
        possible = np.flatnonzero((lacking <= slack) & (missing & np.uint64(NEVER_LACKING) == 0))
        return places[possible], lacking[possible]


def _letter_factors(term: Term) -> int:
    """Each of these needs a factor of the target, if only a number."""
    return sum(factor.value is None for factor in term.factors)


def _signs_of(notation: Pattern) -> set[str]:
    if notation.term.op == "call" and (head := notation.variables.get(notation.term.args[0].key)):
        return {spelling.stem for spelling in head.spellings}
    return {notation.term.op}


def _letter_evidence(patterns: Sequence[Pattern]) -> dict[str, tuple[NDArray[np.intp], Vectors]]:
    """For each letter, the patterns that use it and the most evidence that it adds to each."""
    gains: defaultdict[str, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for place, pattern in enumerate(patterns):
        for variable in pattern.variables.values():
            for stem in variable.stems:
                gains[stem][place] += least_cost(pattern, variable, frozenset())
    return {
        stem: (np.array(list(gain), np.intp), np.array(list(gain.values()), np.float32))
        for stem, gain in gains.items()
    }


def _top(scores: NDArray[np.floating], count: int) -> NDArray[np.intp]:
    best = np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    return best[np.argsort(-scores[best], kind="stable")]
