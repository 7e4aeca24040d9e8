"""Loads the indexes, the fonts and the models, so that no user waits for them."""

import asyncio
import gc
from collections.abc import Sequence
from pathlib import Path

from engine.facade import Engine
from engine.search.settings import SearchSettings


def warm_up(catalogues: Sequence[Path], pages: Path | None) -> None:
    asyncio.run(_label_and_read_back(Engine(catalogues=catalogues, search=SearchSettings(pages=pages))))
    # What was loaded stays for good, and a full collection would hold up a job for 0.2 s to walk it.
    gc.freeze()


async def _label_and_read_back(engine: Engine) -> None:
    (annotation,) = await engine.annotate("a^2 + b^2 = c^2", "light")
    assert annotation.png
    await engine.inspect(annotation.png, "light")
    await engine.formulas("varaince")  # misspelt, as mending it takes the rest of the names' index
    await engine.close()
