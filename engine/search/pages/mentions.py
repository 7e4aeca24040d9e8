"""Each formula of a page, with the words around it."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

from engine.search.pages.flow import RUN_IN_LEVEL, Line, Section
from engine.search.pages.markup import Written
from engine.search.pages.tex import LONGEST_SOURCE, RELATION, bare, subject
from engine.search.words import SMALL, listed, stems

# Marks that stand among the words, for what is not a word.
STOP, PAUSE, SYMBOL, STATEMENT, DISPLAY = ".", ",", "$", "=", "#"
MARKS = frozenset((STOP, PAUSE, SYMBOL, STATEMENT, DISPLAY))
WORDS_BEFORE, WORDS_AFTER, WORDS_OF_OPENING, WORDS_OF_GLOSS = 90, 25, 25, 8
MOST_MENTIONS = 3000

_PLAIN_HEADINGS = listed("plain_headings") | SMALL
_SIDE_HEADINGS = listed("side_headings")
_PUNCTUATION = re.compile(r"((?<!\b\w)[.!?](?=\s|$)|。)|([,;:()\[\]“”\"、，（）])")
_CAMEL_CASE = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_DEFINITIONS = re.compile(r"\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b")
_SHORTEST_EXPRESSION = 12
_PLACE_IN_TEXT = 0.05


@dataclass(frozen=True)
class Context:
    """Stems and marks, with a space between them.

    `headings` run from the nearest outwards. `opening` is how the section starts, and `gloss` is what
    is said where the symbol on the formula's left stands in the text.
    """

    headings: tuple[str, ...]
    opening: str
    before: str
    after: str
    gloss: str

    @property
    def words(self) -> str:
        return " ".join((*self.headings, self.opening, self.before, self.after, self.gloss))


@dataclass(frozen=True)
class Mention:
    """`place` counts earlier formulas on its subject, displayed ones in full. An example is an `aside`."""

    latex: str | None
    picture: str | None
    displayed: bool
    heading: str
    anchor: str | None
    place: float
    aside: bool
    context: Context
    macros: str = ""


def find_mentions(sections: Sequence[Section]) -> list[Mention]:
    """The formulas that could stand alone, in reading order. A lone symbol only helps to place others."""
    return list(islice(_mentions(sections), MOST_MENTIONS))


def _mentions(sections: Sequence[Section]) -> Iterator[Mention]:
    formulas = (formula for section in sections for formula in _formulas(section))
    macros = " ".join(formula.latex or "" for formula in formulas if _defines(formula))[:LONGEST_SOURCE]
    trail: list[Section] = []
    for group in _by_subject(sections):
        trail = [*(outer for outer in trail if outer.level < group[0].level), group[0]]
        if any(map(_formulas, group)):
            yield from _mentions_under(
                [each for each in trail if not _is_plain(each)] or trail, group, macros
            )


def _by_subject(sections: Sequence[Section]) -> list[list[Section]]:
    """A section goes on through headings such as "Definition" or "Examples" below it."""
    groups: list[list[Section]] = []
    for section in sections:
        goes_on = section.level == RUN_IN_LEVEL or _is_plain(section)
        if groups and goes_on and section.level > groups[-1][0].level:
            groups[-1].append(section)
        else:
            groups.append([section])
    return groups


def _is_plain(section: Section) -> bool:
    return all(word in _PLAIN_HEADINGS for word in stems(section.heading) if word.isalpha())


def _mentions_under(trail: Sequence[Section], sections: Sequence[Section], macros: str) -> Iterator[Mention]:
    passage = _Passage(sections)
    headings = tuple(" ".join(_words_of(_CAMEL_CASE.sub(" ", each.heading))) for each in reversed(trail))
    # Among formulas that have a source, a bare picture is most likely a figure.
    has_sources = any(formula.latex for _, formula, _ in passage.formulas)
    place = 0.0
    for at, formula, section in passage.formulas:
        if _stands_alone(formula):
            yield Mention(
                latex=formula.latex,
                picture=formula.picture,
                displayed=formula.displayed,
                heading=next((each for each in reversed(trail) if not _is_aside(each)), trail[-1]).heading,
                anchor=sections[0].anchor,
                place=place,
                aside=_is_aside(section) or _is_aside(trail[-1]),
                context=passage.context(at, formula, headings),
                macros=macros,
            )
            if formula.latex or not has_sources:
                place += 1 if formula.displayed else _PLACE_IN_TEXT


class _Passage:
    """The words on one subject, and where its formulas stand among them."""

    def __init__(self, sections: Sequence[Section]) -> None:
        self.formulas: list[tuple[int, Written, Section]] = []
        self._words: list[str] = []
        self._symbols: dict[str, list[int]] = defaultdict(list)
        self._opening = 0
        for section in sections:
            if section is not sections[0]:
                self._words += [*stems(section.heading), PAUSE]
            # What comes before a manual's "Detailed description" is only a table of contents.
            if section.level < RUN_IN_LEVEL and section.lines and not self.formulas:
                self._opening = len(self._words)
            for line in section.lines:
                self._add(line, section)

    def context(self, at: int, formula: Written, headings: tuple[str, ...]) -> Context:
        words = self._words
        uses = self._symbols.get(subject(formula.latex or ""), [])
        nearest = bisect(uses, at)
        return Context(
            headings,
            opening=" ".join(words[self._opening : self._opening + WORDS_OF_OPENING]),
            before=" ".join(words[max(0, at - WORDS_BEFORE) : at]),
            after=" ".join(words[at + 1 : at + 1 + WORDS_AFTER]),
            gloss=" ".join(self._gloss(use) for use in uses[max(0, nearest - 2) : nearest + 1] if use != at),
        )

    def _add(self, line: Line, section: Section) -> None:
        for piece in line:
            if isinstance(piece, Written):
                self.formulas.append((len(self._words), piece, section))
                if piece.latex and _mark(piece) == SYMBOL:
                    self._symbols[subject(piece.latex)].append(len(self._words))
            self._words += _words_of(piece)
        # No full stop: a paragraph that leads into a display ends in mid-sentence.
        if self._words and self._words[-1] not in MARKS:
            self._words.append(PAUSE)

    def _gloss(self, at: int) -> str:
        """The clause that a symbol stands in, up to any other symbol."""
        earlier = self._words[max(0, at - WORDS_OF_GLOSS) : at][::-1]
        before = list(takewhile(lambda word: word == PAUSE or word not in MARKS, earlier))[::-1]
        after = takewhile(lambda word: word not in MARKS, self._words[at + 1 : at + 1 + WORDS_OF_GLOSS])
        return " ".join((*before, SYMBOL, *after, STOP))


def _is_aside(section: Section) -> bool:
    return section.level > 0 and not _SIDE_HEADINGS.isdisjoint(stems(section.heading))


def _formulas(section: Section) -> list[Written]:
    return [piece for line in section.lines for piece in line if isinstance(piece, Written)]


def _defines(formula: Written) -> bool:
    return bool(_DEFINITIONS.match(formula.latex or ""))


def _stands_alone(formula: Written) -> bool:
    if formula.latex is None:
        return True
    long = len(bare(formula.latex)) >= (4 if formula.displayed else _SHORTEST_EXPRESSION)
    return (long or bool(RELATION.search(formula.latex))) and not _defines(formula)


def _mark(formula: Written) -> str:
    if formula.displayed and _stands_alone(formula):
        return DISPLAY
    return STATEMENT if RELATION.search(formula.latex or "") else SYMBOL


def _words_of(piece: str | Written) -> list[str]:
    if isinstance(piece, Written):
        return [_mark(piece)]
    words: list[str] = []
    start = 0
    for mark in _PUNCTUATION.finditer(piece):
        words += [*stems(piece[start : mark.start()]), STOP if mark[1] else PAUSE]
        start = mark.end()
    return [*words, *stems(piece[start:])]
