"""The small CNN that says what a picture is, without reading it."""

import numpy as np

from engine.vision.conditions import Verdict
from engine.vision.ink import Ink, resize
from engine.vision.network import run_network

GLYPH_SIZE = 9
LARGEST = (96, 512)  # holds any meaningful formula at that size of type; larger pictures are shrunk to fit

Chances = dict[Verdict, float]


def classifier_input(ink: Ink, glyph_size: float) -> Ink:
    return resize(ink, min(GLYPH_SIZE / glyph_size, *np.divide(LARGEST, ink.shape)))


def classify(ink: Ink, glyph_size: float) -> Chances:
    chances = run_network("classifier", classifier_input(ink, glyph_size))
    return dict(zip(Verdict, chances.tolist(), strict=True))


def chance_of_maths(chances: Chances) -> float:
    """How likely the picture is to be one piece of maths and nothing else."""
    return 1 - chances[Verdict.TEXT] - chances[Verdict.NOT_MATHS]
