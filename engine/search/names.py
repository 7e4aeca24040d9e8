"""Finds the concepts in the catalogue that a term names, however it is typed."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from engine.annotate.index import load_index
from engine.catalogue.concept import Concept
from engine.search.words import KINDS, SMALL, asked_for, keywords, spelled, stem

KIND_WEIGHT = 0.6
# A name is no further from a term for the rarity of the words that the term leaves out.
MOST_FOR_LEFT_OUT = 4
# How much of a term a concept must account for, and how much less a word counts away from the name itself.
LEAST_COVERED = 0.7
IN_ANOTHER_NAME = 0.75
IN_DESCRIPTION = 0.6
BY_INITIALS = 0.8
REVERSED = 0.55
LEAST_LIKENESS = 40  # of 100; a term in another script shares only its spaces with a name
# "Standard deviation" is only part of "relative standard deviation", which is only another name.
PART_OF_ANOTHER_NAME = 0.8
# Three letters such as "cat" are more likely a word than initials, unless they are typed in capitals.
_PRONOUNCEABLE = re.compile(r"[^aeiou]*[aeiou]+[^aeiou]+[aeiou]*s?")
_IN_BRACKETS = re.compile(r" \((.+)\)$")


@dataclass(frozen=True)
class Name:
    """`standing` is 1 for a concept's own name, and less for its other names."""

    concept: int
    text: str
    words: tuple[str, ...]
    standing: float


@dataclass(frozen=True)
class Match:
    """`score` is 1 for the concept's own name."""

    concept: Concept
    score: float


class Names:
    """What only a misspelt or unusual term needs is built on demand, as a cold start would wait for it."""

    def __init__(self, concepts: Sequence[Concept]) -> None:
        self._concepts = concepts
        self._names = [list(_names_of(number, concept)) for number, concept in enumerate(concepts)]
        self._holders: dict[str, set[int]] = defaultdict(set)
        self._initials: dict[str, set[int]] = defaultdict(set)
        self._completions: list[tuple[str, Name]] = []
        for name in (name for names in self._names for name in names):
            written = spelled(name.text)
            for word in name.words:
                self._holders[word].add(name.concept)
            self._completions.append((" " + " ".join(written), name))
            for words in (written, name.words):
                if len(words) >= 3:
                    self._initials["".join(word[0] for word in words)].add(name.concept)

    def match(self, term: str) -> list[Match]:
        """The concepts that a term names, best first. None if it names something else."""
        words = self._understood(term)
        telling = [word for word in words if word not in KINDS]
        holders = set[int]().union(*(self._holders.get(word, ()) for word in telling))
        weights, written = {word: self.weight(word) for word in words}, spelled(term)
        scores = {number: self._score(weights, written, number) for number in holders}
        for number in self._abbreviated(term):
            scores[number] = max(scores.get(number, 0), BY_INITIALS)
        least = 0.6 * max(scores.values(), default=0)
        # Concepts that share an article score the same for its title.
        ranked = sorted(
            scores, key=lambda number: (-scores[number], -_prominence(self._concepts[number]), number)
        )
        return [Match(self._concepts[number], scores[number]) for number in ranked if scores[number] > least]

    def nearest(self, term: str, most: int) -> list[str]:
        """The names that look most like a term, or share a telling word with it."""
        typed = " ".join(word for word in spelled(asked_for(term)) if stem(word) not in SMALL | KINDS)
        texts = [text for text, _ in self._completions]
        likeness: dict[int, float] = defaultdict(float)
        alike = process.extract(typed, texts, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS, limit=4 * most)
        for _, score, place in alike:
            number = self._completions[place][1].concept
            likeness[number] = max(likeness[number], score / 100)
        words = [word for word in self._understood(term) if word not in KINDS]
        for word in words:
            for number in self._holders.get(word, ()):
                in_own_name = word in keywords(self._concepts[number].name)
                likeness[number] += (1 + in_own_name) * self.weight(word) / sum(map(self.weight, words))
        ranked = sorted(likeness, key=lambda number: (-likeness[number], number))
        return [self._concepts[number].name for number in ranked[:most] if likeness[number]]

    def complete(self, typed: str, most: int) -> list[str]:
        """Names with words that start as typed, then other names that do, then what it may be a slip for."""
        starts = [f" {word}" for word in spelled(typed)]
        fitting = sorted(
            (
                name.standing < 1,
                not text.startswith("".join(starts)),
                len(text) if starts else 0,
                name.concept,
            )
            for text, name in self._completions
            if all(start in text for start in starts)
        )
        names = [self._concepts[number].name for *_, number in fitting]
        names += [match.concept.name for match in self.match(typed)]
        return list(dict.fromkeys(names))[:most] or self.nearest(typed, most)

    def weight(self, word: str) -> float:
        """How much a word tells: little if many names have it."""
        if word in KINDS:
            return KIND_WEIGHT
        return math.log(len(self._concepts) / (len(self._holders.get(word, ())) + 1))

    def is_technical(self, word: str) -> bool:
        return word in self._holders

    @cached_property
    def _in_descriptions(self) -> frozenset[str]:
        return frozenset[str]().union(*map(_described, self._concepts))

    @cached_property
    def _run_together(self) -> dict[str, tuple[str, ...]]:
        pairs = (pair for text, _ in self._completions for pair in pairwise(text.split()))
        return {stem("".join(pair)): keywords(" ".join(pair)) for pair in pairs}

    @cached_property
    def _spellings(self) -> list[str]:
        return list({word for text, _ in self._completions for word in text.split()})

    def _is_known(self, word: str) -> bool:
        return word in self._holders or word in KINDS or word in SMALL or word in self._in_descriptions

    def _understood(self, term: str) -> list[str]:
        """The term's keywords, with typos mended and compounds joined or split as the catalogue has them."""
        words: list[str] = []
        written = spelled(asked_for(term))
        while written:
            word = written.pop(0)
            if written and stem(word) not in SMALL and stem(word + written[0]) in self._holders:
                joined = stem(word + written[0])
                if len(written[0]) > 2 and joined != stem(word) and joined not in self._run_together:
                    word += written.pop(0)
            if self._is_known(stem(word)):
                words.append(stem(word))
            else:
                words += self._run_together.get(stem(word)) or [self._mended(word)]
        return [word for word in words if word not in SMALL]

    def _mended(self, word: str) -> str:
        slips = 0 if len(word) < 4 else 1 if len(word) < 8 else 2
        close = process.extract(word, self._spellings, scorer=OSA.distance, score_cutoff=slips, limit=None)
        # A slip seldom falls on the first letter of a short word, where it would make another word.
        options = [
            (distance, -len(self._holders.get(stem(other), ())), stem(other))
            for other, distance, _ in close
            if other[0] == word[0] or (len(word) > 6 and distance == 1)
        ]
        return min(options)[-1] if options else stem(word)

    def _abbreviated(self, term: str) -> set[int]:
        match [word for word in spelled(asked_for(term)) if stem(word) not in SMALL | KINDS]:
            case [word] if word.upper() in term or not _PRONOUNCEABLE.fullmatch(word):
                return self._initials.get(word, set())
        return set()

    def _score(self, weights: dict[str, float], written: list[str], number: int) -> float:
        """`covered` is the share of the term that a name accounts for, and `used` is the reverse."""
        described = _described(self._concepts[number])
        elsewhere = {word: IN_DESCRIPTION * (word in described) for word in weights}
        elsewhere |= {word: IN_ANOTHER_NAME for word in weights if number in self._holders.get(word, ())}
        best = 0.0
        for name in self._names[number]:
            shared = sum(weights.get(word, 0) for word in name.words)
            if not shared:
                continue
            left_out = (
                min(self.weight(word), MOST_FOR_LEFT_OUT) for word in name.words if word not in weights
            )
            used = shared / (shared + sum(left_out))
            credits = (weight * (word in name.words or elsewhere[word]) for word, weight in weights.items())
            covered = sum(credits) / sum(weights.values())
            # A whole name with a word or two more, as in "Ohm's law for a wire", is still that name.
            if covered >= LEAST_COVERED or (used == 1 and len(name.words) > 1 and covered >= 0.5):
                score = name.standing * _wording(written, spelled(name.text)) * covered**2 * (1 + used) / 2
                if used < 0.8:
                    score *= _prominence(self._concepts[number])
                    score *= PART_OF_ANOTHER_NAME if name.standing < 1 else 1
                best = max(best, score)
        return best


