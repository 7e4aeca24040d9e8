"""From a formula to its labels and its picture."""

from collections.abc import Iterator

from engine.annotate.finding import Finding, leaves_of
from engine.annotate.index import Index, load_index
from engine.annotate.marks import part_mark, slip_marks, stretch
from engine.annotate.names import find_names
from engine.notation.layout import Row, Symbol, walk
from engine.notation.limits import bounded_recursion
from engine.notation.meaning.term import Term
from engine.notation.meaning.write import write_term
from engine.notation.write_latex import write_latex
from engine.notation.write_mathml import write_mathml
from engine.notation.write_text import write_text
from engine.render.formula import draw_formula
from engine.values import Annotation, Label, Letter, Theme


def annotate_row(
    catalogues: tuple[str, ...], row: Row, *, words: str = "", theme: Theme | None = None, sure: bool = True
) -> Annotation:
    """`words` help to choose between concepts. Unless `sure` of the formula itself, no label says "is"."""
    return annotate_with(load_index(catalogues), row, words=words, theme=theme, sure=sure)


def annotate_with(
    index: Index, row: Row, *, words: str = "", theme: Theme | None = None, sure: bool = True
) -> Annotation:
    with bounded_recursion():
        findings = find_names(index, row, words)
    parts = [finding for finding in findings if not finding.whole]
    position = {node: place for place, node in enumerate(walk(row))}
    # Numbers run from left to right, and two names for one place share theirs.
    ordered = sorted(
        parts, key=lambda part: (min(position.get(leaf, 0) for leaf in part.leaves), -len(part.leaves))
    )
    numbers = {
        leaves: number for number, leaves in enumerate(dict.fromkeys(part.leaves for part in ordered), 1)
    }
    labels = [
        _label(finding, row, None if finding.whole else numbers[finding.leaves], sure) for finding in findings
    ]
    marks = {numbers[part.leaves]: part_mark(row, part, numbers[part.leaves]) for part in parts}
    return Annotation(
        latex=write_latex(row),
        mathml=write_mathml(row),
        text=write_text(row),
        opaque=sum(isinstance(node, Symbol) and node.role == "opaque" for node in position),
        labels=tuple(labels),
        png=draw_formula(row, [*marks.values(), *slip_marks(row, findings)], theme) if theme else None,
    )


def _label(finding: Finding, row: Row, number: int | None, sure: bool) -> Label:
    written = row if finding.whole else _written(finding, row)
    return Label(
        name=finding.name,
        concept=finding.concept.name,
        latex=write_latex(written),
        text=write_text(written),
        whole=finding.whole,
        certainty="is" if sure and not finding.difference else "resembles",
        meaning=(finding.role or finding.concept).meaning,
        link=finding.concept.link,
        letters=tuple(_letters(finding)),
        number=number,
        difference=finding.difference,
    )


def _written(part: Finding, row: Row) -> Row:
    place = part.places[0]
    has_inverse = any(base.op == "transpose" and n < 0 for base, n in (f.as_power for f in place.factors))
    if has_inverse and not place.verbatim and (leaves := leaves_of([place])):
        return stretch(row, leaves)  # put together from its factors, (XᵀX)⁻¹ would be a division
    return place.source if place.op in ("=", "<", "≤") and place.source else write_term(place)


def _letters(finding: Finding) -> Iterator[Letter]:
    if not finding.match:
        return
    bindings = finding.match.state.bindings
    for key, variable in finding.match.pattern.variables.items():
        if variable.meaning and key in bindings and variable.use != "head" and _is_the_users(bindings[key]):
            yield Letter(write_text(write_term(bindings[key])), variable.meaning)


def _is_the_users(term: Term) -> bool:
    """A letter that only the general form of their formula has is not. An unwritten 1 is."""
    return term.op != "letter" or bool(term.source)
