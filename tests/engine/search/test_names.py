import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.annotate.index import load_index
from engine.errors import SourceError, TooLargeError
from engine.facade import Engine
from engine.search.names import load_names


async def names_for(term):
    return [found.name for found in (await Engine().formulas(term)).formulas]


@pytest.mark.parametrize(
    ("term", "name"),
    [
        ("kernel density estimation", "kernel density"),
        ("KDE", "kernel density"),
        ("kde", "kernel density"),
        ("kernal denisty estimation", "kernel density"),
        ("ＫＥＲＮＥＬ\u00a0density\u200b estimators", "kernel density"),
        ("what is the formula for the area of a circle?", "area of a circle"),
        ("can someone explain bayes theorem pls", "bayes' theorem"),
        ("I don't understand the chain rule", "chain rule"),
        ("explained sum of squares", "explained sum of squares"),
        ("entropy", "shannon entropy"),
        ("variance", "variance of a random variable"),
        ("std dev", "standard deviation"),
        ("cube of the sum", "cube of a sum"),
        ("circle area", "area of a circle"),
        ("ohms law", "ohm's law"),
        ("Ohm’s Law", "ohm's law"),
        ("Schrodinger equation", "schrödinger"),
        ("schroedinger equation", "schrödinger"),
        ("bayes rule", "bayes' theorem"),
        ("Newton's 2nd law", "newton's second law"),
        ("z scores", "z-score"),
        ("zscore", "z-score"),
        ("center of mass", "centre of mass"),
        ("Faraday's law", "faraday"),
        ("what's the formula for density in physics?", "density"),
        ("how do I work out the area of a circle, class 10", "area of a circle"),
        ("% error", "percent"),
        ("y=mx+b", "slope-intercept"),
        ("χ² distribution", "chi-squared distribution"),
    ],
)
async def test_a_term_finds_its_concept_however_it_is_typed(term, name):
    assert name in (await names_for(term))[0].casefold()


@pytest.mark.parametrize(
    "term", ["banana bread", "Zorblatt's theorem", "the frobnicated distribution", "cat", "", "?!", "formula"]
)
async def test_an_unknown_term_gets_no_formulas(term):
    assert await names_for(term) == []


async def test_an_unknown_term_gets_the_nearest_names():
    results = await Engine().formulas("quadratic cheesecake")
    assert not results.formulas
    assert results.nearest[0].startswith("Quadratic")


async def test_a_term_like_no_name_gets_no_nearest_names():
    assert (await Engine().formulas("ピタゴラスの定理")).nearest == ()


def test_every_concept_comes_first_for_its_own_name():
    names = load_names(())
    assert [c.name for c in load_index(()).concepts[::7] if names.match(c.name)[0].concept is not c] == []


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(max_size=40))
def test_any_text_can_be_looked_up(text):
    names = load_names(())
    assert all(0 < match.score < 2 for match in names.match(text))
    assert len(names.complete(text, 25)) <= 25


async def test_results_are_drawn_linked_and_distinct():
    formulas = (await Engine().formulas("variance", "dark")).formulas
    assert 3 <= len({found.latex for found in formulas}) == len(formulas) <= 10
    assert all(found.png.startswith(b"\x89PNG") and found.link for found in formulas)


@pytest.mark.parametrize(
    ("typed", "name"),
    [("quadratic f", "Quadratic formula"), ("pyth theo", "Pythagorean theorem"), ("ohms lw", "Ohm's law")],
)
async def test_suggestions_complete_what_is_typed(typed, name):
    assert name in (await Engine().suggest(typed))[:3]


async def test_there_are_suggestions_before_anything_is_typed():
    assert len(await Engine().suggest("")) == 25


@pytest.mark.parametrize(
    ("term", "sources", "error", "message"),
    [
        ("x" * 201, None, TooLargeError, "200 characters"),
        ("variance", ["library"], SourceError, "no source “library”"),
        ("variance", ["pages"], SourceError, "No folder"),
        ("variance", ["web"], SourceError, "SearXNG"),
    ],
)
async def test_a_bad_request_names_its_cause(term, sources, error, message):
    with pytest.raises(error, match=message):
        await Engine().formulas(term, sources=sources)
