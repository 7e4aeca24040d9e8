"""Tells whether files have changed since they were read."""

import os
import time
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path

# Checking takes 3 µs a file, which in a large folder is more than the search itself.
MOST_PAGES_CHECKED_EACH_TIME = 200
PAGE_CHECK_SECONDS = 10
PICTURE_CHECK_SECONDS = 60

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
    """A file that is added or removed changes its folder's stamp, so it is noticed at once.

    So is an edit to a page, unless there are many. Other edits are noticed a little later.
    """

    def __init__(self, folders: dict[str, Stamp], pages: dict[str, Stamp], files: dict[str, Stamp]) -> None:
        self._tiers = [
            _Tier(folders, rest_seconds=0),
            _Tier(pages, 0 if len(pages) <= MOST_PAGES_CHECKED_EACH_TIME else PAGE_CHECK_SECONDS),
            _Tier({file: files[file] for file in files.keys() - pages.keys()}, PICTURE_CHECK_SECONDS),
        ]

    def sees_no_change(self) -> bool:
        return all(tier.sees_no_change() for tier in self._tiers)


@dataclass
class _Tier:
    stamps: dict[str, Stamp]
    rest_seconds: float
    checked: float = field(default_factory=time.monotonic)

    def sees_no_change(self) -> bool:
        now = time.monotonic()
        if now - self.checked < self.rest_seconds:
            return True
        self.checked = now
        return unchanged(self.stamps)
