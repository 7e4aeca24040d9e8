import json
import time
from email.utils import formatdate

import pytest

from tests.engine.search.samples import ARTICLE, BANDWIDTH, ESTIMATOR, TERM, latex_of, search, searching
from tests.loopback.web import FakeWikipedia, answer, hang, wikipedia_formula


@pytest.fixture
async def wikipedia():
    async with FakeWikipedia({"Kernel density estimation": ARTICLE}) as server:
        yield server


async def test_an_articles_formulas_come_in_order_with_their_credit(wikipedia):
    results = await search(wikipedia=wikipedia, contact="tutor@example.org")
    assert (latex_of(results), results.missing) == ([ESTIMATOR, BANDWIDTH], ())
    last = results.formulas[-1]
    assert (last.name, last.source) == ("Bandwidth", "Kernel density estimation")
    assert last.link == f"{wikipedia.url}/en/wiki/Kernel_density_estimation#Bandwidth"
    assert all(part in last.credit for part in ("Wikipedia", "CC BY-SA 4.0", "https://", "typeset again"))
    assert "(tutor@example.org)" in wikipedia.requests[0].headers["User-Agent"]


async def test_a_japanese_term_works_on_japanese_pages():
    article = f"""
        <p>カーネル密度推定は、確率密度関数を推定する手法である。</p><h2>定義</h2>
        <p>カーネル密度推定量は次の式で与えられる。</p><dl><dd>{wikipedia_formula(ESTIMATOR)}</dd></dl>
        <h2>バンド幅</h2><p>目安は次のとおり。</p><dl><dd>{wikipedia_formula(BANDWIDTH)}</dd></dl>"""
    async with FakeWikipedia({"カーネル密度推定": article}, "ja") as wikipedia:
        results = await search("カーネル密度推定", "light", wikipedia=wikipedia, wikipedia_language="ja")
    assert latex_of(results)[0] == ESTIMATOR


async def test_no_hits_is_no_failure(wikipedia):
    results = await search("wobble", wikipedia=wikipedia)
    assert (results.formulas, results.missing) == ((), ())


async def test_paged_hits_are_followed(wikipedia):
    wikipedia.articles = {"One": TERM, "Two": TERM} | wikipedia.articles
    wikipedia.page_size = 1
    assert latex_of(await search(wikipedia=wikipedia))[0] == ESTIMATOR


async def test_wikipedias_own_spelling_is_tried(wikipedia):
    wikipedia.suggestion = TERM
    assert latex_of(await search("colonel density estimation", wikipedia=wikipedia))[0] == ESTIMATOR


async def test_a_term_is_never_search_syntax(wikipedia):
    await search('formula for insource:/a*/ -"b" half-life', wikipedia=wikipedia)
    assert wikipedia.requests[0].query["srsearch"] == "insource a b half-life"


async def test_a_repeated_search_is_answered_from_the_cache(wikipedia):
    async with searching(wikipedia=wikipedia) as engine:
        assert await engine.formulas(TERM) == await engine.formulas(TERM)
    assert len(wikipedia.requests) == 2


@pytest.mark.parametrize(
    ("failure", "told"),
    [
        (answer(200, json.dumps({"error": {"code": "maxlag"}})), "answered with the error “maxlag”"),
        (answer(500), "answered with error 500"),
        (answer(403), "refused the request"),
        (answer(302, Location="/elsewhere"), "answered with error 302"),
        (answer(200, "<h1>Hello</h1>"), "gave an answer that could not be read"),
    ],
)
async def test_a_failure_is_reported_and_not_remembered(wikipedia, failure, told):
    wikipedia.next.append(failure)
    async with searching(wikipedia=wikipedia) as engine:
        assert (await engine.formulas(TERM)).missing == (f"Wikipedia {told}.",)
        assert latex_of(await engine.formulas(TERM))[0] == ESTIMATOR


async def test_a_short_pause_is_sat_out(wikipedia):
    wikipedia.next.append(answer(429, "<h1>Too many</h1>", Retry_After="0"))
    assert latex_of(await search(wikipedia=wikipedia))[0] == ESTIMATOR


@pytest.mark.parametrize("retry_after", ["600", "a date", "", "soon"])
async def test_a_long_pause_is_kept_across_searches(wikipedia, retry_after):
    value = formatdate(time.time() + 600, usegmt=True) if retry_after == "a date" else retry_after
    wikipedia.next.append(answer(429, **({"Retry_After": value} if value else {})))
    async with searching(wikipedia=wikipedia, deadline_seconds=20) as engine:
        for term in (TERM, "variance"):
            assert (await engine.formulas(term)).missing == ("Wikipedia asked for fewer requests.",)
    assert len(wikipedia.requests) == 1


async def test_a_silent_wikipedia_costs_only_its_own_results(wikipedia):
    wikipedia.next.append(hang)
    results = await search(wikipedia=wikipedia, sources=("catalogue", "wikipedia"), deadline_seconds=0.2)
    assert results.formulas
    assert results.missing == ("Wikipedia did not answer in time.",)
