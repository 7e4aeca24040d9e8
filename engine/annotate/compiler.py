"""Turns the forms of a concept into patterns."""

from collections import defaultdict
from collections.abc import Iterator

from engine.annotate.cleared import cleared
from engine.annotate.evidence import (
    ENOUGH,
    FIXED_LETTER,
    NAMED_PART,
    NOTATION,
    ONE_SIDE,
    ONE_STEP,
    REARRANGED,
    SAME_STEM_AGAIN,
    doubt_per_letter,
    letter_worth,
    structure_weight,
)
from engine.annotate.nature import Nature, nature_of
from engine.annotate.pattern import Kind, Pattern, Use, Variable, is_relation, kind_of
from engine.catalogue.concept import Concept, Quantity
from engine.errors import CatalogueError, EngineError
from engine.notation.latex import read_latex
from engine.notation.meaning.parser import Reading
from engine.notation.meaning.statements import read_meaning
from engine.notation.meaning.term import Spelling, Term, letter, rewrite
from engine.notation.meaning.units import dimension_of

_GEOMETRIC_UNITS = {None, "1", "m", "m^2", "m^3"}
_GENERIC_FUNCTIONS = frozenset("fghuvwxyFG")
_TYPED_STEMS = frozenset("dhvEFIKNTV")
_TYPED_SUBSCRIPTS = frozenset("abcfikopsw")
_PLAIN_ARGUMENTS = {"letter", "list", "given", "=", "≤", "_"}


class Compiler:
    """`words` are the names of several letters that the concept lists. Raises `CatalogueError`."""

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

    @property
    def unmarked_subscripts(self) -> set[str]:
        """Those of its letters whose subscript people type without the underscore, as `vf` or `Ka`."""
        subscripted = (spelling for spelling in self._quantities if spelling.stem in _TYPED_STEMS)
        typed = ((stem, sub.replace("0", "o")) for stem, _, _, sub in subscripted)
        return {f"{stem}_{sub}" for stem, sub in typed if sub in _TYPED_SUBSCRIPTS}

    def patterns(self) -> list[Pattern]:
        strongest: dict[tuple[Kind, str], Pattern] = {}
        claims = (claim for form in self._concept.forms for claim in self.claims(form))
        for pattern in (pattern for claim in claims for pattern in self._patterns_of(claim)):
            identity = pattern.kind, pattern.term.key
            if identity not in strongest or pattern.ideal > strongest[identity].ideal:
                strongest[identity] = pattern
        mistaken = (
            next(self._patterns_of(claim))._replace(mistake=mistake.difference)
            for mistake in self._concept.mistakes
            for claim in self.claims(mistake.form)
        )
        return [*strongest.values(), *mistaken]

    def natures(self) -> Iterator[Nature]:
        for example in self._concept.examples:
            if not (nature := nature_of(self.claims(example)[0])):
                raise self._mistake(f"the example {example} is no equation in one unknown")
            yield nature

    def claims(self, latex: str) -> list[Term]:
        """What a form says, with `r × F` both as a cross product and as a plain one."""
        try:
            row = read_latex(latex)
        except EngineError as error:
            raise self._mistake(f"{latex}: {error}") from error
        meanings = [read_meaning(row, Reading(frozenset({"words"}), frozenset(self.words)))]
        is_notation = all(_is_notation(claim) for said in meanings[0].statements for claim in said.claims)
        if "vectors" in meanings[0].doubts and not is_notation:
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
        heads = {call.args[0].key for call in functions.values()}
        uses = _uses(term, heads)
        written = self._pattern(kind_of(term), term, uses, roles)
        if not is_relation(term):
            written = written._replace(on_sight=True, notation=_is_notation(term) and not self._physical)
            if self._concept.basic or written.notation:
                yield written.strengthened(NOTATION)._replace(general=True, doubt=0)
            else:
                yield written.strengthened(NAMED_PART)
            return
        yield written
        if term.op != "=":
            return
        if term.args[0].op == "index" and (next_one := term.args[0].spelling):
            # The xₙ₊₁ of a recurrence is as often written xₙ, or x₁.
            step = Term("=", (letter(next_one), term.args[1]))
            yield self._pattern("relation", step, _uses(step, heads), roles).strengthened(-ONE_STEP)
        if not self._concept.ordered and (normal := cleared(term)):
            rearranged = self._pattern("cleared", normal, uses, roles)
            # Multiplying out repeats letters, which is no new evidence.
            yield rearranged.strengthened(min(0, written.structure - rearranged.structure) - REARRANGED)
        if self._concept.examples and not self._concept.general:
            return  # one side of a kind of equation is no such equation
        is_definition = uses.get(term.args[0].key) == "subject"
        # One side of a curve's equation is not the curve.
        is_locus = term.args[1].value is not None or {"'x", "'y"} <= written.variables.keys()
        for side in term.args:
            if side.args and side.value is None:
                alone = self._pattern(kind_of(side), side, uses, ())
                if is_definition:
                    yield alone
                elif alone.structure > ENOUGH + ONE_SIDE and (
                    self._concept.identity or (alone.general and not is_locus)
                ):
                    yield alone.strengthened(-ONE_SIDE)

    def _pattern(
        self, kind: Kind, term: Term, uses: dict[str, Use], roles: tuple[tuple[int, Term], ...]
    ) -> Pattern:
        letters = {node.key: node.spelling for node in term.walk() if node.op == "letter" and node.spelling}
        variables = self._variables(letters, uses)
        structure = structure_weight(term) + FIXED_LETTER * (len(letters) - len(variables))
        general = self._concept.general or self._concept.identity or self._concept.basic
        return Pattern(
            concept=self._number,
            kind=kind,
            term=term,
            variables=variables,
            structure=structure,
            ideal=structure + sum(variable.worth for variable in variables.values()),
            doubt=0 if general else doubt_per_letter(structure, len(variables), physical=self._physical),
            general=general,
            physical=self._physical,
            identity=self._concept.identity,
            roles=roles,
            ordered=self._concept.ordered,
        )

    def _variables(self, letters: dict[str, Spelling], uses: dict[str, Use]) -> dict[str, Variable]:
        """In the order in which the concept lists its letters, which replies follow."""
        places = {spelling: place for place, spelling in enumerate(self._quantities)}
        variables: dict[str, Variable] = {}
        for key, spelling in sorted(letters.items(), key=lambda item: places.get(item[1], len(places))):
            if variable := self._variable(spelling, uses.get(key)):
                again = any(other.spellings[0].stem == spelling.stem for other in variables.values())
                variables[key] = (
                    variable._replace(worth=min(variable.worth, SAME_STEM_AGAIN)) if again else variable
                )
        return variables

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
        dimension = dimension_of(unit or "")
        stems = frozenset(filter(None, (*names, dimension, *(each.stem.casefold() for each in spellings))))
        return Variable(spellings, meaning, unit, dimension, worth, use or "quantity", stems)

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
    return (
        term.op not in ("+", "*", "^")
        and not is_relation(term)
        and all(node.op in ("letter", "given", "_") for node in inner)
    )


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
