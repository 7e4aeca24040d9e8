from itertools import islice
from random import Random

import numpy as np
import pytest

from engine.notation.latex import read_latex
from training.data import tex, typst
from training.data.corpus import maths_in
from training.data.damage import damage
from training.data.formulas import formulas
from training.reader.likeness import shown

TYPESETTERS = [
    typst,
    pytest.param(tex, marks=pytest.mark.skipif(not tex.available(), reason="needs TeX and Ghostscript")),
]


@pytest.mark.parametrize("typesetter", TYPESETTERS)
@pytest.mark.parametrize("em", [16, 36])
def test_a_typesetter_tells_where_each_glyph_is(typesetter, em):
    [fraction] = row = read_latex(r"\frac{a}{b}")
    [formula] = typesetter.typeset([row], em, Random(0))
    box = dict(zip((node for node, _ in formula.owners), formula.picture.boxes, strict=True))
    above, bar, below = box[fraction.numerator[0]], box[fraction], box[fraction.denominator[0]]
    assert above[3] <= bar[1] < bar[3] <= below[1]
    # The font is any that the machine has. Their rules are up to 0.07 em, with a soft edge on each side.
    assert bar[3] - bar[1] <= 0.07 * em + 2


@pytest.mark.parametrize("typesetter", TYPESETTERS)
def test_random_formulas_print_and_their_boxes_stay_on_the_ink_through_damage(typesetter):
    random = Random(1)
    printed = typesetter.typeset(list(islice(formulas((), random), 40)), 36, random)
    assert len(printed) >= 38
    for formula in printed:
        picture = damage(formula.picture, random)
        covered = np.zeros(picture.ink.shape, bool)
        for left, top, right, bottom in (picture.boxes + np.array((-1, -1, 2, 2))).astype(int).clip(0):
            covered[top:bottom, left:right] = True
        assert covered[picture.ink > 128].mean() > 0.97


def test_a_seed_settles_the_formulas_and_real_ones_get_slips():
    real = [read_latex("a^2 + b^2 = c^2")]
    first, again = ([shown(row) for row in islice(formulas(real, Random(0)), 200)] for _ in range(2))
    assert first == again
    assert {"a^2⟧+b^2⟧=c^2⟧", "a^2⟧−b^2⟧=c^2⟧"} <= set(first)


def test_maths_is_found_in_a_docstring():
    docstring = (
        "Of :math:`\\\\alpha`:\n\n    .. math::\n        a =\n        b\n\n        c = d\n\n    Prose."
    )
    assert list(maths_in(docstring)) == [r"\alpha", "a = b", "c = d"]
