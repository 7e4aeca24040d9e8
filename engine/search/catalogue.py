"""The catalogue's formulas for a term."""

from collections.abc import Iterator

from engine.annotate.annotation import annotate_row
from engine.annotate.fingerprint import fingerprint
from engine.annotate.index import load_index
from engine.errors import EngineError
from engine.notation.latex import read_latex
from engine.notation.message import read_message
from engine.search.names import Match, load_names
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
    matches = load_names(catalogues).match(term) or _named_by_annotator(catalogues, term)
    for rank, match in enumerate(matches[:MOST_CONCEPTS]):
        concept = match.concept
        exact = rank == 0 and match.score > 0.85
        for place, form in enumerate(concept.forms[: MOST_FORMS if exact else 1]):
            found = FoundFormula(concept.name, f"Formulabel's catalogue, {concept.field}", concept.link, form)
            score = HEAD_START * match.score * NEXT_FORM**place * NEXT_RANK**rank
            yield Candidate(found, score, fingerprint(read_latex(form)))


def _named_by_annotator(catalogues: tuple[str, ...], term: str) -> list[Match]:
    """People know some laws by their letters, as `y=mx+b`."""
    try:
        labels = annotate_row(catalogues, read_message(term).formulas[0]).labels if "=" in term else ()
    except EngineError:
        return []
    named = {label.concept for label in labels if label.whole and label.certainty == "is"}
    return [Match(concept, 1) for concept in load_index(catalogues).concepts if concept.name in named]
