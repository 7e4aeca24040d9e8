"""Tells the words and the numbering that were read along with a formula from the formula itself."""

import re
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from engine.notation.brackets import sign_of, trimmed
from engine.notation.layout import Fenced, Node, Row, Space, Symbol, Table
from engine.notation.words import CONNECTIVES, FUNCTIONS, is_word
from engine.notation.write_text import write_text
from engine.vision.conditions import RELATION_SIGNS, measure, unfolded
from engine.vision.ink import INKED, Ink

_JOINING_SIGNS = RELATION_SIGNS | set("+×⋅/")
_EXERCISE_NUMBER = re.compile(r"\(?\w{1,3}[.)]")
_WORD_SPACE = 0.17  # of a digit's height: what is left of one before an overhanging italic y
_LIST_MARK = re.compile(r"\(?(?:[1-9]\d{0,2}|[a-h]|i{1,3}|iv|vi{1,3})[.)]|[∙·•]")
_EQUATION_NUMBER = re.compile(r"\d+(\.\d+)*[a-z]?")


def _is_word(node: Node) -> bool:
    return isinstance(node, Symbol) and node.role in ("name", "text") and node.text not in FUNCTIONS


def is_lone_word(row: Row) -> bool:
    """Also when it was read letter by letter, as a keyword in coloured code is."""
    text = "".join(node.text if isinstance(node, Symbol) else "?" for node in row)
    return len(text) > 3 and text.isalpha() and is_word(text)


def is_wordy(row: Row) -> bool:
    """Whether words make up a good part of its lines."""
    row = unfolded(row)
    return measure(tuple(filter(_is_word, row))).width > 0.35 * measure(row).width


def is_sentence(row: Row) -> bool:
    """Whether it opens with a word that no sign or bracket follows: "Solve x = …", but not "speed = …"."""
    nodes = [node for node in unfolded(row) if not isinstance(node, Space)]
    start = next((index for index, node in enumerate(nodes[:3]) if _is_word(node)), 0)
    numbered = _EXERCISE_NUMBER.fullmatch(write_text(tuple(nodes[:start])).replace(" ", ""))
    match nodes[start if numbered else 0 :]:
        case [_, Symbol(role="operator", text=sign), *_] if sign not in ":,∑∫∂∇":
            return False
        case [Symbol(role="name"), Fenced(), *_]:
            return False
        case [first, _, *_]:
            return _is_word(first)
    return False


def is_scrap(row: Row) -> bool:
    """A piece of something else that stands apart on a page: a wrapped line's end, or a figure's label."""
    nodes = [node for node in row if not isinstance(node, Space)]
    if nodes and isinstance(nodes[0], Symbol) and nodes[0].text in CONNECTIVES:
        return True
    signs = {node.text for node in nodes if isinstance(node, Symbol) and node.role == "operator"}
    bare = all(isinstance(node, Symbol) for node in nodes) and signs <= set(".,;:")
    unpaired = not signs.isdisjoint("()[]") and not measure(row).relations
    return len(nodes) < 8 and (bare or unpaired)


def goes_on(above: Row, below: Row, *, centred: bool) -> bool:
    """Whether a line belongs to the display above it. `centred` says that the two share their middle."""
    seam = [node.text for node in above[-1:] + below[:1] if isinstance(node, Symbol)]
    if not _JOINING_SIGNS.isdisjoint(seam):
        return True
    if measure(above).relations and measure(below).relations:
        return False
    return not centred or "−" in seam or is_scrap(above) or is_scrap(below)


def longest_maths(row: Row) -> Row:
    """The longest run between the words of a sentence. A word beside a sign, as in `speed = …`, is maths."""
    nodes = [node for node in row if not isinstance(node, Space)]
    signs = [isinstance(n, Symbol) and n.role == "operator" and n.text in _JOINING_SIGNS for n in nodes]
    runs: list[Row] = [()]
    for index, node in enumerate(nodes):
        if _is_word(node) and not any(signs[max(index - 1, 0) : index + 2]):
            runs.append(())
        else:
            runs[-1] += (node,)
    return max(runs, key=lambda run: measure(run).width)


