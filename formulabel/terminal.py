"""The commands that answer once, in the terminal: `annotate`, `image` and `formulas`."""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from adapters.console.markup import for_terminal
from bot.files import PICTURE_SUFFIXES, TEXT_SUFFIXES
from bot.text import Bold, Text
from bot.wording.labels import describe_annotations
from bot.wording.pictures import describe_report
from bot.wording.search import describe_results
from engine.errors import EngineError
from engine.facade import Engine
from engine.values import Theme
from formulabel.errors import UsageError
from formulabel.files import read_picture, read_text, report_pictures, save_pictures
from formulabel.records import Record, annotations_record, report_record, results_record

_DOCUMENT_SUFFIXES = (".pdf", ".doc", ".docx", ".odt", ".pptx")


@dataclass(frozen=True)
class Output:
    as_json: bool
    png: Path | None
    theme: Theme

    @property
    def drawing(self) -> Theme | None:
        """The theme to give the engine, which draws nothing without one."""
        return self.theme if self.png else None

    def show(self, text: Text, record: Record) -> None:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        print(json.dumps(record) if self.as_json else for_terminal(text, colour), flush=True)


def complain(error: Exception, about: str = "formulabel") -> None:
    cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
    print(for_terminal(((f"{about}: {cause}",),), colour=False), file=sys.stderr)


async def annotate(engine: Engine, output: Output, words: list[str], file: Path | None) -> bool:
    """Takes pictures too, as the bot's `/annotate` does. Returns whether all could be read."""
    if words and file:
        raise UsageError("give a formula or --file, not both")
    files = [file] if file else _named_files(words)
    if files and all(map(_is_picture, files)):
        return await inspect(engine, output, files)
    message = "\n\n".join(map(_read_file, files)) if files else _typed(" ".join(words).strip())
    annotations = await engine.annotate(message, output.drawing)
    save_pictures((annotation.png for annotation in annotations), output.png)
    output.show(describe_annotations(annotations), annotations_record(annotations))
    return True


def _named_files(words: list[str]) -> list[Path]:
    """The words, if each names a file. One of a kind that we read need not exist: the error will say so."""
    paths = [Path(word.strip()) for word in words]
    # `os.path`, because pathlib raises on a formula that is longer than a file's name may be.
    are_files = (
        path.suffix.lower() in PICTURE_SUFFIXES | TEXT_SUFFIXES or (path.suffix and os.path.isfile(path))  # noqa: PTH113
        for path in paths
    )
    return paths if all(are_files) else []


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def _read_file(path: Path) -> str:
    if _is_picture(path) or path.suffix.lower() in _DOCUMENT_SUFFIXES:
        raise UsageError(f"{path} is not text: give a screenshot of the formula, by itself")
    with path.open("rb") as file:
        return read_text(file)


def _typed(typed: str) -> str:
    if typed not in ("", "-"):
        return typed
    if sys.stdin.isatty():
        print("Paste a formula, then press Ctrl-D (on Windows, Ctrl-Z and Enter).", file=sys.stderr)
    return read_text(sys.stdin.buffer)


async def inspect(engine: Engine, output: Output, paths: list[Path]) -> bool:
    """A file that cannot be read costs only itself. Returns whether all could."""
    pictures: list[bytes | None] = []
    all_read = True
    for path in paths:
        try:
            report = await engine.inspect(read_picture(path), output.drawing)
        except (EngineError, OSError) as error:
            complain(error, "formulabel" if isinstance(error, OSError) else f"formulabel: {path}")
            all_read = False
            continue
        pictures += report_pictures(report)
        text = describe_report(report)
        if len(paths) > 1:
            text = ((Bold(str(path)),), *text, ())
        output.show(text, {"path": str(path), **report_record(report)})
    save_pictures(pictures, output.png)
    return all_read


async def search(
    engine: Engine, output: Output, term: str, sources: list[str] | None, pages: Path | None
) -> None:
    if pages and not sources:
        sources = ["pages"]
    results = await engine.formulas(term, output.drawing, sources=sources, pages=pages)
    save_pictures((formula.png for formula in results.formulas), output.png)
    output.show(describe_results(term, results), results_record(results))
