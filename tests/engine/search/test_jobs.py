from engine.facade import Engine
from formulabel.workers import wire
from formulabel.workers.lanes import lane_for
from tests.engine.search.samples import ESTIMATOR, TERM, page, settings_for
from tests.engine.vision.pictures import QUADRATIC, saved, typeset
from tests.loopback.web import FakeSearxng, FakeSite, answer


class OverTheWire:
    """Runs jobs here, but with their arguments and results sent as they are to another machine."""

    def __init__(self):
        self.names = set()

    async def run(self, job, *arguments):
        self.names.add(job.__name__)
        lane_for(arguments)
        job, arguments = wire.read_call(wire.write_call(job, arguments))
        return wire.read_outcome(job, wire.write_result(job, job(*arguments)))


async def test_every_job_gives_the_same_on_another_machine(tmp_path):
    (tmp_path / "a.html").write_text(page(TERM, "k = a + b"))
    html = f'<?xml version="1.0"?>{page(TERM, ESTIMATOR)}<p>The {TERM} is</p><p><img src="one.png"></p>'
    routes = {
        "/": answer(200, html, "application/xhtml+xml"),
        "/one.png": answer(200, saved(typeset(QUADRATIC)), "image/png"),
        "/robots.txt": answer(200, "User-agent: *\nAllow: /", "text/plain"),
    }
    runner, results = OverTheWire(), []
    async with FakeSite(routes) as site, FakeSearxng([site.url]) as searxng:
        settings = settings_for(None, searxng, [site], sources=(), pages=tmp_path)
        for engine in (Engine(runner, search=settings), Engine(search=settings)):
            results.append((await engine.suggest("ker"), await engine.formulas(TERM, "light")))
            await engine.close()
    assert results[0] == results[1]
    assert {"search_folder", "read_page", "read_page_picture", "robots_allow"} < runner.names