def maths_in_paragraph(row: Row) -> Row:
    """The longest relation, if the row is a few lines of prose."""
    is_paragraph = measure(row).lines > 1 and is_sentence(row) and is_wordy(row)
    maths = longest_maths(unfolded(row)) if is_paragraph else ()
    return maths if measure(maths).relations else ()


def without_mark(row: Row, ink: Ink) -> Row:
    """Without a leading `2.`, `(a)` or bullet. The reader sees no space, so `2. 5x` would be 2.5x."""
    match row:
        case [Symbol(text, "number"), *rest] if "." in text:
            number, _, digits = text.partition(".")
            mark, rest = f"{number}.", [Symbol(digits, "number"), *rest]
        case [Symbol(text), Symbol("." | "," | ")" as end), *rest]:
            mark = text + end.replace(",", ".")
        case [Fenced("(", _, ")") | Symbol("∙" | "·" | "•") as first, *rest]:
            mark = write_text((first,)).replace(" ", "")
        case _:
            return row
    rest = trimmed(rest)
    leading = "∑∫∂∇" if mark[-1] == ")" else "∑∫∂∇−"  # in `(2) − x` the mark may be a term
    opens_formula = rest and sign_of(rest[0]) in leading and measure(tuple(rest)).relations
    return tuple(rest) if opens_formula and _LIST_MARK.fullmatch(mark) and _is_set_apart(mark, ink) else row


def _is_set_apart(mark: str, ink: Ink) -> bool:
    """Whether the mark's last glyph has a word's space more after it than before it."""
    inked = ink >= INKED
    runs = [run for (run,) in ndimage.find_objects(ndimage.label(inked.any(axis=0))[0])]
    before = 0
    for last, following in pairwise(runs[: len(mark) + 1]):  # fewer, where glyphs touch
        height, gap = _height(inked[:, : last.stop]), following.start - last.stop
        fits = mark[-1] != "." or _height(inked[:, last]) < 0.45 * height
        if fits and gap - before > _WORD_SPACE * height:
            return True
        before = gap
    return False


def _height(inked: NDArray[np.bool_]) -> int:
    return int(np.ptp(np.flatnonzero(inked.any(axis=1)))) + 1


def without_caption(row: Row) -> Row:
    """Without a title above it or a remark below it, read as a line of the display."""
    match row:
        case [Table(rows, "aligned")] if measure(row).relations:
            lines = [sum(cells, ()) for cells in rows]
            start = _is_caption(lines[0], lines[0][-1:] + lines[1][:1])
            end = len(lines) - _is_caption(lines[-1], lines[-2][-1:] + lines[-1][:1])
            return lines[start] if end - start == 1 else (Table(rows[start:end], "aligned"),)
    return row


def _is_caption(line: Row, seam: Row) -> bool:
    tied = any(sign_of(node) in _JOINING_SIGNS | {"−"} for node in seam)
    return is_wordy(line) and not tied and not any(sign_of(node) in RELATION_SIGNS for node in line)


def without_number(row: Row, *, at_margin: bool) -> Row:
    """A closing `(12)` is a number if it is set apart, or stands at a page's margin and is no argument."""
    match row:
        case [*formula, before, Fenced("(", body, ")")]:
            digits = "".join(node.text if isinstance(node, Symbol) else "?" for node in body)
            apart = isinstance(before, Space) or (isinstance(before, Symbol) and before.text in ".,;")
            argument = isinstance(before, Symbol) and before.role in ("letter", "name") and len(digits) == 1
            if formula and _EQUATION_NUMBER.fullmatch(digits) and (apart or (at_margin and not argument)):
                return tuple(formula) if isinstance(before, Space) else row[:-1]
    return row
