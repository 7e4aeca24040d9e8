"""The words about the formulas found for a term."""

from bot.text import Bold, Code, Text, clip, link, paragraphs
from bot.wording.labels import sentence
from engine.values import FoundFormula, SearchResults


def describe_results(term: str, results: SearchResults) -> Text:
    found = [describe_found(rank, formula) for rank, formula in enumerate(results.formulas, 1)]
    return paragraphs((*(found or [_describe_nothing(term, results)]), describe_missing(results)))


def describe_found(rank: int, formula: FoundFormula) -> Text:
    latex = ((Code(clip(formula.latex, 300)),),) if formula.latex else ()
    credit = (f" · {clip(formula.credit, 300)}",) if formula.credit else ()
    return (
        (Bold(f"{rank}. {clip(formula.name, 150)}"),),
        *latex,
        ("Source: ", link(clip(formula.source, 100), formula.link), *credit),
    )


def describe_missing(results: SearchResults) -> Text:
    return tuple((sentence(missing),) for missing in results.missing)


def _describe_nothing(term: str, results: SearchResults) -> Text:
    nothing = ("I found no formula for ", Code(clip(term, 100)), ". Try another name, or send the formula.")
    nearest = (f"The nearest names I know: {', '.join(results.nearest)}.",)
    return (nothing, nearest) if results.nearest else (nothing,)
