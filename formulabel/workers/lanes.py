"""Keeps large pictures from delaying everything else, by giving them workers of their own."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import imagesize

# A screenshot of a phone or a laptop is under both; a camera's photo is over.
_LARGE_BYTES = 1_500_000
_LARGE_PIXELS = 6_000_000


@dataclass(frozen=True)
class Lane:
    """`capacity` bounds the jobs that wait or run. `share` scales the number of workers."""

    name: str
    capacity: int
    share: float
    niceness: int


QUICK = Lane("quick", capacity=200, share=1, niceness=0)
SLOW = Lane("slow", capacity=12, share=0.5, niceness=10)
LANES = (QUICK, SLOW)


def lane_for(arguments: Sequence[object]) -> Lane:
    return SLOW if any(isinstance(value, bytes) and _is_large(value) for value in arguments) else QUICK


def _is_large(file: bytes) -> bool:
    if len(file) > _LARGE_BYTES:
        return True
    # Only the header is read, in pure Python: no native decoder runs outside the workers.
    width, height = imagesize.get(io.BytesIO(file))
    return width * height > _LARGE_PIXELS