def titles_of(concept: Concept) -> list[str]:
    """Its names, without any remark in brackets."""
    return [name.partition(" (")[0] for name in (concept.name, *concept.aliases)]


def _names_of(number: int, concept: Concept) -> Iterator[Name]:
    standings = {role.name: 0.7 for role in concept.roles} | {concept.article.partition(" (")[0]: 0.75}
    standings |= dict.fromkeys(_IN_BRACKETS.findall(concept.name), 0.92)
    standings |= dict.fromkeys((*concept.aliases, *titles_of(concept)), 0.97) | {concept.name: 1}
    for text, standing in standings.items():
        yield Name(number, text, keywords(text), standing)


def _wording(typed: list[str], name: list[str]) -> float:
    """Only the order of words tells the sum of cubes from the cube of a sum."""
    for joint in {"of", "to"}.intersection(typed, name):
        at = name.index(joint)
        after_joint = set(map(stem, name[at:])).difference(map(stem, name[:at]), SMALL, KINDS)
        if not after_joint.isdisjoint(map(stem, typed[: typed.index(joint)])):
            return REVERSED
    return 0.9 + 0.1 * fuzz.ratio(typed, name) / 100


def _prominence(concept: Concept) -> float:
    """Of the many means, the one that people want is the one with most names and forms."""
    return min(1, 0.84 + 0.02 * (len(concept.aliases) + len(concept.forms) + len(concept.roles)))


@cache
def _described(concept: Concept) -> frozenset[str]:
    meanings = (letter.meaning for letter in concept.letters)
    return frozenset(keywords(" ".join((concept.field, concept.meaning, *meanings))))


@cache
def load_names(catalogues: tuple[str, ...]) -> Names:
    return Names(load_index(catalogues).concepts)
