"""What a formula on a page is in itself, whatever is searched for."""

import re
from dataclasses import dataclass, replace

from engine.annotate.annotation import annotate_row
from engine.annotate.fingerprint import fingerprint
from engine.errors import EngineError
from engine.notation.latex import read_latex
from engine.notation.layout import Row, Symbol, walk
from engine.notation.write_latex import write_latex
from engine.search.pages.mentions import Mention
from engine.search.pages.tex import RELATION, subject
from engine.search.words import stems
from engine.vision.conditions import Verdict, measure

# What is left of a formula's worth for each of the published conditions that it fails.
_WORTH = {
    Verdict.MEANINGFUL: 1.0,
    Verdict.TOO_LONG: 0.95,
    Verdict.TOO_TALL: 0.9,
    Verdict.TOO_MANY_RELATIONS: 0.9,
    Verdict.TOO_MANY_LINES: 0.85,
    Verdict.NO_RELATION: 0.6,
    Verdict.TOO_SHORT: 0.0,
}
# A command is a word only where it names a function: `\Gamma(z)`, but not `\gamma = 2x`.
_NO_WORD = re.compile(r"\\(?:begin\{\w+\}|[A-Za-z]+(?![A-Za-z(]))|\(.*")
_STATING = frozenset("=≈≡∼≃≅≔≜∝")


@dataclass(frozen=True)
class Appraisal:
    """`worth` is 1 for a compact general relation. `concepts` are the annotator's names for it.

    `subject` is the symbol on its left, and `words` are the stems of the words there. What was read
    from a `picture` has no `latex` unless the reader was sure.
    """

    latex: str | None
    fingerprint: str
    worth: float
    subject: str
    words: str
    concepts: tuple[str, ...] = ()
    picture: bytes | None = None


def appraise_source(mention: Mention) -> Appraisal | None:
    """None if the TeX cannot be read, or says nothing worth finding."""
    latex = mention.latex or ""
    try:
        row = read_latex(latex)
        if mention.macros and _opaque(row):
            row = read_latex(f"{mention.macros} {latex}")
            latex = write_latex(row)
        return _appraise(row, latex, mention.displayed)
    except EngineError:
        return None


def appraise_picture(mention: Mention, data: bytes) -> Appraisal | None:
    """None unless the classifier takes the picture for maths."""
    from engine.vision.inspection import read_picture  # most pages never need its models

    try:
        seen = read_picture(data)
        if seen and (appraisal := _appraise(seen.row, write_latex(seen.row), mention.displayed)):
            return replace(appraisal, latex=appraisal.latex if seen.sure else None, picture=data)
    except EngineError:
        pass
    return None


def with_concepts(catalogues: tuple[str, ...], appraisal: Appraisal) -> Appraisal:
    """A step of its own, because the annotator takes many times as long as all the rest."""
    try:
        labels = annotate_row(catalogues, read_latex(appraisal.latex or "")).labels
    except EngineError:
        return appraisal
    names = tuple(label.concept for label in labels if label.whole and label.certainty == "is")
    return replace(appraisal, concepts=names)


def _appraise(row: Row, latex: str, displayed: bool) -> Appraisal | None:
    verdict = measure(row).verdict
    worth = _WORTH[verdict] * _generality(row, latex, displayed) * (0.6 if _opaque(row) else 1)
    if not worth:
        return None
    left = RELATION.split(latex, maxsplit=1)[0] if verdict is not Verdict.NO_RELATION else ""
    return Appraisal(latex, fingerprint(row), worth, subject(left), " ".join(stems(_NO_WORD.sub(" ", left))))


def _generality(row: Row, latex: str, displayed: bool) -> float:
    """Low for what only sets a value or a condition, such as `n = 0` or `x > 1`, or is a worked example."""
    symbols = [node for node in walk(row) if isinstance(node, Symbol)]
    signs = [place for place, symbol in enumerate(symbols) if symbol.text in _STATING]
    letters = sum(symbol.role in ("letter", "name", "text") for symbol in symbols)
    if letters < 2 or (letters < 3 and not displayed and len(symbols) < 6):
        return 0
    if not signs:
        return 0 if len(symbols) < 5 else 1 if displayed else 0.25 if RELATION.search(latex) else 0.6
    if all(symbol.role in ("number", "operator") for symbol in symbols[signs[-1] :]):
        return 0.3 if letters < 4 else 1 if symbols[-1].text in ("0", "1") else 0.6
    return 1


def _opaque(row: Row) -> bool:
    return any(isinstance(node, Symbol) and node.role == "opaque" for node in walk(row))
