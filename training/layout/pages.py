"""Makes the labelled pages, and keeps them on disk so that a stopped run goes on where it was."""

import json
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from random import Random

from tqdm import tqdm

from engine.errors import EngineError
from engine.vision.decode import decode
from training.data.corpus import real_formulas
from training.layout.debian import files_by_manual, unpack_manuals
from training.layout.material import Page, stock_formulas
from training.layout.printed_pages import printed_pages
from training.layout.web_pages import web_pages

COUNTS = {"printed": 1400, "web": 480}
QUICK_COUNTS = {"printed": 3}
_LOT = 100  # pages that share a stock of formulas


def gather_pages(runs: Path, seed: int, *, quick: bool, share: float = 1) -> list[Page]:
    pages: list[Page] = []
    for kind, full_count in (QUICK_COUNTS if quick else COUNTS).items():
        count = round(share * full_count)
        folder = runs / "pages" / f"{kind}-{seed}"
        folder.mkdir(parents=True, exist_ok=True)
        done = len(list(folder.glob("*.json")))
        made = _make(kind, None if quick else runs / "corpus", runs, f"{kind} {seed}", range(done, count))
        for number, page in enumerate(tqdm(made, f"{kind} pages", count, initial=done, mininterval=2), done):
            (folder / f"{number}.png").write_bytes(page.file)
            (folder / f"{number}.json").write_text(json.dumps([page.displayed, page.inline]))
        for number in range(count):
            displayed, inline = json.loads((folder / f"{number}.json").read_bytes())
            pages.append(Page((folder / f"{number}.png").read_bytes(), displayed, inline))
    return pages


def _make(kind: str, corpus: Path | None, runs: Path, seed: str, numbers: range) -> Iterator[Page]:
    real = real_formulas(corpus) if numbers else []
    for start in numbers[::_LOT]:
        random, count = Random(f"{seed} {start}"), min(_LOT, numbers.stop - start)
        stock = stock_formulas(real, 60 + 5 * count, random)
        if kind == "printed":
            pages = printed_pages(stock, random)
        else:
            pages = web_pages(unpack_manuals(runs / "manuals"), stock, random)
        with closing(pages):  # and with them the browser
            yield from islice(pages, count)


def real_figures(runs: Path, count: int, random: Random) -> list[bytes]:
    """Plots, diagrams, photographs, logos and icons, about as many from each manual."""
    manuals = files_by_manual(unpack_manuals(runs / "manuals"), ".png", ".jpg", ".gif")
    chosen = (
        file for files in manuals for file in random.sample(files, min(len(files), count // len(manuals)))
    )
    # Doxygen calls its pictures of formulas form_N.
    return list(
        filter(_is_picture, (file.read_bytes() for file in chosen if not file.name.startswith("form_")))
    )


def _is_picture(file: bytes) -> bool:
    try:
        decode(file)
    except EngineError:
        return False
    return True
