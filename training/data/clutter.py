"""Ink that a snip catches beside a formula, and that is no part of it."""

from random import Random

import numpy as np

from training.data.picture import Picture


def framed(picture: Picture, random: Random) -> Picture:
    """Textbooks draw a box around a result."""
    pen, gap = (
        max(1, round(picture.em * random.uniform(0.03, 0.08))),
        round(picture.em * random.uniform(0.2, 0.6)),
    )
    ink = np.pad(np.pad(picture.ink, gap), pen, constant_values=random.randint(120, 255))
    return Picture(ink, picture.em, picture.boxes + pen + gap)


def crowded(picture: Picture, random: Random) -> Picture:
    """With the tops of the next line's letters, or the tails of the last line's."""
    depth, gap = (round(picture.em * random.uniform(*ems)) for ems in ((0.1, 0.3), (0.3, 0.8)))
    other = np.roll(picture.ink, random.randrange(picture.ink.shape[1]), axis=1)
    paper = np.zeros((gap, other.shape[1]), np.uint8)
    if random.random() < 0.5:
        return Picture(np.vstack([picture.ink, paper, other[:depth]]), picture.em, picture.boxes)
    above = np.vstack([other[-depth:], paper])
    return Picture(
        np.vstack([above, picture.ink]),
        picture.em,
        picture.boxes + np.float32(len(above)) * np.array((0, 1, 0, 1), np.float32),
    )
