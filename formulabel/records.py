"""The engine's values as JSON objects: what `batch` and `--json` write."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from engine.values import Annotation, FoundFormula, PictureFormula, PictureReport, SearchResults

Record = dict[str, Any]


def annotations_record(annotations: Sequence[Annotation]) -> Record:
    """The first formula's fields, with the message's other formulas under `more`."""
    first, *others = map(_without_picture, annotations)
    return {**first, "more": others}


def report_record(report: PictureReport) -> Record:
    return {
        "meaningful": report.meaningful,
        "reason": report.reason,
        "page": report.page,
        "formulas": list(map(_picture_formula, report.formulas)),
    }


def results_record(results: SearchResults) -> Record:
    return {
        "formulas": list(map(_without_picture, results.formulas)),
        "nearest": results.nearest,
        "missing": results.missing,
    }


def _picture_formula(formula: PictureFormula) -> Record:
    return {
        "box": formula.box,
        "meaningful": formula.meaningful,
        "reason": formula.reason,
        "confidence": formula.confidence,
        "sure": formula.sure,
        **(_without_picture(formula.annotation) if formula.annotation else {"latex": "", "labels": []}),
    }


def _without_picture(value: Annotation | FoundFormula) -> Record:
    record = asdict(value)
    del record["png"]
    return record
