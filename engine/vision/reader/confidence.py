"""The chance that a reading is right: a logistic model, fitted on pictures that the networks never saw."""

import json
import math
from functools import cache
from pathlib import Path

import numpy as np
from scipy import special

from engine.vision.reader.geometry import Floats
from engine.vision.reader.sighting import Sighting

WEIGHTS_FILE = "confidence.json"
_THIN_GLYPH = 20  # pixels of ink
_SHARP_EM = 16  # pixels from which larger type is no easier to read


def evidence(sighting: Sighting, chances: Floats, em: float, *, pooled: bool) -> dict[str, float]:
    """`chances` are logs, one for each glyph, and `em` is the type's size in the file's pixels."""
    surprise = float(-chances.sum())
    return {
        "constant": 1,
        "surprise": math.log(surprise + 1e-3),
        "great surprise": math.log1p(surprise),
        "lightest spot": min(float(sighting.weights.min()), 1),
        "heaviest spot": max(float(sighting.weights.max()), 1) - 1,
        "spot thrown out": sighting.doubt,
        "unexplained ink": min(sighting.unexplained / _THIN_GLYPH, 2),
        "glyphs": math.log(len(chances)),
        "small type": max(math.log(_SHARP_EM / em), 0),
        "wrong scale": abs(sighting.oversize),
        "several views": pooled,
    }


def confidence(found: dict[str, float], models: Path) -> float:
    weights = _weights(models / WEIGHTS_FILE)
    return float(special.expit(np.dot([weights[name] for name in found], list(found.values()))))


@cache
def _weights(file: Path) -> dict[str, float]:
    weights: dict[str, float] = json.loads(file.read_bytes())
    return weights
