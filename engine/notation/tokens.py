"""The text of one token, such as `<mi>mv</mi>` or `\\text{2 m/s}`, as layout nodes."""

import re
import unicodedata
from functools import lru_cache

from engine.notation.characters import SUBSCRIPTS, SUPERSCRIPTS, WORDY_SCRIPTS, plain, role_of
from engine.notation.layout import Accent, Font, Fraction, Node, Ornament, Role, Scripts, Space, Symbol
from engine.notation.limits import MAX_NODES, too_many_nodes
from engine.notation.words import CONNECTIVES, is_word, split_run

WORD_SPACE = 0.25
SLASHED = "\u0338"  # Strikes through what stands before it.

_MARKS: dict[Ornament, str] = {
    "hat": "^ˆ\u0302∧⌢⏜", "bar": "¯‾_―—–−-ˉ\u0304\u0305\u0332", "vec": "→⟶⇀\u20d7\u20d1", "dot": "˙.·⋅\u0307",
    "ddot": "¨\u0308", "dddot": "\u20db", "tilde": "~˜∼\u0303", "check": "ˇ\u030c", "breve": "˘\u0306",
    "acute": "´ˊ\u0301", "grave": "`ˋ\u0300", "ring": "˚\u030a", "overbrace": "⏞︷⎴", "underbrace": "⏟︸⎵",
}  # fmt: skip
ORNAMENTS = {mark: ornament for ornament, marks in _MARKS.items() for mark in marks}

_PIECE = re.compile(rf"[A-Za-zÀ-ÖØ-öø-ž]+|[{WORDY_SCRIPTS}]+|[0-9]+(?:\.[0-9]+)?| +|.", re.DOTALL)
_TWO_WORDS = re.compile(r"[^\W\d_]{2}[.,:;]?[ '’-]+[^\W\d_]|[^\W\d_] +[^\W\d_]{2}|^[a-z]\.[a-z]\.$")
_PROGRAMMERS_NAME = re.compile(r"[A-Za-z]{2}[A-Za-z0-9]*(?:_[A-Za-z0-9]{2,})+")
_SPACED_NAMES = {
    "argmax": ("arg", "max"), "argmin": ("arg", "min"), "limsup": ("limsup",), "liminf": ("liminf",),
}  # fmt: skip


def read_token(text: str, font: Font = "") -> list[Node]:
    """Letters side by side are a name in an upright font, and otherwise only if they spell a word."""
    if len(text) == 1 and (leaf := _leaf(text, font)):
        return [Symbol(*leaf)]
    if len(text) > MAX_NODES:
        raise too_many_nodes()
    if names := _SPACED_NAMES.get("".join(text.split())):
        return [Symbol(name, "name") for name in names]
    if "_" in text and _PROGRAMMERS_NAME.fullmatch(text):
        return [Symbol(text, "name")]
    spelt = [plain(character) for character in unicodedata.normalize("NFC", text)]
    font = next((own for _, own in spelt if own), font)
    nodes: list[Node] = []
    for piece in _PIECE.findall("".join(character for character, _ in spelt)):
        if piece[0] in "0123456789":
            nodes.append(Symbol(piece, "number", "" if font == "upright" else font))
        elif piece[0] == " ":
            nodes.append(Space(WORD_SPACE * len(piece)))
        elif len(piece) > 1:  # Not all of it need be letters: Indic scripts write vowels as marks.
            nodes += _letters(piece, font)
        elif leaf := _leaf(piece, font):
            nodes.append(Symbol(*leaf))
        else:
            _add_composite(nodes, piece, font)
    return nodes


def read_prose(text: str, font: Font = "upright") -> list[Node]:
    """Text may be prose, but editors also put names, units, numbers and signs in it."""
    words = " ".join("".join(c for c in text if plain(c)[0]).split())
    is_prose = words.strip(".,:;()").lower() in CONNECTIVES and not (
        len(words) == 2 and words != words.lower()
    )

    if not is_prose and (not _TWO_WORDS.search(words) or words.replace(" ", "") in _SPACED_NAMES):
        return read_token(text, font)
    before, after = ([Space(WORD_SPACE)] if edge.isspace() else [] for edge in (text[0], text[-1]))
    return [*before, Symbol(words, "text"), *after]


@lru_cache(maxsize=4096)
def _leaf(character: str, font: Font) -> tuple[str, Role, Font] | None:
    """The fields of a character's symbol, if it is one symbol and no more."""
    text, own = plain(character)
    if len(text) != 1 or text == " " or text in SUPERSCRIPTS or text in SUBSCRIPTS:
        return None
    if unicodedata.combining(text) or unicodedata.category(text) == "No" or _accented(text):
        return None
    role, font = role_of(text), own or font
    # Capital Greek is upright anyway, so that font would only tell notations apart.
    if role in ("operator", "opaque") or (font == "upright" and (role == "number" or "Α" <= text <= "Ω")):
        font = ""
    return text, role, font


def _accented(character: str) -> tuple[str, Ornament] | None:
    """`ŷ` and `ẋ` are a letter and its accent."""
    parts = unicodedata.normalize("NFD", character)
    if len(parts) == 2 and parts[0].isalpha() and parts[1] in "\u0302\u0303\u0304\u0307\u0308":
        return parts[0], ORNAMENTS[parts[1]]
    return None


def _letters(run: str, font: Font) -> list[Node]:
    if font == "upright" and not re.fullmatch("d[xyztuvr]", run):
        return [Symbol(run, "name")]
    if not run.isascii():
        is_name = is_word(unicodedata.normalize("NFD", run).encode("ascii", "ignore").decode()) or run >= "Ѐ"
        return [Symbol(run, "name")] if is_name else [node for c in run for node in read_token(c, font)]
    return [Symbol(p, "letter", font) if len(p) == 1 else Symbol(p, "name") for p in split_run(run)]


def _add_composite(nodes: list[Node], character: str, font: Font) -> None:
    """Characters that are structure in themselves: `²`, `½`, `ŷ` and combining accents."""
    if character in SUPERSCRIPTS or character in SUBSCRIPTS:
        raised = character in SUPERSCRIPTS
        script = tuple(read_token((SUPERSCRIPTS if raised else SUBSCRIPTS)[character]))
        last = nodes[-1] if nodes else None
        if isinstance(last, Scripts) and last.base is None and raised == bool(last.sup):
            nodes.pop()
            script = _extended(last.sup or last.sub, script)
        nodes.append(Scripts(None, sup=script) if raised else Scripts(None, sub=script))
    elif accented := _accented(character):
        nodes.append(Accent(tuple(read_token(accented[0], font)), accented[1]))
    elif character == SLASHED:
        nodes.append(Symbol(character, "operator"))
    elif character in ORNAMENTS and nodes:
        nodes.append(Accent((nodes.pop(),), ORNAMENTS[character]))
    elif parts := re.fullmatch(r"(\d+)⁄(\d+)", unicodedata.normalize("NFKC", character)):
        nodes.append(Fraction((Symbol(parts[1], "number"),), (Symbol(parts[2], "number"),)))
    else:
        nodes.append(Symbol(character, "opaque"))


def _extended(script: tuple[Node, ...], more: tuple[Node, ...]) -> tuple[Node, ...]:
    match script[-1], more[0]:
        case Symbol(digits, "number"), Symbol(digit, "number"):
            return (*script[:-1], Symbol(digits + digit, "number"))
    return script + more
