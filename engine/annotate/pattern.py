"""A catalogue form, prepared for matching."""

from typing import Literal, NamedTuple

from engine.notation.meaning.term import Spelling, Term

# What a pattern is compared with: a relation, one with denominators cleared, a sum, or any other expression.
Kind = Literal["relation", "cleared", "sum", "product"]
# A subject is the lone letter on one side. An index is summed or integrated over. A function stands
# for any expression, and a head for a particular function, such as P or Var.
Use = Literal["quantity", "subject", "index", "function", "head"]
# How many of the patterns' sums and products remember the order in which to match their terms.
PLANS_KEPT = 1 << 14


class Variable(NamedTuple):
    """`stems` are what shows it in a formula: its spellings' stems in lower case, its `dimension`, and the
    quantity's name, as in `force = m a`."""

    spellings: tuple[Spelling, ...]
    meaning: str
    unit: str | None
    dimension: str
    worth: float
    use: Use
    stems: frozenset[str]


class Pattern(NamedTuple):
    """`variables` go by their keys; any other letter, such as the imaginary unit, matches only itself.

    `ideal` is the evidence of a match in the form's own letters. A `general` form means the same in
    any letters, numbers or expressions. In the others the letters carry meaning, most of all in `physical`
    ones, so a foreign letter costs `doubt`. A form known `on_sight` has no relation: it is listed as a part.
    `notation` is one operator, which names itself whatever it is applied to. The pattern of a common
    `mistake` holds what the right form has instead.
    """

    concept: int
    kind: Kind
    term: Term
    variables: dict[str, Variable]
    structure: float
    ideal: float
    doubt: float
    general: bool
    physical: bool
    identity: bool
    roles: tuple[tuple[int, Term], ...]
    ordered: bool
    mistake: str | None = None
    on_sight: bool = False
    notation: bool = False

    def strengthened(self, evidence: float) -> "Pattern":
        return self._replace(structure=self.structure + evidence, ideal=self.ideal + evidence)


def kind_of(term: Term) -> Kind:
    return "relation" if is_relation(term) else "sum" if term.op == "+" else "product"


def is_relation(term: Term) -> bool:
    return term.op in ("=", "≠", "<", "≤", "∝", "∼", "∈", "∉", "⊂", "⊢", "⊥", "⇌")
