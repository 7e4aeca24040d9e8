"""A catalogue form, prepared for matching."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from engine.annotate.cleared import cleared
from engine.annotate.evidence import (
    ENOUGH,
    NAMED_PART,
    NOTATION,
    ONE_SIDE,
    REARRANGED,
    SAME_STEM_AGAIN,
    doubt_per_letter,
    letter_worth,
    structure_weight,
)
from engine.catalogue.concept import Concept, Quantity
from engine.errors import CatalogueError, EngineError
from engine.notation.latex import read_latex
from engine.notation.meaning.parser import Reading
from engine.notation.meaning.statements import read_meaning
from engine.notation.meaning.term import Spelling, Term, rewrite

# What a pattern is compared with: a relation, one with denominators cleared, a sum, or any other expression.
Kind = Literal["relation", "cleared", "sum", "product"]
# A subject is the lone letter on one side. An index is summed or integrated over. A function stands
# for any expression, and a head for a particular function, such as P or Var.
Use = Literal["quantity", "subject", "index", "function", "head"]

_GEOMETRIC_UNITS = {None, "1", "m", "m^2", "m^3"}
_GENERIC_FUNCTIONS = frozenset("fghuvwxyFG")
_PLAIN_ARGUMENTS = {"letter", "list", "given", "=", "≤", "_"}


class Variable(NamedTuple):
    """`stems` are those of its spellings in lower case, and the quantity's name, as in `force = m a`."""

    spellings: tuple[Spelling, ...]
    meaning: str
    unit: str | None
    worth: float
    use: Use
    stems: frozenset[str]


