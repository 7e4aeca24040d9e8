"""How much is read, and how a refusal is worded."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.errors import TooLargeError, UnreadableFormulaError
from engine.notation.layout import Row, Symbol, rows_of

MAX_MARKUP_CHARACTERS = 200_000  # MathML spends up to a few hundred characters on a symbol.
MAX_CHARACTERS = 10_000
MAX_NODES = 4_000
MAX_COMMANDS = 800
MAX_DEPTH = 40
MAX_FORMULAS = 20

_CONTEXT = 24


def check_length(source: str, limit: int = MAX_CHARACTERS) -> None:
    if len(source) > limit:
        raise TooLargeError(f"The text has {len(source):,} characters, and the limit is {limit:,}.")


def too_deep() -> TooLargeError:
    return TooLargeError(f"The formula is nested more than {MAX_DEPTH} levels deep, which is the limit.")


def too_many_nodes() -> TooLargeError:
    return TooLargeError(f"The formula has more than {MAX_NODES:,} symbols, which is the limit.")


def checked(row: Row) -> Row:
    """The row, once it is known to be small and shallow enough for any recursive walk."""
    level, count = list(row), 0
    for _ in range(MAX_DEPTH + 1):
        count += len(level)
        if count > MAX_NODES:
            raise too_many_nodes()
        level = [n for node in level if type(node) is not Symbol for inner in rows_of(node) for n in inner]
        if not level:
            return row
    raise too_deep()


@contextmanager
def bounded_recursion() -> Iterator[None]:
    """Nesting that leaves no trace in the tree, such as rows in rows, is bounded only by the stack."""
    try:
        yield
    except RecursionError:
        raise too_deep() from None


def unreadable(source: str, position: int, problem: str) -> UnreadableFormulaError:
    """The mark stands in the line itself: a caret below it would drift in a chat's proportional font."""
    start, end = max(0, position - _CONTEXT), position + _CONTEXT
    excerpt = f"{'…' * (start > 0)}{source[start:position]}▶{source[position:end]}{'…' * (end < len(source))}"
    return UnreadableFormulaError(f"{problem}, at the mark in: {' '.join(excerpt.split())}")
