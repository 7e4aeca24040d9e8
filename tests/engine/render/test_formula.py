import io
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageColor
from scipy import ndimage

from engine.errors import TooLargeError
from engine.notation import layout
from engine.notation.layout import Accent, Fenced, Fraction, Root, Scripts, Space, Symbol, Table, walk
from engine.render.formula import Mark, draw_formula
from engine.render.palette import PALETTES

LIGHT = PALETTES["light"]


def row(text):
    return tuple(Symbol(sign, "letter" if sign.isalpha() else "operator") for sign in text)


def mark(nodes, number):
    return Mark(frozenset(nodes), number, slip=number is None)


def pixels(formula, *marks, theme="light"):
    return np.asarray(Image.open(io.BytesIO(draw_formula(formula, marks, theme))).convert("RGBA"))


def coloured(picture, colour):
    return (abs(picture[..., :3].astype(int) - ImageColor.getrgb(colour)) < 12).all(axis=2)


def outlines(picture, number):
    """The boxes of the shapes in a mark's colour, leaving out the insides of its digits."""
    shapes, _ = ndimage.label(coloured(picture, LIGHT.mark(number)), np.ones((3, 3)))
    return [box for box in ndimage.find_objects(shapes) if box[0].stop - box[0].start > 30]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_picture_is_opaque_and_in_its_theme(theme):
    picture = pixels(row("a=b"), theme=theme)
    assert (picture[..., 3] == 255).all()
    assert coloured(picture, PALETTES[theme].paper)[0].all()
    assert coloured(picture, PALETTES[theme].ink).any()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_marks_have_the_contrast_that_small_text_needs(theme):
    def luminance(colour):
        return (np.array(ImageColor.getrgb(colour)) / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722) + 0.05

    palette = PALETTES[theme]
    for colour in (*palette.marks, palette.slip, palette.faint):
        darker, lighter = sorted(map(luminance, (colour, palette.paper)))
        assert lighter / darker >= 4.5, colour


def test_a_nested_outline_lies_inside_and_nothing_touches_a_glyph():
    radicand = row("b−ac")
    formula = (*row("x="), Fraction((Root(radicand),), row("a")))
    picture = pixels(formula, mark(formula, 1), mark(radicand, 2))
    (outer,), (inner,) = outlines(picture, 1), outlines(picture, 2)
    assert all(
        big.start < small.start and small.stop < big.stop for big, small in zip(outer, inner, strict=True)
    )
    near_marks = ndimage.binary_dilation(
        coloured(picture, LIGHT.mark(1)) | coloured(picture, LIGHT.mark(2)), iterations=3
    )
    assert not (near_marks & coloured(picture, LIGHT.ink)).any()


def test_scattered_nodes_get_an_outline_for_each_run():
    formula = row("a+b+c+d")
    assert len(outlines(pixels(formula, mark(formula[:3] + formula[6:], 1)), 1)) == 2


def test_all_the_parts_of_a_fraction_get_one_outline():
    fraction = Fraction(row("a"), row("b"))
    assert len(outlines(pixels((fraction,), mark(fraction.numerator + fraction.denominator, 1)), 1)) == 1


def test_a_mark_that_crosses_another_is_drawn_in_two_pieces():
    formula = row("a+b+c+d")
    picture = pixels(formula, mark(formula[:5], 1), mark(formula[4:], 2))
    assert (len(outlines(picture, 1)), len(outlines(picture, 2))) == (1, 2)


def test_both_sides_of_an_aligned_line_share_an_outline():
    line = (row("a"), row("=b"))
    table = Table((line, ((), row("=c"))), "aligned")
    assert len(outlines(pixels((table,), mark(line[0] + line[1], 1)), 1)) == 1


def test_a_slip_is_dashed():
    formula = row("b+c")
    _, dashes = ndimage.label(coloured(pixels(formula, mark(formula[1:2], None)), LIGHT.slip))
    assert dashes > 6


def test_a_long_sum_is_broken_into_lines_at_full_size():
    long, short = pixels(row("+".join("x" * 60))), pixels(row("+".join("x" * 6)))
    assert long.shape[1] < 4 * long.shape[0]
    assert coloured(long, LIGHT.ink).sum() > 9 * coloured(short, LIGHT.ink).sum()


@pytest.mark.parametrize("letters", ["速度", "속도", "пя", "من", "שם", "गत", "คว", "😀🚀"])
def test_the_letters_of_other_scripts_are_drawn_and_not_the_same_box(letters):
    first, second = (pixels((Symbol(letter, "text"),)) for letter in letters)
    assert not np.array_equal(first, second)


@pytest.mark.parametrize("role", get_args(layout.Role))
def test_text_is_never_run_as_typst(role):
    picture = pixels((Symbol('"$#panic("x") ] \\', role),))
    assert coloured(picture, LIGHT.faint if role == "opaque" else LIGHT.ink).any()


def test_nesting_past_what_typst_draws_is_refused():
    formula = row("x")
    for _ in range(90):
        formula = (Accent(formula, "box"),)
    with pytest.raises(TooLargeError):
        draw_formula(formula, (), "light")


def nodes(children):
    rows = st.lists(children, max_size=4).map(tuple)
    brackets = st.sampled_from(["", "(", "]", "{", "|", "‖", "⟩"])
    return st.one_of(
        st.builds(Fraction, rows, rows, st.booleans()),
        st.builds(Root, rows, rows),
        st.builds(Scripts, st.none() | children, rows, rows, st.booleans()),
        st.builds(Accent, rows, st.sampled_from(get_args(layout.Ornament))),
        st.builds(Fenced, brackets, rows, brackets),
        st.builds(
            Table,
            st.lists(st.lists(rows, max_size=3).map(tuple), max_size=3).map(tuple),
            st.sampled_from(["matrix", "cases", "aligned"]),
        ),
    )


leaves = st.builds(Space, st.floats(-9, 99)) | st.builds(
    Symbol,
    st.sampled_from("x+=,;&") | st.text(st.characters(exclude_categories=()), max_size=30),
    st.sampled_from(get_args(layout.Role)),
    st.sampled_from(get_args(layout.Font)),
)


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.lists(st.recursive(leaves, nodes, max_leaves=12), max_size=6).map(tuple), st.data())
def test_any_tree_with_any_marks_fits_the_limits_of_chat_apps(formula, data):
    chosen = st.frozensets(st.sampled_from([*walk(formula), Space(0)]))
    marks = data.draw(st.lists(st.builds(mark, chosen, st.none() | st.integers(1, 15)), max_size=4))
    sides = Image.open(io.BytesIO(draw_formula(formula, marks, "dark"))).size
    assert max(sides) <= min(2100, 8 * min(sides))
