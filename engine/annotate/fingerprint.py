"""Tells whether two formulas are the same."""

from engine.notation.layout import Row
from engine.notation.meaning.statements import read_meaning
from engine.notation.write_text import write_text


def fingerprint(row: Row) -> str:
    """Equal for formulas that differ only in order, sides, spacing, fonts and punctuation."""
    keys = sorted(claim.key for statement in read_meaning(row).statements for claim in statement.claims)
    joined = ";".join(keys)
    # The operator tree keeps nothing of what it does not understand.
    return write_text(row) if not joined or "opaque" in joined else joined
