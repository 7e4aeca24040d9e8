"""The words about a picture: its verdict, what was read, and how sure that is."""

from bot.text import Bold, Code, CodeBlock, Line, Text, clip, paragraphs
from bot.wording.labels import describe_annotation, name_line, numbered, sentence
from engine.values import Annotation, PictureFormula, PictureReport

# A longer reading would crowd out the labels. The LaTeX button gives all of it.
_LONGEST_READING = 600
_LONGEST_LISTED_READING = 120


def describe_report(report: PictureReport, *, brief: bool = False) -> Text:
    """`brief` gives each formula of a page two lines, as a chat has no room for all their labels."""
    if not report.page and not report.formulas:
        return (_verdict(report), ("If it does hold one, crop the picture to it, or send it as text alone.",))
    if not report.page:
        return _describe_formula(report.formulas[0])
    count = len(report.formulas)
    if not count:
        return (
            (Bold("I found no displayed formula on this page."),),
            ("For one inside a sentence, crop the picture to it and send that.",),
        )
    heading = ((f"I found {count} formula{'s' * (count > 1)} on this page.",),)
    describe = _list_formula if brief else _describe_formula
    return paragraphs(
        (heading, *(numbered(number, describe(each)) for number, each in enumerate(report.formulas, 1)))
    )


def describe_reading(annotation: Annotation, *, sure: bool) -> Text:
    lead: Line = ("I read it as:",)
    if not sure:
        lead = (Bold("I am not sure I read it right."), " Check this against your picture:")
    reading = (lead, (CodeBlock(clip(annotation.latex, _LONGEST_READING)),))
    return paragraphs((reading, describe_annotation(annotation)))


def _verdict(judged: PictureReport | PictureFormula) -> Line:
    if judged.meaningful:
        return (Bold("A meaningful formula."),)
    return (Bold("Not a meaningful formula:"), f" {sentence(judged.reason)}")


def _describe_formula(formula: PictureFormula) -> Text:
    if formula.annotation is None:
        return (_verdict(formula), ("I could not read it. Send a sharper picture, or type it.",))
    return (_verdict(formula), *describe_reading(formula.annotation, sure=formula.sure))


def _list_formula(formula: PictureFormula) -> Text:
    verdict = "Meaningful." if formula.meaningful else f"Not meaningful: {sentence(formula.reason)}"
    if formula.annotation is None:
        return (("I could not read this one.",), (verdict,))
    reading = Code(clip(formula.annotation.latex, _LONGEST_LISTED_READING))
    doubt = () if formula.sure else (" (not sure I read it right)",)
    whole = next((label for label in formula.annotation.labels if label.whole), None)
    return ((reading, *doubt), (*name_line(whole), f". {verdict}") if whole else (verdict,))
