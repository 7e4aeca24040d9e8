"""Search's CPU work, as functions that a worker process can run."""

from engine.search.catalogue import catalogue_candidates
from engine.search.merge import merge
from engine.search.names import load_names
from engine.search.source import Candidate
from engine.values import SearchResults, Theme

MOST_NEAREST = 5
MOST_SUGGESTIONS = 25


def suggest(catalogues: tuple[str, ...], typed: str) -> tuple[str, ...]:
    return tuple(load_names(catalogues).complete(typed, MOST_SUGGESTIONS))


def search_catalogue(catalogues: tuple[str, ...], term: str) -> tuple[Candidate, ...]:
    return tuple(catalogue_candidates(catalogues, term))


def present(
    catalogues: tuple[str, ...], term: str, candidates: tuple[Candidate, ...], theme: Theme | None
) -> SearchResults:
    if formulas := merge(candidates, theme):
        return SearchResults(formulas)
    return SearchResults((), tuple(load_names(catalogues).nearest(term, MOST_NEAREST)))
