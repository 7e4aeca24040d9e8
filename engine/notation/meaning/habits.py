"""What a formula as a whole shows of how it uses its letters and numbers."""

from typing import NamedTuple

from engine.notation.layout import Node, Row, Scripts, Space, Symbol, rows_of, walk
from engine.notation.meaning import vocabulary
from engine.notation.meaning.tokens import (
    brackets,
    core,
    dimensions,
    is_integral,
    is_letter,
    is_number,
    scripts,
    significant,
    spelled,
    text,
)


class Habits(NamedTuple):
    functions: set[str]
    fields: set[str]
    diffused: str | None
    increments: frozenset[str]
    dimensions: dict[Node, str]


def habits_of(formula: Row) -> Habits:
    rows = [formula, *(row for node in walk(formula) for row in rows_of(node) if len(row) > 1)]
    diffused = _diffused(rows)
    return Habits(
        functions=_letters_used_as_functions(rows),
        fields=_fields(formula) | (vocabulary.FIELD_LETTERS & {diffused}),
        diffused=diffused,
        increments=_increments(formula),
        dimensions={node: dimension for row in rows for node, dimension in dimensions(row).items()},
    )


def _fields(formula: Row) -> set[str]:
    """The letters whose subscripts are partial derivatives, as a uₓₓ shows of the uₜ beside it."""
    subscripted = (
        (text(core(node)), spelled(node.sub)) for node in walk(formula) if isinstance(node, Scripts)
    )
    stems = ((vocabulary.STEMS.get(stem, stem), sub) for stem, sub in subscripted)
    return {stem for stem, sub in stems if stem in vocabulary.FIELD_LETTERS and sub[:2] in ("xx", "tt", "rr")}


def _diffused(rows: list[Row]) -> str | None:
    """The letter whose Δ is the Laplacian: the only one with a Δ, if it is differentiated or a field too."""
    pairs = [
        (text(core(before)), node)
        for row in rows
        for before, node in zip((Space(0), *row), row, strict=False)
    ]
    changed = {text(core(node)) for before, node in pairs if before == "Δ" and is_letter(node)}
    if len(changed) != 1:
        return None
    name = changed.pop()
    others = [(before, node) for before, node in pairs if before != "Δ" and text(core(node)) == name]
    is_field = vocabulary.STEMS.get(name, name) in vocabulary.FIELD_LETTERS
    shown = (
        before == "∂" or (is_field and set(spelled(scripts(node)[0])) <= {"t"}) for before, node in others
    )
    return name if any(shown) else None


def _increments(formula: Row) -> frozenset[str]:
    """The letters that join the next one, as in ΔT. The lone d of `cx² + dx + e` is a coefficient."""
    symbols = [text(node) for node in walk(formula) if isinstance(node, Symbol)]
    if symbols.count("d") == 1 and not any(map(is_integral, walk(formula))):
        after = symbols[symbols.index("d") + 1 :]
        if after and symbols.count(after[0]) > 1:
            return vocabulary.INCREMENTS - {"d"}
    return vocabulary.INCREMENTS


def _letters_used_as_functions(rows: list[Row]) -> set[str]:
    """Letters that are functions wherever a bracket follows them in this formula."""
    plainly_applied, applied_to_a_number, bare = set(), set(), set()
    for row in map(significant, rows):
        for before, node, following in zip((None, *row), row, (*row[1:], None), strict=False):
            if not isinstance(symbol := core(node), Symbol) or symbol.role != "letter":
                continue
            if not following or not (fenced := brackets(following)):
                if not before or text(core(before)) not in vocabulary.DIFFERENTIALS:
                    bare.add(symbol.text)
            elif len(fenced.body) == 1 and is_letter(fenced.body[0]) and text(fenced.body[0]) != symbol.text:
                plainly_applied.add(symbol.text)
            elif len(fenced.body) == 1 and is_number(fenced.body[0]):
                applied_to_a_number.add(symbol.text)
    return plainly_applied | ((vocabulary.FUNCTION_LETTERS | applied_to_a_number) - bare)
