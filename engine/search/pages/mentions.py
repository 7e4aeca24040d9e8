"""Each formula of a page, with the words around it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.search.pages.flow import RUN_IN_LEVEL, Section
from engine.search.pages.markup import Written
from engine.search.pages.tex import RELATION, bare, subject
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
    """`place` counts the displayed formulas before it on its subject. `aside` marks examples and proofs."""

    latex: str | None
    picture: str | None
    displayed: bool
    heading: str
    anchor: str | None
    place: int
    aside: bool
    context: Context
    macros: str = ""


def find_mentions(sections: Sequence[Section]) -> list[Mention]:
    """The formulas that could stand alone, in reading order. A lone symbol only helps to place others."""
    mentions: list[Mention] = []
    trail: list[Section] = []
    macros = " ".join(
        formula.latex or "" for section in sections for formula in _formulas(section) if _defines(formula)
    )
    for subject_sections in _by_subject(sections):
        first = subject_sections[0]
        trail = [*(outer for outer in trail if outer.level < first.level), first]
        mentions += _mentions_under(
            [each for each in trail if not _is_plain(each)] or trail, subject_sections, macros
        )
    return mentions[:MOST_MENTIONS]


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
    if not any(_formulas(section) for section in sections):
        return
    words: list[str] = []
    placed: list[tuple[int, Written, Section]] = []
    opening = None
    for section in sections:
        if section is not sections[0]:
            words += [*stems(section.heading), PAUSE]
        for line in section.lines:
            if opening is None or (section.level < RUN_IN_LEVEL and not placed and line is section.lines[0]):
                opening = len(words)
            for piece in line:
                if isinstance(piece, Written):
                    placed.append((len(words), piece, section))
                words += _words_of(piece)
            # A paragraph that leads into a display is cut in mid-sentence.
            if words and words[-1] not in MARKS:
                words.append(PAUSE)
    headings = tuple(" ".join(_words_of(_CAMEL_CASE.sub(" ", each.heading))) for each in reversed(trail))
    symbols: dict[str, list[int]] = {}
    for at, formula, _ in placed:
        if formula.latex and _mark(formula) == SYMBOL:
            symbols.setdefault(subject(formula.latex), []).append(at)
    place = 0
    for at, formula, section in placed:
        if _stands_alone(formula):
            uses = sorted(symbols.get(subject(formula.latex or ""), []), key=lambda use: abs(use - at))[:3]
            context = Context(
                headings,
                opening=" ".join(words[opening or 0 :][:WORDS_OF_OPENING]),
                before=" ".join(words[max(0, at - WORDS_BEFORE) : at]),
                after=" ".join(words[at + 1 : at + 1 + WORDS_AFTER]),
                gloss=" ".join(_gloss(words, use) for use in uses if use != at),
            )
            aside = any(not _SIDE_HEADINGS.isdisjoint(stems(each.heading)) for each in (section, trail[-1]))
            yield Mention(
                formula.latex, formula.picture, formula.displayed, _name(trail), sections[0].anchor,
                place, aside, context, macros,
            )  # fmt: skip
            place += formula.displayed


def _gloss(words: Sequence[str], at: int) -> str:
    """The clause that a symbol stands in, up to any other symbol."""
    start = end = at
    while start > max(0, at - WORDS_OF_GLOSS) and words[start - 1] not in MARKS - {PAUSE}:
        start -= 1
    while end < min(len(words) - 1, at + WORDS_OF_GLOSS) and words[end + 1] not in MARKS:
        end += 1
    return " ".join((*words[start : end + 1], STOP))


def _name(trail: Sequence[Section]) -> str:
    telling = (each.heading for each in reversed(trail) if _SIDE_HEADINGS.isdisjoint(stems(each.heading)))
    return next(filter(None, telling), trail[-1].heading)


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
