"""Structured texts full of what a platform might take for markup."""

from hypothesis import settings
from hypothesis import strategies as st

from bot.text import Bold, Code, CodeBlock, Link

LINK = "https://en.wikipedia.org/wiki/A_(b)"
quick = settings(derandomize=True, deadline=None, max_examples=80)

_PIECES = "* ** _ __ ~~ | || ` ``` \\ < > & [ ] ( ) # - 1. x 𝑥 @everyone <@12> /help https://a.bc a.is <b>"
strings = st.lists(st.sampled_from([*_PIECES.split(), " "]), min_size=1, max_size=8).map("".join)
prose = st.one_of(strings, st.builds(Bold, strings), st.builds(Link, strings, st.just(LINK)))


def _spaced(spans):
    return tuple(each for span in spans for each in (span, " "))


prose_lines = st.lists(prose, max_size=4).map(_spaced)
lines = st.one_of(
    st.lists(st.one_of(prose, st.builds(Code, strings)), max_size=4).map(_spaced),
    st.tuples(st.builds(CodeBlock, strings)),
)
texts = st.lists(lines, min_size=1, max_size=5).map(tuple)
