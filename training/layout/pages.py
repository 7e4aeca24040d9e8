"""Makes the labelled pages, and keeps them on disk so that a stopped run goes on where it was."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from tqdm import tqdm

from engine.errors import EngineError
from engine.vision.decode import decode
from training.data.corpus import real_formulas
from training.layout.debian import files_by_manual, unpack_manuals
from training.layout.material import Page, Stock, stock_formulas
from training.layout.printed_pages import printed_pages
from training.layout.web_pages import web_pages

COUNTS = {"printed": 450, "web": 220}
QUICK_COUNTS = {"printed": 3}


def gather_pages(runs: Path, seed: int, *, quick: bool, share: float = 1) -> list[Page]:
    pages: list[Page] = []
    for kind, full_count in (QUICK_COUNTS if quick else COUNTS).items():
        count = round(share * full_count)
        folder = runs / "pages" / f"{kind}-{seed}"
        folder.mkdir(parents=True, exist_ok=True)
        done = len(list(folder.glob("*.json")))
        if done < count:
            random = Random(f"{kind} {seed} {done}")
            stock = stock_formulas(real_formulas(None if quick else runs / "corpus"), 60 + 6 * count, random)
            made = islice(_make(kind, stock, runs, random), count - done)
            for number, page in enumerate(
                tqdm(made, f"{kind} pages", count, initial=done, mininterval=2), done
            ):
                (folder / f"{number}.png").write_bytes(page.file)
                (folder / f"{number}.json").write_text(json.dumps([page.displayed, page.inline]))
        for number in range(count):
            displayed, inline = json.loads((folder / f"{number}.json").read_bytes())
            pages.append(Page((folder / f"{number}.png").read_bytes(), displayed, inline))
    return pages


def _make(kind: str, stock: Stock, runs: Path, random: Random) -> Iterator[Page]:
    if kind == "printed":
        return printed_pages(stock, random)
    return web_pages(unpack_manuals(runs / "manuals"), stock, random)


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
