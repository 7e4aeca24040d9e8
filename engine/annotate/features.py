"""What LSI counts in a term, and the two bit sets that rule a pattern out at a glance."""

import zlib
from collections import Counter
from collections.abc import Iterable

from engine.notation.meaning.term import Spelling, Term

# Operators that a match may leave unwritten, or write as another.
_OPTIONAL = {"letter", "number", "π", "°", "*", "_", "abs", "index", "=", "∼", "log"}
_ALIKE = {
    "loop integral": "integral", "≤": "<", "adjoint": "transpose", "commutator": "list", "bar": "conjugate",
    "→": "⇒",
}  # fmt: skip


def _name(term: Term) -> str:
    if term.value is not None:
        return "−" if term.value == -1 else f"{abs(term.value):.3g}" if term.op != "π" else "π"
    if term.op == "^" and (exponent := term.args[1].value) is not None:
        return f"^{exponent:.2g}"
    return _ALIKE.get(term.op, term.op)


def features(term: Term) -> Counter[str]:
    """Operators, small constants and letters, each alone and with its parent."""
    counts: Counter[str] = Counter()
    pending = [("", term)]
    while pending:
        parent, node = pending.pop()
        if node.op == "letter" and node.spelling:
            counts[f"'{node.spelling.stem}"] += 1
            if parent not in ("*", "+"):
                counts[f"{parent} '{node.spelling.stem}"] += 1
            if len(node.key) > len(node.spelling.stem) + 1:
                counts[node.key] += 1
        elif node.op != "_":
            name = _name(node)
            counts[name] += 1
            counts[f"{parent} {name}"] += 1
            if node.value is None:
                pending += [
                    (name, argument)
                    for argument in (node.args[:1] if name[1:] and name[0] == "^" else node.args)
                ]
    return counts


def _bit(name: str) -> int:
    return 1 << zlib.crc32(name.encode()) % 64


def operator_bits(term: Term) -> int:
    """A pattern can only match a target that has all of its bits."""
    bits = 0
    seen: Counter[str] = Counter()
    for node in term.walk():
        if node.op not in _OPTIONAL and node.value is None and node.as_power[0] is node:
            name = _ALIKE.get(node.op, node.op)
            seen[name] += 1
            if seen[name] <= (1 if name == "+" else 2):
                bits |= _bit(name * seen[name])
        elif node.op == "log" and node.value is None:
            bits |= _bit("log")
    return bits


def letter_bits(spellings: Iterable[Spelling]) -> int:
    bits = 0
    for spelling in spellings:
        stem = spelling.stem.casefold()
        # Latin letters have a bit each, and Greek ones and words share the rest.
        bits |= 1 << (
            ord(stem) - 97 if len(stem) == 1 and "a" <= stem <= "z" else 26 + zlib.crc32(stem.encode()) % 38
        )
    return bits
