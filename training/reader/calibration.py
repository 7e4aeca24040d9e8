"""Fits the reader's confidence on new pictures: ordinary ones, and those that it ought to be unsure of."""

import json
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special
from tqdm import tqdm

from engine.notation.layout import Row
from engine.vision.reader.assembly import assemble
from engine.vision.reader.confidence import WEIGHTS_FILE
from engine.vision.reader.looking import look_at
from training.data.damage import damage
from training.data.formulas import formulas
from training.data.ruin import ruin
from training.data.typeset import typeset
from training.reader.likeness import shown
from training.reader.targets import UnlinkableError, linked_glyphs

_RUINED = 0.25
_SHRINKAGE = 0.05


def calibrate(models: Path, real: Sequence[Row], count: int, seed: int) -> None:
    random = Random(f"{seed} calibration")
    evidence, right = [], []
    pictures = typeset(islice(formulas(real, random), count), random, run=50)
    for formula in tqdm(pictures, "calibrating", count, unit="picture"):
        try:
            truth = assemble(list(linked_glyphs(formula.row).values()))
        except UnlinkableError:
            truth = formula.row
        picture = damage(formula.picture, random)
        ink = ruin(picture, random) if random.random() < _RUINED else picture.ink
        if look := look_at(ink, models):
            evidence.append(look.evidence)
            right.append(shown(look.row) == shown(truth))
    (models / WEIGHTS_FILE).write_text(json.dumps(_fit(evidence, right), indent=2) + "\n")


def _fit(evidence: list[dict[str, float]], right: list[bool]) -> dict[str, float]:
    """Logistic regression. Networks that saw no glyph at all leave nothing to fit."""
    if not evidence:
        return {}
    table, signs = np.array([list(one.values()) for one in evidence]), np.where(right, 1, -1)

    def loss(weights: NDArray[np.float64]) -> float:
        return float(_SHRINKAGE * weights @ weights - special.log_expit(signs * (table @ weights)).sum())

    best = optimize.minimize(loss, np.zeros(table.shape[1]))
    return dict(zip(evidence[0], best.x.round(3).tolist(), strict=True))
