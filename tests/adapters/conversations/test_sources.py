"""Search results from beyond the catalogue."""

import pytest

from tests.adapters.stage import PLATFORMS, fake, running
from tests.engine.search.samples import ARTICLE, TERM, settings_for
from tests.loopback.web import FakeSite, FakeWikipedia, answer


@pytest.mark.parametrize("platform", PLATFORMS)
async def test_a_result_links_to_its_source_and_a_source_that_failed_is_named(platform):
    async with (
        FakeWikipedia({"Kernel density estimation": ARTICLE}) as wikipedia,
        FakeSite({"/search": answer(500)}) as broken,
        fake(platform) as server,
        running(server, search=settings_for(wikipedia, broken)),
    ):
        student = server.user()
        asked = await server.command(student, server.group(), "formulas", TERM).answered()
    article, licence, *_ = asked.shown[0].rendered.links
    assert "Kernel_density_estimation" in article
    assert licence.startswith("https://creativecommons.org/")
    assert "Wikipedia, CC BY-SA" in asked.said
    assert asked.said.endswith("SearXNG answered with error 500.")
