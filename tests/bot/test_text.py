from hypothesis import given
from hypothesis import strategies as st

from bot.text import Bold, link, paragraphs, plain, shorten, visible, written
from tests.adapters.texts import quick, texts


@quick
@given(texts, st.integers(1, 100))
def test_shortening_keeps_the_beginning_and_marks_the_cut(text, limit):
    whole = written(text, visible)
    short = written(shorten(text, lambda shorter: len(written(shorter, visible)) <= limit), visible)
    assert len(short) <= limit
    assert short == whole or (short.endswith("…") and whole.startswith(short[:-1]))


def test_only_web_addresses_become_links():
    line = (
        link("a", "https://a.example"),
        " ",
        link("b", "javascript:alert(1)"),
        " ",
        link("c", "notes/c.html"),
    )
    assert plain(paragraphs([((Bold("Title"),),), (), (line,)])) == "Title\n\na: https://a.example b c"
