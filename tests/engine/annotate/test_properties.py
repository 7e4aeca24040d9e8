from hypothesis import given, settings
from hypothesis import strategies as st

from engine import jobs
from engine.annotate.cleared import cleared
from engine.annotate.fingerprint import fingerprint
from engine.errors import EngineError
from engine.notation.latex import read_latex
from engine.notation.meaning.statements import read_meaning
from engine.notation.meaning.term import opposite

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)
letters = st.lists(st.sampled_from("pqrstuvwz"), min_size=4, max_size=4, unique=True)
PIECES = r"""x y a b e i d f C 0 1 2 0.5 1e400 + - = < \pm \cdot \times / ! ' | , \ldots \sum \int \lim \nabla
\partial \Delta \sin \log \max ( ) [ ] ^2 ^0 ^{-1} ^n _0 _{n+1} \frac{x}{0} \frac{d}{dx}
\frac{}{} \sqrt{x} \sqrt{-1}
\vec{v} \dot{x} \binom{n}{k} \pi \infty 9^{999} \text{if} \quad \to \iff {}^2""".split()  # noqa: SIM905


def first_label(latex):
    return jobs.annotate((), f"${latex}$", None)[0].labels[0]


@seeded
@given(letters, st.randoms(use_true_random=False), st.booleans())
def test_a_general_formula_is_itself_in_any_letters_and_order(names, random, swap_sides):
    x, a, b, c = names
    radicand = random.choice([f"{b}^2 - 4{a}{c}", f"-4{c}{a} + {b}^2"])
    denominator = random.choice([f"2{a}", f"{a} · 2"])
    sides = [
        x,
        rf"\frac{{-{b} \pm \sqrt{{{radicand}}}}}{{{denominator}}}",
    ]
    label = first_label(" = ".join(sides[::-1] if swap_sides else sides))
    assert (label.name, label.certainty) == ("Quadratic formula", "is")


@seeded
@given(st.lists(st.sampled_from("+-"), min_size=2, max_size=2), st.integers(2, 5), st.integers(2, 3))
def test_only_the_true_formula_is_the_formula(signs, factor, exponent):
    latex = rf"x = \frac{{{signs[0]}b \pm \sqrt{{b^{exponent} {signs[1]} {factor}ac}}}}{{2a}}"
    found = jobs.annotate((), latex, None)[0].labels
    claimed = any(label.name == "Quadratic formula" and label.certainty == "is" for label in found)
    assert claimed == ((signs, factor, exponent) == (["-", "-"], 4, 2))


@seeded
@given(letters, st.integers(2, 9))
def test_an_equation_is_cleared_alike_however_it_is_solved(names, n):
    p, q, r, s = names
    arrangements = [
        f"{p} = {q} + {n} {r} {s}^2",
        rf"{r} = \frac{{{p} - {q}}}{{{n} {s}^2}}",
        rf"{s} = \sqrt{{\frac{{{p} - {q}}}{{{n} {r}}}}}",
    ]
    sums = [cleared(read_meaning(read_latex(each)).statements[0].claims[0]).args[0] for each in arrangements]
    assert {term.key for term in sums} <= {sums[0].key, opposite(sums[0]).key}


@seeded
@given(st.permutations(["a b", r"\frac{c}{2}", r"\sin x", "y^2"]))
def test_a_fingerprint_ignores_order_and_nothing_else(summands):
    written = fingerprint(read_latex(" + ".join(summands) + " = z"))
    assert written == fingerprint(read_latex(r"z = y^2 + \sin(x) + c/2 + b \cdot a."))
    assert written != fingerprint(read_latex(r"z = y^2 + \sin(x) + c/2 - ba"))


@settings(seeded, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=10))
def test_any_jumble_gets_well_formed_labels_or_a_clear_refusal(pieces):
    try:
        annotations = jobs.annotate((), f"${' '.join(pieces)}$", None)
    except EngineError as error:
        assert str(error)
        return
    for label in (label for annotation in annotations for label in annotation.labels):
        assert label.latex
        assert (label.number is None) == label.whole
        assert (label.difference is None) == (label.certainty == "is")
