from hypothesis import given
from hypothesis import strategies as st

from adapters.discord.markup import markdown
from bot.text import visible, written
from tests.adapters.texts import prose_lines, quick, texts
from tests.loopback.discord.markdown import render


@quick
@given(prose_lines)
def test_prose_is_shown_exactly_as_written(line):
    assert render([markdown((line,), 4000)]).text == written((line,), visible)


@quick
@given(texts, st.integers(80, 400), st.booleans())
def test_any_text_fits_and_holds_no_mention_or_link_of_its_own(text, limit, spoiler):
    marked = markdown(text, limit, spoiler=spoiler)
    shown = render([marked])
    assert len(marked) <= limit
    assert not shown.mentions
    assert set(shown.links) <= {"https://en.wikipedia.org/wiki/A_%28b%29"}
    assert shown.hidden or not spoiler
