"""The characters and fonts in which a symbol is printed."""

from string import ascii_letters, ascii_uppercase, digits

from engine.notation.layout import Accent, Fenced, Font, Node, Row, Scripts, Symbol, Table, rows_of, walk
from engine.vision.reader.alphabet import CHARACTERS, CLOSING, LETTERS, OPENING, ORNAMENTS
from training.data.picture import MOST_GLYPHS

# Signs that print alike, or as several glyphs, are one thing to the eye.
_LOOKS = str.maketrans({
    "…": "...", "⋯": "···", "⋅": "·", "*": "∗", "∣": "|", "∥": "‖", "~": "∼", "⩽": "≤", "⩾": "≥", "≔": ":=",
    "″": "′′", "‴": "′′′", "'": "′", "\\": "∖", "•": "∙", "⟶": "→", "⟵": "←", "⟹": "⇒", "⟺": "⇔", "⟼": "↦",
    "ħ": "ℏ", "∶": ":", "°": "∘", "⟂": "⊥", "\N{NO-BREAK SPACE}": " ",
})  # fmt: skip
_FONT_COVERS: dict[Font, str] = {
    "": "",
    "upright": ascii_letters,
    "bold": LETTERS[:-4] + digits,
    "script": ascii_uppercase,
    "blackboard": ascii_uppercase,
    "fraktur": ascii_letters,
    "sans": ascii_letters,
    "mono": ascii_letters,
}
_IN_PROSE = frozenset(ascii_letters + digits + " .,;:!?()[]/-_%+=")


def spell(symbol: Symbol) -> str:
    return symbol.text.translate(_LOOKS)


def font_of(symbol: Symbol, character: str) -> Font:
    font = symbol.font or ("upright" if symbol.role in ("name", "text") else "")
    return font if character in _FONT_COVERS[font] else ""


def printable(row: Row) -> bool:
    """Whether both typesetters can print a row with nothing but the reader's alphabet."""
    return 0 < glyph_count(row) <= MOST_GLYPHS // 2 and all(map(_printable, walk(row)))


def _printable(node: Node) -> bool:
    match node:
        case Symbol(role="opaque"):
            return False
        case Symbol(role="text"):
            return set(spell(node)) <= _IN_PROSE
        case Symbol():
            return bool(node.text) and all(character in CHARACTERS for character in spell(node))
        case Accent():
            # amsmath's way of stacking two accents breaks on the colour between them.
            return node.ornament in ORNAMENTS and bool(node.body) and Accent not in map(type, walk(node.body))
        case Fenced():
            return node.open in OPENING + CLOSING and node.close in OPENING + CLOSING
        case Scripts():
            return bool(node.sub or node.sup) and not (node.limits and node.base is None)
        case Table():
            return any(rows_of(node))
    return True


def glyph_count(row: Row) -> int:
    """About how many glyphs a row prints."""
    return sum(
        len(node.text) if isinstance(node, Symbol) else 2 if isinstance(node, Fenced) else 0
        for node in walk(row)
    )
