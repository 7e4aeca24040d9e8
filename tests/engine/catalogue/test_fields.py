"""The catalogue is model-written, so every entry is checked by machine."""

import cmath
import random
from functools import cache

import pytest

from engine.annotate.compiler import Compiler
from engine.annotate.index import load_index
from engine.annotate.names import find_names
from engine.annotate.query import read_query
from engine.annotate.search import Search
from engine.annotate.wholes import name_wholes
from engine.catalogue.loader import catalogue_files
from engine.notation.latex import read_latex
from engine.notation.meaning.evaluate import evaluate
from tests.engine.catalogue.dimensions import UnbalancedError, dimension

FIELDS = [file.stem.replace("_", " ") for file in catalogue_files()]
every_field = pytest.mark.parametrize("field", FIELDS)


@cache
def concepts_of(field):
    numbered = enumerate(load_index().concepts)
    return [(concept, Compiler(number, concept)) for number, concept in numbered if concept.field == field]


def report(faults):
    assert not faults, "\n".join(faults)


def test_the_catalogue_is_broad():
    assert len(load_index().concepts) >= 1500
    assert all(len(concepts_of(field)) >= 20 for field in FIELDS)


@every_field
def test_every_form_finds_its_own_concept(field):
    """So a form that two concepts share is told apart by its letters, or else both are shown."""
    index, faults = load_index(), []
    for concept, _ in concepts_of(field):
        for form in concept.forms:
            query = read_query(read_latex(form), index.words)
            found = name_wholes(Search(index, query), query.statements[0], "")
            if not any(whole.concept is concept and not whole.match.state.slips for whole in found):
                instead = [f"{whole.name} {whole.evidence:.1f}" for whole in found]
                faults.append(f"{concept.name}: {form} gives {instead}")
    report(faults)


def test_every_mistake_resembles_its_concept():
    index = load_index()
    mistakes = [(concept, mistake) for concept in index.concepts for mistake in concept.mistakes]
    for concept, mistake in mistakes:
        first = find_names(index, read_latex(mistake.form))[0]
        assert (first.name, first.difference) == (concept.name, mistake.difference)
    assert len(mistakes) >= 30


@every_field
def test_every_role_is_a_part_of_some_form(field):
    faults = []
    for concept, compiler in concepts_of(field):
        for role in concept.roles:
            wanted = [
                {n.key for n in claim.walk() if not n.args and n.value is None}
                for form in role.forms
                for claim in compiler.claims(form)
            ]
            offered = [
                {n.key for n in claim.walk()} for form in concept.forms for claim in compiler.claims(form)
            ]
            if not any(letters <= form for letters in wanted for form in offered):
                faults.append(f"{concept.name}: {role.name}")
    report(faults)


def sides_at_a_random_point(claim, seed):
    """Small positive values lie in every function's domain. `i` is the imaginary unit."""
    values = {"'i": 1j, "'j": 1j, "'e": cmath.e, "±": 1 if seed % 2 else -1, "∓": -1 if seed % 2 else 1}
    draw = random.Random(seed)

    def value_of(leaf):
        if leaf.op != "letter" and leaf.key not in values:
            return None
        return values.setdefault(leaf.key, draw.uniform(0.1, 0.7))

    return [evaluate(side, value_of) for side in claim.args]


def test_identities_hold_numerically():
    checked, faults = 0, []
    for concept, compiler in (entry for field in FIELDS for entry in concepts_of(field) if entry[0].identity):
        for form in concept.forms:
            claim = compiler.claims(form)[0]
            points = [sides_at_a_random_point(claim, seed) for seed in range(4)] if claim.op == "=" else []
            agree = [cmath.isclose(*sides, abs_tol=1e-9) for sides in points if None not in sides]
            checked += bool(agree)
            # Before a root, ± means one sign or the other, depending on the angle.
            if agree and not (any(agree) if "±" in claim.key and "0.5)" in claim.key else all(agree)):
                faults.append(f"{concept.name}: {form}")
    report(faults)
    assert checked >= 100


def test_physical_laws_balance_in_dimensions():
    checked, faults = 0, []
    for concept, compiler in (entry for field in FIELDS for entry in concepts_of(field)):
        for pattern in compiler.patterns() if any(letter.unit for letter in concept.letters) else ():
            units = {key: variable.unit for key, variable in pattern.variables.items()}
            if pattern.kind == "relation" and not pattern.mistake and all(units.values()):
                try:
                    checked += dimension(pattern.term, units) is not None
                except UnbalancedError as error:
                    faults.append(f"{concept.name}: {pattern.term}: {error}")
    report(faults)
    assert checked >= 900
