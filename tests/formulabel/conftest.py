import shutil

import pytest

from formulabel.settings import VARIABLES
from tests.formulabel.processes import RedisServer


@pytest.fixture(autouse=True)
def no_settings(monkeypatch, tmp_path):
    """A developer's own tokens, in the environment or in .env, must not reach a test."""
    for variable in VARIABLES:
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
async def redis_server():
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    server = RedisServer()
    await server.start()
    yield server
    await server.stop()
