"""Finds the parts that have their name from a known whole, such as the prior in Bayes' theorem."""

import math
from collections.abc import Iterator

from engine.annotate.finding import Finding, leaves_of, matched_part
from engine.annotate.search import Search
from engine.annotate.unify import Match, Unifier
from engine.notation.meaning.term import Term


def find_roles(whole: Finding, search: Search) -> Iterator[Finding]:
    if not whole.match or whole.difference:
        return
    named = set()
    for number, form in whole.match.pattern.roles:
        if number not in named and (place := _locate(form, whole.match, search)) and leaves_of([place]):
            named.add(number)
            yield Finding(whole.concept, (place,), whole.evidence, False, role=whole.concept.roles[number])


def _locate(form: Term, match: Match, search: Search) -> Term | None:
    """Where the user wrote a role's form, given what the match found for each of its letters."""
    bindings = match.state.bindings
    if form.key in bindings:
        return bindings[form.key] if any(bindings[form.key].nodes()) else None
    if any(node.key in match.pattern.variables and node.key not in bindings for node in form.walk()):
        return None
    pattern = match.pattern._replace(
        term=form, variables={key: match.pattern.variables[key] for key in bindings}
    )
    terms = (*match.target.walk(), *(terms[0] for terms in search.query.subexpressions.values()))
    for term in terms:
        if term.args and (
            found := Unifier(pattern, search.budget, -math.inf).best(term, part=True, bindings=bindings)
        ):
            return matched_part(found)
    return None
