"""What the reader can see: glyphs, their fonts, and the links that join them into a formula.

The networks' outputs are numbered in the order of these lists, so a change here needs a new training.
"""

from dataclasses import dataclass
from enum import IntEnum
from string import ascii_letters, digits

from engine.notation.layout import Font, Ornament

NOTHING = "nothing"  # a speck, or a second sighting of a glyph
FRACTION = "fraction"
ROOT = "root"
ORNAMENTS: tuple[Ornament, ...] = (
    "hat", "bar", "vec", "dot", "ddot", "tilde", "check", "breve", "underline", "overbrace", "underbrace",
)  # fmt: skip
LETTERS = ascii_letters + "αβγδϵεζηθϑικλμνξπρϱστυϕφχψωΓΔΘΛΞΠΣΥΦΨΩℓℏℵ℘"
RELATION_SIGNS = "=<>≤≥≠≈≡∼≃≅∝≪≫∈∉∋⊂⊆⊃⊇→←↔⇒⇐⇔↦⇌⊥≺≻⪯⪰≲≳≜≐⊢⊨"
BINARY_SIGNS = "+−±∓×·÷∗∘∙⋆⊗⊕⊙∪∩∧∨∖/"
LARGE_SIGNS = "∑∏∫∬∭∮⋃⋂⨁⨂⋀⋁"
OPENING, CLOSING = "([{⟨⌊⌈|‖", ")]}⟩⌋⌉|‖"
OTHER_SIGNS = ".,;:!?′∂∇∞∀∃¬∅†⊤∠△□%#&_-↑↓⋮⋱∴"
CHARACTERS = "".join(
    dict.fromkeys(
        LETTERS + digits + RELATION_SIGNS + BINARY_SIGNS + LARGE_SIGNS + OPENING + CLOSING + OTHER_SIGNS
    )
)
SHAPES: tuple[str, ...] = (NOTHING, FRACTION, ROOT, *ORNAMENTS, *CHARACTERS)
FONTS: tuple[Font, ...] = ("", "upright", "bold", "script", "blackboard", "fraktur", "sans", "mono")


class Link(IntEnum):
    """Where a glyph stands from its parent. Only the first glyph of a row links to what holds the row."""

    NEXT = 0  # the formula's first glyph has this link to itself
    SUB = 1
    SUP = 2
    BELOW = 3  # a denominator or a lower limit
    ABOVE = 4  # a numerator, an upper limit or a root's index
    INSIDE = 5  # of a root or an ornament
    TABLE = 6  # a table that follows the parent
    LINE = 7  # from the first glyph of the line above
    STACK = 8  # the lower half of a binomial coefficient, from the upper
    OUTER_SUB = 9  # a script on what already has scripts: {F_T}_n
    OUTER_SUP = 10
    PRE_SUB = 11
    PRE_SUP = 12


class Gap(IntEnum):
    """The space before a glyph, beyond what maths leaves by itself."""

    NONE = 0
    WORD = 1
    WIDE = 2  # a quad, or the start of a table's cell


@dataclass(frozen=True, slots=True)
class Glyph:
    """`parent` is a position in the formula's list of glyphs."""

    shape: str
    font: Font
    gap: Gap
    parent: int
    link: Link
