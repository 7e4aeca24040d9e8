"""A term, and the places where a text speaks of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.search.names import Names, titles_of
from engine.search.pages.mentions import MARKS, STOP
from engine.search.words import KINDS, SMALL, VOCABULARY, asked_for, keywords, listed

LEAST_COVERED = 0.6
MOST_WORDS, MOST_PHRASES = 12, 6
SAME_CONCEPT = 0.85
OTHER_NAME = 0.85
# "The inverse gamma distribution", "the covariance matrix" and "the derivative of the gamma function"
# each name something else.
NARROWED, MAYBE_NARROWED, EXTENDED, OWNED = 0.4, 0.8, 0.6, 0.5
INTERRUPTED = 0.6
# For "Darcy's law", where the text has "Darcy's equation", "Darcy" or "Darcy's number".
OTHER_KIND, NO_KIND, NO_SORT, OTHER_SORT = 0.95, 0.8, 0.5, 0.25

_HARMLESS = SMALL | KINDS | MARKS | listed("neutral")
_ASPECTS = _HARMLESS | listed("aspects")
_SORTS = [frozenset(keywords(line)) for line in VOCABULARY["sorts"]]
_SORT_WORDS = frozenset().union(*_SORTS) - KINDS
_FROM_A_NAME = re.compile(r"(?<=\w{5})ian\b")  # a Lagrangian strain is a Lagrange strain
_ARTICLES = ("the", "a", "an")


@dataclass(frozen=True)
class Phrase:
    """One way to say the term: its telling words, each with its share of the weight.

    `kinds` are its words such as "law" or "distribution", and `alike` are those that may stand for them.
    """

    shares: dict[str, float]
    kinds: frozenset[str]
    alike: frozenset[str]
    standing: float

    def is_among(self, words: Sequence[str]) -> bool:
        """Whether its words are all there, however far apart: "Bessel functions … of the first kind"."""
        present = set(words)
        return present >= self.shares.keys() and (self.alike is KINDS or not self.alike.isdisjoint(present))


@dataclass(frozen=True)
class Occurrence:
    """`fit` is 1 where `words[start:end]` is the very term."""

    start: int
    end: int
    fit: float


class Term:
    """`concepts` are what the catalogue takes the term to be. Their other names count as the term too."""

    def __init__(self, text: str, names: Names) -> None:
        self._names = names
        self._seen: dict[tuple[str, ...], list[Occurrence]] = {}
        matches = names.match(text)
        least = max(SAME_CONCEPT, matches[0].score - 0.05) if matches else 0
        concepts = [match.concept for match in matches if match.score >= least]
        self.concepts = frozenset(concept.name for concept in concepts)
        text = asked_for(text)
        typed = keywords(text)
        standings = {typed: 1.0}
        others = [name for concept in concepts[:2] for name in titles_of(concept)]
        for other in (_FROM_A_NAME.sub("", text), *others):
            standings.setdefault(keywords(other), OTHER_NAME)
        phrases = (
            self._phrase(words[:MOST_WORDS], standing) for words, standing in standings.items() if words
        )
        self.phrases = list(phrases)[:MOST_PHRASES]
        self.initials = "".join(word[0] for word in typed)

    def word_sets(self) -> Iterator[list[str]]:
        """A text that speaks of the term has all the words of one of these."""
        for phrase in self.phrases:
            spare = [word for word, share in phrase.shares.items() if 1 - share >= LEAST_COVERED]
            for left_out in spare or [""]:
                yield [word for word in phrase.shares if word != left_out]

    def may_be_in(self, words: str) -> bool:
        present = set(words.split())
        return any(present.issuperset(needed) for needed in self.word_sets())

    def fit(self, words: Sequence[str]) -> float:
        return max((found.fit for found in self.occurrences(words)), default=0)

    def occurrences(self, words: Sequence[str]) -> list[Occurrence]:
        """Remembered, because the formulas of a section share their headings and much of their text."""
        key = tuple(words)
        if key not in self._seen:
            self._seen[key] = list(self._find(key))
        return self._seen[key]

    def _find(self, words: Sequence[str]) -> Iterator[Occurrence]:
        for phrase in self.phrases:
            places = [place for place, word in enumerate(words) if word in phrase.shares]
            for run in _runs(places, words):
                covered = sum(phrase.shares[word] for word in {words[place] for place in run})
                if covered >= LEAST_COVERED:
                    start, end = run[0], run[-1] + 1
                    fit = phrase.standing * covered**2 * self._exactness(phrase, words, start, end)
                    while end < len(words) and words[end] in phrase.kinds | phrase.alike:
                        end += 1
                    yield Occurrence(start, end, fit)

    def _phrase(self, words: Sequence[str], standing: float) -> Phrase:
        telling = [word for word in words if word not in KINDS] or list(words)
        alike: frozenset[str] = frozenset()
        while len(telling) > 1 and telling[-1] in _SORT_WORDS:
            sort = telling.pop()
            alike = alike.union(*(line for line in _SORTS if sort in line))
        total = sum(map(self._names.weight, set(telling)))
        shares = {word: self._names.weight(word) / total for word in telling}
        return Phrase(shares, frozenset(words).difference(telling), alike or KINDS, standing)

    def _exactness(self, phrase: Phrase, words: Sequence[str], start: int, end: int) -> float:
        inside = set(words[start:end]).difference(phrase.shares, phrase.alike, _HARMLESS)
        exactness = INTERRUPTED ** len(inside) * self._unqualified(words[max(0, start - 3) : start])
        following = next(
            (word for word in words[end : end + 2] if word not in phrase.kinds | phrase.alike), ""
        )
        near = set(words[max(0, start - 5) : end + 3])
        if phrase.kinds and phrase.kinds.isdisjoint(near):
            if following in _SORT_WORDS:
                return exactness * OTHER_SORT
            if not phrase.alike.isdisjoint(near):
                exactness *= OTHER_KIND
            elif phrase.standing < 1:  # "bell" is no word for a normal distribution, though "bell curve" is
                exactness *= OTHER_SORT
            else:
                exactness *= NO_KIND if phrase.alike is KINDS else NO_SORT
        if following not in _ASPECTS and self._names.is_technical(following):
            exactness *= NO_KIND if following in _SORT_WORDS and not phrase.kinds else EXTENDED
        return exactness

    def _unqualified(self, before: Sequence[str]) -> float:
        match before:
            case [*_, owner, "of"] | [*_, owner, "of", "the" | "a" | "an"]:
                return 1 if owner in _ASPECTS else OWNED
            case [*earlier, word] if word not in _HARMLESS and not word.isdecimal():
                plainly = not earlier or earlier[-1] in _ARTICLES or self._names.is_technical(word)
                return NARROWED if plainly else MAYBE_NARROWED
        return 1


def _runs(places: Sequence[int], words: Sequence[str]) -> list[list[int]]:
    """The places, grouped where little but small words stands between them."""
    runs: list[list[int]] = []
    for place in places:
        between = words[runs[-1][-1] + 1 : place] if runs else ()
        near = runs and len(between) <= 4 and sum(word not in SMALL | KINDS for word in between) <= 1
        if near and STOP not in between and all(words[place] != words[other] for other in runs[-1]):
            runs[-1].append(place)
        else:
            runs.append([place])
    return runs
