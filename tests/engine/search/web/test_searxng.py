import gzip

import pytest

from tests.engine.search.samples import ESTIMATOR, TERM, latex_of, page, search
from tests.engine.vision.pictures import QUADRATIC, saved, typeset
from tests.loopback.web import FakeSearxng, FakeSite, answer, hang

NOTES = answer(200, page(TERM, ESTIMATOR))
UNREAD = ("Of 1 web pages found, 1 could not be read.",)


@pytest.fixture
async def site():
    async with FakeSite({"/notes": NOTES}) as server:
        yield server


async def search_web(site, *paths, term=TERM, **options):
    async with FakeSearxng([path if "://" in path else site.url + path for path in paths]) as searxng:
        return await search(term, searxng=searxng, trusted=[site], **options)


async def test_a_found_page_gives_its_formula_with_a_link(site):
    (found,) = (await search_web(site, "/gone", "/notes")).formulas
    assert (found.latex, found.source, found.link) == (ESTIMATOR, "127.0.0.1", f"{site.url}/notes#top")
    assert site.paths.count("/robots.txt") == 1


async def test_only_promising_pictures_are_fetched_and_judged(site):
    html = """<img src="/logo.png"><h2>Other</h2><p><img src="far.png"></p>
        <h2>Wobble index</h2><p>The wobble index is</p><p><img src="one.png"></p>"""
    site.routes |= {
        "/a/": answer(200, html),
        "/a/one.png": answer(200, saved(typeset(QUADRATIC)), "image/png"),
    }
    (found,) = (await search_web(site, "/a/", term="wobble index", theme="light")).formulas
    assert found.image == f"{site.url}/a/one.png"
    assert found.png.startswith(b"\x89PNG")
    assert site.paths == ["/robots.txt", "/a/", "/a/one.png"]


async def test_results_are_paged_until_nothing_is_new(site):
    async with FakeSearxng([f"{site.url}/gone"], [f"{site.url}/notes"]) as searxng:
        assert latex_of(await search(searxng=searxng, trusted=[site])) == [ESTIMATOR]
    assert [request.query["pageno"] for request in searxng.requests] == ["1", "2", "3"]


async def test_no_results_is_no_failure_and_a_bang_is_no_command(site):
    results = await search_web(site, term="!!g wobble")
    assert (results.formulas, results.missing) == ((), ())


@pytest.mark.parametrize(
    ("trouble", "told"),
    [
        (lambda searxng: searxng.formats.remove("json"), "add json to search.formats"),
        (lambda searxng: searxng.unresponsive_engines.append(["one", "timeout"]), "its search engines"),
        (lambda searxng: searxng.next.append(answer(429, "Too Many Requests")), "fewer requests"),
        (lambda searxng: searxng.next.append(answer(500, '{"error": "search error"}')), "error 500"),
        (lambda searxng: searxng.next.append(answer(302, Location="/")), "error 302"),
    ],
)
async def test_searxngs_failures_are_told_apart(trouble, told):
    async with FakeSearxng() as searxng:
        trouble(searxng)
        (missing,) = (await search(searxng=searxng, deadline_seconds=20)).missing
    assert missing.startswith("SearXNG")
    assert told in missing


async def test_a_silent_searxng_is_reported():
    async with FakeSearxng() as searxng:
        searxng.next.append(hang)
        (missing,) = (await search(searxng=searxng, deadline_seconds=0.2)).missing
    assert missing.endswith("in time.")


async def test_a_silent_page_costs_only_itself(site):
    site.routes["/slow"] = hang
    assert latex_of(await search_web(site, "/slow", "/notes", deadline_seconds=6)) == [ESTIMATOR]


@pytest.mark.parametrize(
    ("robots", "allowed"),
    [
        (answer(200, "User-agent: *\nDisallow: /no*s$"), False),
        (answer(200, "\ufeffUser-agent: formulabel\nDisallow: /"), False),
        (answer(200, "User-agent: *\nDisallow: /\n\nUser-agent: Formulabel\nAllow: /"), True),
        (answer(403), True),
        (answer(503), False),
        (answer(429, Retry_After="900"), False),
    ],
)
async def test_robots_txt_is_obeyed_also_after_a_redirect(site, robots, allowed):
    site.routes |= {"/robots.txt": robots, "/moved": answer(301, Location="/notes")}
    assert bool((await search_web(site, "/moved")).formulas) == allowed == ("/notes" in site.paths)


@pytest.mark.parametrize("route", ["result", "name", "redirect", "robots", "picture"])
async def test_no_url_reaches_a_private_address(site, route):
    async with FakeSite({"/notes": NOTES}) as private:
        secret = f"{private.url}/notes"
        site.routes |= {
            "/redirect": answer(302, Location=secret),
            "/picture": answer(200, f'<p>The {TERM} is</p><p><img src="{secret}"></p>'),
        }
        if route == "robots":
            site.routes["/robots.txt"] = answer(302, Location=secret)
        start = {"result": secret, "name": secret.replace("127.0.0.1", "localhost")}.get(route, f"/{route}")
        assert not (await search_web(site, start)).formulas
    assert private.requests == []


@pytest.mark.parametrize(
    "reply",
    [
        answer(302, Location="/page"),
        answer(302, Location="file:///notes.html"),
        answer(302, Location="http://[bad"),
        answer(200, gzip.compress(b" " * 9_000_000), Content_Encoding="gzip"),
        answer(200, b"not zipped", Content_Encoding="gzip"),
    ],
    ids=["endless redirects", "other scheme", "bad address", "too large", "damaged"],
)
async def test_a_page_past_the_limits_is_given_up(site, reply):
    site.routes["/page"] = reply
    assert (await search_web(site, "/page")).missing == UNREAD
