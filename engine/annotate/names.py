"""The annotator's steps, in order: read, search, name the whole, choose the parts."""

from dataclasses import replace

from engine.annotate.evidence import ENOUGH
from engine.annotate.finding import Finding
from engine.annotate.index import Index
from engine.annotate.lookalike import name_lookalike
from engine.annotate.parts import choose_parts, find_parts
from engine.annotate.query import read_query
from engine.annotate.search import Search
from engine.annotate.wholes import name_by_value, name_wholes
from engine.notation.layout import Row


def find_names(index: Index, row: Row, words: str = "") -> list[Finding]:
    """The names of the whole, best first, then those of its parts."""
    query = read_query(row, index.words)
    if not query.statements:
        return []
    search = Search(index, query)
    main, *others = query.statements
    wholes = name_wholes(index, search, main, words)
    if not wholes and others:
        wholes = name_wholes(index, search, others.pop(0), words)
    parts = find_parts(index, search)
    if wholes and wholes[0].concept.basic and any(not part.concept.basic for part in parts):
        wholes = []
    if not wholes or (wholes[0].difference and wholes[0].evidence < ENOUGH):
        wholes = name_by_value(main, parts) or wholes or name_lookalike(index, search, main)
    # The other statements of a system or a derivation are named as parts.
    asides = {
        finding.name: replace(finding, whole=False)
        for claims in others
        for finding in name_wholes(index, search, claims, words, slips=False)[:1]
        if not finding.difference and all(finding.concept is not whole.concept for whole in wholes)
    }
    return wholes + choose_parts(parts, search, query, wholes, list(asides.values()))
