"""Search's CPU work, as functions that a worker process can run."""

from pathlib import Path
from urllib.parse import quote

from protego import Protego

from engine.search.catalogue import catalogue_candidates
from engine.search.merge import merge
from engine.search.names import load_names
from engine.search.pages.appraisal import appraise_picture, with_concepts
from engine.search.pages.candidates import Origin, PageFindings, candidates, search_page
from engine.search.pages.folder import open_index
from engine.search.pages.mentions import Mention
from engine.search.pages.term import Term
from engine.search.settings import PRODUCT
from engine.search.source import Candidate
from engine.values import SearchResults, Theme

MOST_NEAREST = 5
MOST_SUGGESTIONS = 25


def suggest(catalogues: tuple[str, ...], typed: str) -> tuple[str, ...]:
    return tuple(load_names(catalogues).complete(typed, MOST_SUGGESTIONS))


def search_catalogue(catalogues: tuple[str, ...], term: str) -> tuple[Candidate, ...]:
    return tuple(catalogue_candidates(catalogues, term))


def search_folder(
    catalogues: tuple[str, ...], term: str, folder: Path, url: str | None
) -> tuple[tuple[Candidate, ...], int]:
    """The candidates after a slice of any indexing that is due, and how many pages still wait."""
    sought = Term(term, load_names(catalogues))
    pages, waiting = open_index(catalogues, folder).search(sought)
    found: list[Candidate] = []
    for page, entries in pages.items():
        found += candidates(sought, Origin(page, page, url and f"{url}/{quote(page)}"), entries)
    return tuple(found), waiting


def read_page(
    catalogues: tuple[str, ...], term: str, origin: Origin, html: bytes, charset: str | None
) -> PageFindings:
    return search_page(catalogues, Term(term, load_names(catalogues)), origin, html, charset)


def read_page_picture(
    catalogues: tuple[str, ...], term: str, origin: Origin, mention: Mention, picture: bytes
) -> tuple[Candidate, ...]:
    if not (appraisal := appraise_picture(mention, picture)):
        return ()
    return tuple(
        candidates(
            Term(term, load_names(catalogues)), origin, [(mention, with_concepts(catalogues, appraisal))]
        )
    )


def robots_allow(robots: bytes, url: str) -> bool:
    return Protego.parse(robots.decode("utf-8-sig", errors="replace")).can_fetch(url, PRODUCT)


def present(
    catalogues: tuple[str, ...], term: str, found: tuple[Candidate, ...], theme: Theme | None
) -> SearchResults:
    if formulas := merge(found, theme):
        return SearchResults(formulas)
    return SearchResults((), tuple(load_names(catalogues).nearest(term, MOST_NEAREST)))
