import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special

from engine.notation.latex import read_latex
from engine.notation.write_latex import write_latex
from engine.vision.reader.alphabet import FONTS, SHAPES, Gap, Link
from engine.vision.reader.assembly import assemble
from engine.vision.reader.linking import link_glyphs
from engine.vision.reader.sighting import Sighting


def random_sighting(count, seed):
    random = np.random.default_rng(seed)
    shapes = random.normal(size=(count, len(SHAPES))) + random.normal(size=len(SHAPES))
    shapes[:, 0] = -np.inf
    links = random.normal(size=(count, count, len(Link))) + random.normal(size=len(Link))
    return Sighting(
        shapes=special.log_softmax(shapes, axis=1),
        fonts=random.normal(size=(count, len(FONTS))),
        gaps=random.normal(size=(count, len(Gap))),
        links=special.log_softmax(links, axis=(1, 2)),
        weights=np.ones(count),
        doubt=0,
        unexplained=0,
        oversize=0,
    )


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.integers(1, 60), st.integers(0, 2**32))
def test_whatever_the_networks_say_makes_one_tree_whose_latex_parses(count, seed):
    glyphs, _ = link_glyphs(random_sighting(count, seed))
    places = [(glyph.parent, glyph.link) for number, glyph in enumerate(glyphs) if glyph.parent != number]
    assert len(set(places)) == len(glyphs) - 1
    if row := assemble(glyphs):
        assert read_latex(write_latex(row))
