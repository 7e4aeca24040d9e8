"""Tells whether files have changed since they were read."""

import os
import time
from operator import attrgetter
from pathlib import Path

# Pictures outnumber pages, and one that is added or removed changes its folder's stamp at once.
PICTURE_CHECK_SECONDS = 5

Stamp = tuple[int, int] | None
# Unlike the time of modification, no copy or archive tool can set the time of change back.
_STAMP_OF = attrgetter("st_ctime_ns", "st_size")


def stamp(path: str) -> Stamp:
    try:
        found: Stamp = _STAMP_OF(os.stat(path))  # noqa: PTH116  (pathlib would double the cost)
    except OSError:
        return None
    return found


def unchanged(stamps: dict[str, Stamp]) -> bool:
    return list(map(stamp, stamps)) == list(stamps.values())


def read_stamped(path: Path, most_bytes: int, stamps: dict[str, Stamp]) -> bytes:
    """Stamped before it is read, so that a change in between is noticed. An unreadable file is empty."""
    stamps[str(path)] = stamp(str(path))
    try:
        return path.read_bytes() if path.is_file() and path.stat().st_size <= most_bytes else b""
    except OSError:
        return b""


class Watch:
    def __init__(self, files: dict[str, Stamp], pictures: dict[str, Stamp]) -> None:
        self._files = files
        self._pictures = pictures
        self._pictures_checked = time.monotonic()

    def sees_no_change(self) -> bool:
        if time.monotonic() - self._pictures_checked > PICTURE_CHECK_SECONDS:
            if not unchanged(self._pictures):
                return False
            self._pictures_checked = time.monotonic()
        return unchanged(self._files)
