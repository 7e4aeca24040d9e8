"""Pages for the tests, and a way to search that reaches only the servers that a test starts."""

import contextlib

from engine.facade import Engine
from engine.search.settings import SearchSettings
from tests.loopback.web import wikipedia_formula

TERM = "kernel density estimation"
ESTIMATOR = r"\hat{f}(x) = \frac{1}{nh} \sum_{i=1}^n K\left(\frac{x - x_i}{h}\right)"
BANDWIDTH = r"h = 1.06 \hat{\sigma} n^{-1/5}"

ARTICLE = f"""
<div class="hatnote">For broader coverage, see Kernel estimation.</div>
<figure><img class="mw-file-element" src="/figure.png" width="250" height="180"></figure>
<p><b>Kernel density estimation</b> smooths a sample of {wikipedia_formula("n")} points.</p>
<div class="mw-heading"><h2 id="Definition">Definition</h2><span class="mw-editsection">[edit]</span></div>
<p>The kernel density estimator is</p><dl><dd>{wikipedia_formula(ESTIMATOR + ",")}</dd></dl>
<div class="mw-heading"><h2 id="Bandwidth">Bandwidth</h2></div>
<p>A rule of thumb is</p>{wikipedia_formula(BANDWIDTH, block=True)}
"""


def page(subject, latex):
    return (
        rf"<title>Notes</title><h1 id='top'>{subject}</h1><p>The {subject} is given by</p><p>\[{latex}\]</p>"
    )


def settings_for(wikipedia=None, searxng=None, trusted=(), **others):
    sources = {"wikipedia": wikipedia, "web": searxng}
    return SearchSettings(
        **{
            "sources": tuple(name for name, server in sources.items() if server),
            "wikipedia_url": f"{wikipedia.url}/{{language}}" if wikipedia else "",
            "searxng_url": searxng and searxng.url,
            "trusted": tuple(site.address for site in trusted),
            "deadline_seconds": 300,  # a loaded machine must not fail a test
        }
        | others
    )


@contextlib.asynccontextmanager
async def searching(**options):
    engine = Engine(search=settings_for(**options))
    await engine.suggest("")  # may build the catalogue's index, which no deadline should wait for
    try:
        yield engine
    finally:
        await engine.close()


async def search(term=TERM, theme=None, **options):
    async with searching(**options) as engine:
        return await engine.formulas(term, theme)


def latex_of(results):
    return [found.latex for found in results.formulas]
