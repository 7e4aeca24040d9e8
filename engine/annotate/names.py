"""The annotator's steps, in order: read, search, name the whole, choose the parts."""

from dataclasses import replace

from engine.annotate.evidence import ENOUGH
from engine.annotate.finding import Finding
from engine.annotate.index import Index
from engine.annotate.lookalike import name_lookalike
from engine.annotate.parts import choose_parts, find_parts
from engine.annotate.query import read_query
from engine.annotate.search import Search
from engine.annotate.wholes import name_by_nature, name_by_value, name_wholes
from engine.notation.layout import Row


def find_names(index: Index, row: Row, words: str = "") -> list[Finding]:
    """The names of the whole, best first, then those of its parts."""
    query = read_query(row, index.words)
    if not query.statements:
        return []
    search = Search(index, query)
    main, *others = query.statements
    wholes = name_wholes(search, main, words)
    if not wholes and others:
        wholes = name_wholes(search, others.pop(0), words)
    parts = find_parts(search)
    if wholes and wholes[0].concept.basic and any(not part.concept.basic for part in parts):
        wholes = []
    if not wholes or (wholes[0].difference and not _is_plainly_meant(wholes[0])):
        doubtful = not wholes or wholes[0].evidence < ENOUGH
        by_value = [
            one for one in name_by_value(main, parts) if doubtful or one.evidence > wholes[0].evidence
        ]
        by_nature = [] if wholes and _is_a_slip(wholes[0]) else name_by_nature(index, main, parts)
        wholes = by_nature or by_value or wholes or name_lookalike(search, main)
    # A link of a chain is better named where it stands: the ⅖MR² of L = Iω = ⅖MR²ω.
    wholes[1:] = [whole for whole in wholes[1:] if not _stands_in(whole, wholes[0], parts)]
    # The other statements of a system or a derivation are named as parts.
    asides = {
        finding.name: replace(finding, whole=False)
        for claims in others
        for finding in name_wholes(search, claims, words, slips=False)[:1]
        if not finding.difference and all(finding.concept is not whole.concept for whole in wholes)
    }
    return wholes + choose_parts(parts, search, wholes, list(asides.values()))


def _is_plainly_meant(near: Finding) -> bool:
    """`V = I²R` is a slip in Ohm's law, though its right side is a power."""
    match = near.match
    return bool(match and (match.pattern.mistake or (match.state.slips and match.is_literal)))


def _is_a_slip(near: Finding) -> bool:
    """A cubic equation is no slip in a quadratic one, nor is a shape that only has too little evidence."""
    in_doubt = near.evidence < ENOUGH and not (near.match and near.match.state.slips)
    return not in_doubt and not near.concept.examples


def _stands_in(link: Finding, first: Finding, parts: list[Finding]) -> bool:
    return link.places[0] is not first.places[0] and any(part.concept is link.concept for part in parts)