class Pattern(NamedTuple):
    """`variables` go by their keys; any other letter, such as the imaginary unit, matches only itself.

    `ideal` is the evidence of a match in the form's own letters. A `general` form means the same in
    any letters, numbers or expressions. In the others the letters carry meaning, most of all in `physical`
    ones, so a foreign letter costs `doubt`. A form known `on_sight` has no relation: it is listed as a part.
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
    on_sight: bool = False

    def strengthened(self, evidence: float) -> "Pattern":
        return self._replace(structure=self.structure + evidence, ideal=self.ideal + evidence)


def kind_of(term: Term) -> Kind:
    return "relation" if is_relation(term) else "sum" if term.op == "+" else "product"


def is_relation(term: Term) -> bool:
    return term.op in ("=", "≠", "<", "≤", "∝", "∼", "∈", "∉", "⊂", "⊢", "⊥", "⇌")


class Compiler:
    """Turns the forms of one concept into patterns. Raises `CatalogueError` for LaTeX that does not parse."""

    def __init__(self, number: int, concept: Concept) -> None:
        self._number, self._concept = number, concept
        self.words: set[str] = set()
        self._quantities: dict[Spelling, tuple[tuple[Spelling, ...], Quantity]] = {}
        for quantity in concept.letters:
            spellings = tuple(filter(None, map(self._spelling, quantity.spellings)))
            for spelling in spellings:
                self._quantities.setdefault(spelling, (spellings, quantity))
        self._physical = any(quantity.unit not in _GEOMETRIC_UNITS for quantity in concept.letters)
        self._roles = [
            (place, term)
            for place, role in enumerate(concept.roles)
            for form in role.forms
            for term in self.claims(form)
        ]

    def patterns(self) -> list[Pattern]:
        strongest: dict[tuple[Kind, str], Pattern] = {}
        claims = (claim for form in self._concept.forms for claim in self.claims(form))
        for pattern in (pattern for claim in claims for pattern in self._patterns_of(claim)):
            identity = pattern.kind, pattern.term.key
            if identity not in strongest or pattern.ideal > strongest[identity].ideal:
                strongest[identity] = pattern
        return list(strongest.values())

    def claims(self, latex: str) -> list[Term]:
        """What a form says, with `r × F` both as a cross product and as a plain one."""
        try:
            row = read_latex(latex)
        except EngineError as error:
            raise self._mistake(f"{latex}: {error}") from error
        meanings = [read_meaning(row, Reading(frozenset({"words"}), frozenset(self.words)))]
        if "vectors" in meanings[0].doubts:
            meanings.append(
                read_meaning(row, Reading(frozenset({"words", "vectors"}), frozenset(self.words)))
            )
        claims = [claim for meaning in meanings for said in meaning.statements for claim in said.claims]
        if not claims or any("opaque" in claim.key for claim in claims):
            raise self._mistake(f"a part of {latex} is not understood")
        return claims

    def _mistake(self, what: str) -> CatalogueError:
        return CatalogueError(f"{self._concept.place}: {self._concept.name}: {what}")

    def _patterns_of(self, claim: Term) -> Iterator[Pattern]:
        """The claim as written, with denominators cleared, and each side that could be known alone."""
        functions = _plain_calls(claim)

        def without_arguments(term: Term) -> Term | None:
            return term.args[0] if term.key in functions and term.op == "call" else None

        term = rewrite(claim, without_arguments)
        roles = tuple((place, rewrite(role, without_arguments)) for place, role in self._roles)
        uses = _uses(term, {call.args[0].key for call in functions.values()})
        written = self._pattern(kind_of(term), term, uses, roles)
        if not is_relation(term):
            written = written._replace(on_sight=True)
            if self._concept.basic or (_is_notation(term) and not self._physical):
                yield written.strengthened(NOTATION)._replace(general=True, doubt=0)
            else:
                yield written.strengthened(NAMED_PART)
            return
        yield written
        if term.op != "=":
            return
        if normal := cleared(term):
            rearranged = self._pattern("cleared", normal, uses, roles)
            # Multiplying out repeats letters, which is no new evidence.
            yield rearranged.strengthened(min(0, written.structure - rearranged.structure) - REARRANGED)
        is_definition = uses.get(term.args[0].key) == "subject"
        equals_number = term.args[1].value is not None
        for side in term.args:
            if side.args and side.value is None:
                alone = self._pattern(kind_of(side), side, uses, ())
                if is_definition:
                    yield alone
                elif alone.structure > ENOUGH + ONE_SIDE and (
                    self._concept.identity or (alone.general and not equals_number)
                ):
                    yield alone.strengthened(-ONE_SIDE)

    def _pattern(
        self, kind: Kind, term: Term, uses: dict[str, Use], roles: tuple[tuple[int, Term], ...]
    ) -> Pattern:
        variables = {
            node.key: variable
            for node in term.walk()
            if node.op == "letter"
            and node.spelling
            and (variable := self._variable(node.spelling, uses.get(node.key)))
        }
        stems: set[str] = set()
        for key, variable in variables.items():
            if variable.spellings[0].stem in stems:
                variables[key] = variable._replace(worth=min(variable.worth, SAME_STEM_AGAIN))
            stems.add(variable.spellings[0].stem)
        structure = structure_weight(term)
        structure += 2 * len({node.key for node in term.walk() if node.op == "letter"} - variables.keys())
        ideal = structure + sum(variable.worth for variable in variables.values())
        concept = self._concept
        general = concept.general or concept.identity or concept.basic
        doubt = 0 if general else doubt_per_letter(structure, len(variables), physical=self._physical)
        return Pattern(
            self._number,
            kind,
            term,
            variables,
            structure,
            ideal,
            doubt,
            general,
            self._physical,
            concept.identity,
            roles,
        )

    def _variable(self, spelling: Spelling, use: Use | None) -> Variable | None:
        usual, quantity = (
            self._quantities.get(spelling) or self._quantities.get(spelling._replace(sub="")) or ((), None)
        )
        meaning, unit = (quantity.meaning, quantity.unit) if quantity else ("", None)
        if str(spelling) in ("e", "i", "j") and use != "index" and (not quantity or "imaginary" in meaning):
            return None
        spellings = (spelling, *(other for other in usual if other != spelling))
        worth = 0.3 if use == "index" else letter_worth(spelling, measured=self._physical)
        names = (word for word in meaning.casefold().split()[:3] if len(word) > 3)
        stems = frozenset((*names, *(each.stem.casefold() for each in spellings)))
        return Variable(spellings, meaning, unit, worth, use or "quantity", stems)

    def _spelling(self, latex: str) -> Spelling | None:
        """A listed letter. Several run together, as in KE, are one word."""
        if latex.isascii() and latex.isalpha():
            if len(latex) > 1 and latex[0] != "d":
                self.words.add(latex)
            if len(latex) == 1 or latex[0] != "d":
                return Spelling(latex)
        spelling = self.claims(latex)[0].spelling
        if spelling and len(spelling.stem) > 1 and spelling.stem.isalpha():
            self.words.add(spelling.stem)
        return spelling


def _is_notation(term: Term) -> bool:
    """One operator on bare letters, such as a binomial coefficient, a curl or `P(A | B)`."""
    inner = (node for argument in term.args for node in argument.walk())
    return term.op not in ("+", "*", "^") and all(node.op in ("letter", "given", "_") for node in inner)


def _plain_calls(claim: Term) -> dict[str, Term]:
    """Calls whose arguments say nothing, such as the `f(x)` of a form that applies f to nothing else."""
    by_head: defaultdict[str, dict[str, Term]] = defaultdict(dict)
    for node in claim.walk():
        if node.op == "call" and node.args[0].op == "letter":
            by_head[node.args[0].key][node.key] = node
    sides = claim.args if is_relation(claim) else ()
    plain = {}
    for call, *others in (calls.values() for calls in by_head.values()):
        inner = {node.op for argument in call.args[1:] for node in argument.walk()}
        is_subject = bool(sides) and sides[0].key == call.key
        if not others and call is not claim and inner <= (_PLAIN_ARGUMENTS if is_subject else {"letter"}):
            plain[call.key] = call
    return plain


def _uses(term: Term, functions: set[str]) -> dict[str, Use]:
    uses: dict[str, Use] = dict.fromkeys(functions, "function")
    for node in term.walk():
        if node.op == "call" and (head := node.args[0]).spelling:
            uses[head.key] = "index" if head.spelling.stem in _GENERIC_FUNCTIONS else "head"
        elif node.op in ("sum", "product"):
            uses[node.args[1].key] = "index"
    subject = term.args[0] if is_relation(term) else term
    if subject.op == "letter" and sum(node.key == subject.key for node in term.walk()) == 1:
        uses[subject.key] = "subject"
    return uses
