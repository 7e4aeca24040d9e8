"""Reads and writes the files that a user names."""

from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from bot.files import MAX_TEXT_BYTES, decode_text
from engine.errors import TooLargeError
from engine.values import PictureReport


def read_text(file: BinaryIO) -> str:
    data = file.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise TooLargeError(f"The text is larger than {MAX_TEXT_BYTES >> 20} MB.")
    return decode_text(data) if data else ""


def read_picture(path: Path) -> bytes:
    """No more than the engine needs to see that the file is too large."""
    from engine.vision.decode import MAX_BYTES  # imported here, as it brings the picture libraries

    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def report_pictures(report: PictureReport) -> list[bytes | None]:
    """The boxed page, if it is one, then each formula as it was read."""
    return [report.png, *(formula.annotation.png for formula in report.formulas if formula.annotation)]


def save_pictures(pictures: Iterable[bytes | None], path: Path | None) -> None:
    """The first goes to `out.png`, the next to `out-2.png`, and so on."""
    if path:
        for number, png in enumerate(filter(None, pictures), 1):
            (path if number == 1 else path.with_stem(f"{path.stem}-{number}")).write_bytes(png)
