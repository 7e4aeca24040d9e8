"""The catalogue's formulas for a term."""

from collections.abc import Iterator

from engine.annotate.fingerprint import fingerprint
from engine.notation.latex import read_latex
from engine.search.names import load_names
from engine.search.source import Candidate
from engine.values import FoundFormula

MOST_CONCEPTS = 10
MOST_FORMS = 3
# A concept's second form comes after other concepts of the same name, and before its mere relatives.
NEXT_FORM = 0.8
# Of equally good answers, the catalogue's has been checked.
HEAD_START = 1.3
# Keeps equally good matches in their order through the merge.
NEXT_RANK = 0.9999


def catalogue_candidates(catalogues: tuple[str, ...], term: str) -> Iterator[Candidate]:
    for rank, match in enumerate(load_names(catalogues).match(term)[:MOST_CONCEPTS]):
        concept = match.concept
        exact = rank == 0 and match.score > 0.85
        for place, form in enumerate(concept.forms[: MOST_FORMS if exact else 1]):
            found = FoundFormula(concept.name, f"Formulabel's catalogue, {concept.field}", concept.link, form)
            score = HEAD_START * match.score * NEXT_FORM**place * NEXT_RANK**rank
            yield Candidate(found, score, fingerprint(read_latex(form)))
