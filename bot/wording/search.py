"""The words about the formulas found for a term."""

import re

from bot.text import Bold, Code, Line, Text, clip, link, paragraphs
from bot.wording.labels import sentence
from engine.values import FoundFormula, SearchResults

_LICENCE = re.compile(r"https://creativecommons\.org/[\w./-]+")


def describe_results(term: str, results: SearchResults) -> Text:
    found = [describe_found(rank, formula) for rank, formula in enumerate(results.formulas, 1)]
    return paragraphs((*(found or [_describe_nothing(term, results)]), describe_missing(results)))


def describe_found(rank: int, formula: FoundFormula) -> Text:
    latex = ((Code(clip(formula.latex, 300)),),) if formula.latex else ()
    credit = (" · ", *_with_licence_link(clip(formula.credit, 300))) if formula.credit else ()
    return (
        (Bold(f"{rank}. {clip(formula.name, 150)}"),),
        *latex,
        ("Source: ", link(clip(formula.source, 100), formula.link), *credit),
    )


def describe_missing(results: SearchResults) -> Text:
    return tuple((sentence(missing),) for missing in results.missing)


def _with_licence_link(credit: str) -> Line:
    """An address in plain text never becomes a link, and the licence asks for one to itself."""
    found = _LICENCE.search(credit)
    return (credit[: found.start()], link("licence", found[0]), credit[found.end() :]) if found else (credit,)


def _describe_nothing(term: str, results: SearchResults) -> Text:
    nothing = ("I found no formula for ", Code(clip(term, 100)), ". Try another name, or send the formula.")
    nearest = (f"The nearest names I know: {', '.join(results.nearest)}.",)
    return (nothing, nearest) if results.nearest else (nothing,)
