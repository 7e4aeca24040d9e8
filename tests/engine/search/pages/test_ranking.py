import pytest

from engine.facade import Engine
from tests.engine.search.samples import latex_of, page

RIGHT, WRONG = r"w = \frac{p q}{r + s}", r"v = \sqrt{a + b t}"
R, W = rf"\[{RIGHT}\]", rf"\[{WRONG}\]"


async def ranked(folder, term, *pages):
    for number, html in enumerate(pages):
        (folder / f"{number}.html").write_text(html, encoding="utf-8")
    return await Engine().formulas(term, sources=["pages"], pages=folder)


@pytest.mark.parametrize(
    "html",
    [
        f"The inverse wobble index is given by {W} <h2>Next</h2> The wobble index is given by {R}",
        f"The derivative of the wobble index is {W} <h2>Next</h2> The wobble index is {R}",
        f"The wobble distribution is {W} <h2>Next</h2> The wobble index is {R}",
        rf"The speed is {W} where \(t\) is the wobble index. It is defined by {R}",
        f"<h2>Speed</h2>It is given by {W} <h2>Wobble index</h2>It is given by {R}",
        f"<h1>Wobble index</h1><h2>Examples</h2>Take {W} <h2>Definition</h2>Take {R}",
        f"First {W} and next {R} which is called the wobble index.",
        rf"<h2>One</h2>We begin. The wobble index \(w\) matters. First {W} and next {R}",
        rf"The wobble index for \(n = 2\) is {R} and then {W}",
    ],
)
async def test_the_definition_comes_first(tmp_path, html):
    assert latex_of(await ranked(tmp_path, "wobble index", html))[0] == RIGHT


async def test_a_page_that_only_shares_a_word_gives_nothing(tmp_path):
    assert not (await ranked(tmp_path, "wobble stiffness", page("bending stiffness", WRONG))).formulas


async def test_pages_that_agree_win_and_their_formula_comes_once(tmp_path):
    reordered = r"\frac{q p}{s + r} = w"
    pages = [page("wobble index", latex) for latex in (WRONG, RIGHT, reordered)]
    first, second = latex_of(await ranked(tmp_path, "wobble index", *pages))
    assert first in (RIGHT, reordered)
    assert second == WRONG


async def test_the_annotator_finds_a_formula_that_the_page_never_names(tmp_path):
    (found,) = (await ranked(tmp_path, "Pythagoras", r"Recall that \[a^2 + b^2 = c^2\]")).formulas
    assert found.name == "Pythagorean theorem"


async def test_an_abbreviation_finds_the_page_that_spells_it_out(tmp_path):
    assert latex_of(await ranked(tmp_path, "KDE", page("kernel density estimator", RIGHT))) == [RIGHT]


async def test_the_catalogue_and_a_page_do_not_both_give_one_formula(tmp_path):
    (tmp_path / "a.html").write_text(page("Pythagorean theorem", "c^2 = b^2 + a^2"))
    results = await Engine().formulas("Pythagorean theorem", pages=tmp_path)
    same = [found for found in results.formulas if sorted(found.latex) == sorted("c^2 = b^2 + a^2")]
    assert same == [results.formulas[0]]
