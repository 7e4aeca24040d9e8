"""Every conversation here is held on both platforms. The tests of a module share one running bot."""

import asyncio

import pytest
import pytest_asyncio

from tests.adapters.stage import PLATFORMS, fake, running


@pytest_asyncio.fixture(params=PLATFORMS, scope="module", loop_scope="module")
async def stage(request):
    async with fake(request.param) as server, running(server) as stage:
        yield stage


@pytest.fixture
def server(stage):
    stage.results = asyncio.Queue()
    yield stage.server
    broken = list(stage.server.violations)
    stage.server.violations.clear()
    assert not broken


@pytest.fixture
def student(server):
    return server.user()


@pytest.fixture
def direct(server, student):
    return server.direct(student)


@pytest.fixture
def group(server):
    return server.group()
