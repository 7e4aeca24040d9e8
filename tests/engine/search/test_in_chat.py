import pytest

from tests.adapters.stage import PLATFORMS, fake, running
from tests.engine.search.samples import ARTICLE, ESTIMATOR, TERM, page, settings_for
from tests.loopback.web import FakeSearxng, FakeSite, FakeWikipedia, answer


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize(
    ("source", "credited"), [("catalogue", "catalogue"), ("wikipedia", "CC BY-SA"), ("web", "127.0.0.1")]
)
async def test_formulas_gives_pictures_from_each_source(platform, source, credited):
    async with (
        FakeWikipedia({"Kernel density estimation": ARTICLE}) as wikipedia,
        FakeSite({"/notes": answer(200, page(TERM, ESTIMATOR))}) as site,
        FakeSearxng([f"{site.url}/notes"]) as searxng,
        fake(platform) as server,
        running(server, search=settings_for(wikipedia, searxng, [site], sources=(source,))),
    ):
        user = server.user()
        question = await server.command(user, server.direct(user), "formulas", TERM).answered()
    assert question.pictures
    assert credited in question.said
    assert any("Annotate" in button for button in question.buttons)
