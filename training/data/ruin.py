"""Damage past what a reader can be expected to undo, so that it learns when to doubt itself."""

from random import Random

import numpy as np
from scipy import ndimage

from engine.vision.ink import Ink, resize, stretch
from training.data.picture import Picture


def ruin(picture: Picture, random: Random) -> Ink:
    return random.choice((blurred, blurred, shrunk, shaky, shaky, upturned))(picture, random)


def blurred(picture: Picture, random: Random) -> Ink:
    """Out of focus, or smeared by a moving camera."""
    spread = [random.uniform(0.04, 0.13) * picture.em for _ in "yx"]
    return stretch(ndimage.gaussian_filter(np.pad(picture.ink, round(picture.em / 4)), spread))


def shrunk(picture: Picture, random: Random) -> Ink:
    """A thumbnail, perhaps blown up again."""
    return stretch(resize(resize(picture.ink, random.uniform(5, 10) / picture.em), random.choice((1, 3))))


def shaky(picture: Picture, random: Random) -> Ink:
    """Strokes and baselines that wander, as a hand's do."""
    ink = np.pad(picture.ink, round(picture.em / 3))
    noise = np.random.default_rng(random.getrandbits(32)).normal(size=(2, *ink.shape))
    drift = ndimage.gaussian_filter(noise, (0, picture.em / 4, picture.em / 4))
    drift *= random.uniform(0.04, 0.11) * picture.em / drift.std()
    return stretch(ndimage.map_coordinates(ink, np.indices(ink.shape) + drift, order=1))


def upturned(picture: Picture, random: Random) -> Ink:
    """Strokes like those of print that are no formula."""
    return np.ascontiguousarray(random.choice((picture.ink[::-1], picture.ink[:, ::-1], picture.ink.T)))
