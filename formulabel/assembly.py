"""Builds the engine from the settings."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from engine.facade import Engine
from engine.runner import Runner
from formulabel.settings import Settings


@asynccontextmanager
async def open_engine(settings: Settings, runner: Runner | None = None) -> AsyncIterator[Engine]:
    engine = Engine(runner, catalogues=settings.catalogues, search=settings.search)
    try:
        yield engine
    finally:
        await engine.close()
