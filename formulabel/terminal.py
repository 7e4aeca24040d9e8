"""The commands that answer once, in the terminal: `annotate`, `image` and `formulas`."""

import json
import mimetypes
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from adapters.console.markup import for_terminal
from bot.text import Bold, Text, paragraphs
from bot.wording.labels import describe_annotation
from bot.wording.pictures import describe_report
from bot.wording.search import describe_results
from engine.errors import EngineError
from engine.facade import Engine
from engine.values import Theme
from formulabel.errors import UsageError
from formulabel.files import read_picture, read_text, report_pictures, save_pictures
from formulabel.records import Record, annotations_record, report_record, results_record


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


async def annotate(engine: Engine, output: Output, words: list[str], file: Path | None) -> None:
    annotations = await engine.annotate(_message(" ".join(words).strip(), file), output.drawing)
    save_pictures((annotation.png for annotation in annotations), output.png)
    output.show(paragraphs(map(describe_annotation, annotations)), annotations_record(annotations))


def _message(typed: str, file: Path | None) -> str:
    if typed and file:
        raise UsageError("give a formula or --file, not both")
    # `os.path`, because pathlib raises on a formula that is longer than a file's name may be.
    if Path(typed).suffix and os.path.isfile(typed):  # noqa: PTH113
        file = Path(typed)
    if file:
        if (mimetypes.guess_type(file)[0] or "").startswith("image/"):
            raise UsageError(f"{file} is a picture: read it with `formulabel image`")
        with file.open("rb") as opened:
            return read_text(opened)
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
