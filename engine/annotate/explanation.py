"""A concept in depth, with the concepts related to it."""

import re

from engine.annotate.annotation import annotate_with
from engine.annotate.index import Index, load_index
from engine.catalogue.concept import Concept
from engine.errors import UnknownConceptError
from engine.notation.latex import read_latex
from engine.notation.layout import Table
from engine.notation.write_text import write_text
from engine.render.formula import draw_formula
from engine.values import Explanation, Letter, Theme

MAX_FORMS = 3
MAX_RELATED = 5


def explain_concept(catalogues: tuple[str, ...], name: str, theme: Theme | None) -> Explanation:
    index = load_index(catalogues)
    if (number := index.numbers.get(name.casefold())) is None:
        raise UnknownConceptError(f"The catalogue has no formula named “{name}”.")
    concept = index.concepts[number]
    rows = [read_latex(form) for form in concept.forms[:MAX_FORMS]]
    parts = [label.concept for label in annotate_with(index, rows[0]).labels]
    related = [
        other for other in dict.fromkeys([*parts, *_neighbours(index, number)]) if other != concept.name
    ]
    letters = (
        Letter(
            write_text(read_latex(q.spellings[0])),
            q.meaning + (f" ({q.unit})" if q.unit not in (None, "1") else ""),
        )
        for q in concept.letters
    )
    return Explanation(
        name=concept.name,
        field=concept.field,
        meaning=concept.meaning,
        link=concept.link,
        aliases=concept.aliases,
        forms=concept.forms[:MAX_FORMS],
        letters=tuple(letters),
        related=tuple(related[:MAX_RELATED]),
        png=draw_formula((Table(tuple((row,) for row in rows), "aligned"),), [], theme) if theme else None,
    )


def _neighbours(index: Index, number: int) -> list[str]:
    """The concepts of the same field that share most words, and then those nearest in the syllabus."""
    concept = index.concepts[number]
    words = _words(concept)
    ranked = sorted(
        (-len(words & _words(other)), abs(place - number), other.name)
        for place, other in enumerate(index.concepts)
        if other.field == concept.field
    )
    return [name for _, _, name in ranked[: MAX_RELATED + 1]]


def _words(concept: Concept) -> set[str]:
    return set(re.findall(r"\w{5,}", f"{concept.name} {concept.meaning}".casefold()))
