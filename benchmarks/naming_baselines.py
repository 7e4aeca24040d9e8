"""The two methods that the annotator is measured against. Each ranks the catalogue's names for a formula."""

import importlib
import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from engine.catalogue.concept import Concept
from engine.notation.latex import read_latex
from engine.notation.layout import Row
from engine.notation.meaning.statements import read_meaning
from engine.notation.meaning.term import Term, coefficient
from engine.notation.write_latex import write_latex

# The paper counts 27 tags of Content MathML and does not list them all. These are the school ones.
TAGS = (
    "apply", "ci", "cn", "plus", "minus", "times", "divide", "power", "root", "eq", "leq", "sin", "cos",
    "tan", "log", "exponentiale", "pi", "int", "diff", "sum", "limit", "abs", "factorial", "bvar",
    "lowlimit", "uplimit", "matrix",
)  # fmt: skip
_TAG_OF = {
    "letter": "ci", "number": "cn", "+": "plus", "^": "power", "=": "eq", "<": "leq", "≤": "leq",
    "e": "exponentiale", "π": "pi", "integral": "int", "derivative": "diff", "!": "factorial",
}  # fmt: skip


def _tags(term: Term) -> Iterator[str]:
    """The tags of the term's Content MathML, in which a minus, a quotient and a root are operators again."""
    base, exponent = term.as_power
    if term.op == "*":
        factors = [factor for factor in term.args if factor.value != -1]
        yield from ("apply", "minus") * (coefficient(term.args) < 0)
        yield from ("apply", "times") * (sum(factor.as_power[1] > 0 for factor in factors) > 1)
        yield from (tag for factor in factors for tag in _tags(factor))
    elif base is not term:
        yield from ("apply", "divide") * (exponent < 0)
        yield from {1: (), 0.5: ("apply", "root")}.get(abs(exponent), ("apply", "power", "cn"))
        yield from _tags(base)
    else:
        yield from ("apply",) * bool(term.args)
        yield _TAG_OF.get(term.op, term.op)
        if term.op in ("integral", "sum", "limit", "derivative"):
            named = ("bvar",) if term.op == "derivative" else ("bvar", "lowlimit", "uplimit")
            yield from (tag for tag, part in zip(named, term.args[1:], strict=False) if part.op != "_")
        yield from (tag for argument in term.args for tag in _tags(argument))


def _tree(row: Row) -> Term | None:
    return next((claim for statement in read_meaning(row).statements for claim in statement.claims), None)


def _counts(terms: Sequence[Term]) -> np.ndarray:
    return np.array([[counts[tag] for tag in TAGS] for counts in map(Counter, map(_tags, terms))], float)


class TagCounts:
    """Shibuya, Shirakawa, Ohara and Toyota's method. With a `share` of 1 there is no reduction."""

    def __init__(self, concepts: Sequence[Concept]) -> None:
        forms = [(concept.name, _tree(read_latex(form))) for concept in concepts for form in concept.forms]
        self._names = [name for name, tree in forms if tree]
        counts = _counts([tree for _, tree in forms if tree])
        self._weights = np.array([math.log(len(counts) / max(1, held)) for held in (counts > 0).sum(axis=0)])
        _, sizes, self._directions = np.linalg.svd(counts * self._weights, full_matrices=False)
        self._shares = np.cumsum(sizes) / sizes.sum()
        self._known = counts * self._weights @ self._directions.T

    def rank(self, row: Row, share: float, subexpressions: bool) -> list[list[str]]:
        """A ranking for the whole formula, and for each subtree with an operator if asked."""
        if not (tree := _tree(row)):
            return []
        terms = [tree, *(node for node in tree.walk() if subexpressions and node.args and node is not tree)]
        size = int(np.searchsorted(self._shares, share - 1e-9)) + 1
        known, asked = self._known[:, :size], (_counts(terms) * self._weights @ self._directions.T)[:, :size]
        cosines = asked @ known.T / np.maximum(np.linalg.norm(known, axis=1), 1e-9)
        best = np.argsort(-cosines, kind="stable")[:, :40]
        return [list(dict.fromkeys(self._names[place] for place in places)) for places in best]


class ApproachZero:
    """Zhong's structure search, with each form as a document."""

    def __init__(self, concepts: Sequence[Concept], folder: str) -> None:
        self._pya0 = importlib.import_module("pya0")
        index = self._pya0.index_open(folder, option="w")
        writer = self._pya0.index_writer(index)
        for concept in concepts:
            for form in concept.forms:
                self._pya0.writer_add_doc(writer, content=f"[imath]{form}[/imath]", url=concept.name)
        self._pya0.writer_flush(writer)
        self._pya0.writer_close(writer)
        self._pya0.index_close(index)
        self._index = self._pya0.index_open(folder, option="r")

    def rank(self, row: Row) -> list[list[str]]:
        query = [{"str": write_latex(row), "type": "tex"}]
        reply = json.loads(self._pya0.search(self._index, query, topk=20))
        return [list(dict.fromkeys(hit["field_url"] for hit in reply.get("hits", [])))]
