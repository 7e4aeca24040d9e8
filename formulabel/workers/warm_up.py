"""Loads the indexes, the fonts and the models, so that no user waits for them."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from engine.facade import Engine
from engine.search.settings import SearchSettings


def warm_up(catalogues: Sequence[Path], pages: Path | None) -> None:
    asyncio.run(_label_and_read_back(Engine(catalogues=catalogues, search=SearchSettings(pages=pages))))


async def _label_and_read_back(engine: Engine) -> None:
    (annotation,) = await engine.annotate("a^2 + b^2 = c^2", "light")
    assert annotation.png
    await engine.inspect(annotation.png, "light")
    await engine.formulas("variance")
    await engine.close()
