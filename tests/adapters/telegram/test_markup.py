import pytest
from hypothesis import given
from hypothesis import strategies as st
from telegram import MessageEntity

from adapters.telegram.markup import as_typed, to_html
from bot.text import visible, written
from tests.adapters.texts import LINK, quick, texts
from tests.loopback.telegram.formatting import eat_markup, render


@quick
@given(texts)
def test_text_is_shown_exactly_as_written(text):
    assert render(to_html(text, 4096))[0].text == written(text, visible)


@quick
@given(texts, st.integers(10, 200), st.booleans())
def test_any_text_fits_and_holds_no_mention_or_link_of_its_own(text, limit, spoiler):
    shown, length = render(to_html(text, limit, spoiler=spoiler))
    assert length <= limit
    assert not shown.mentions
    assert set(shown.links) <= {LINK}
    assert shown.hidden or not spoiler


def restored(typed):
    text, entities = eat_markup(typed)
    return as_typed(text, [MessageEntity(**entity) for entity in entities])


@pytest.mark.parametrize("typed", ["x**2+y**2", "/annotate 𝑥**2+𝑦**2 = ||𝑣||**2", "a__1+b__2", "a~~b~~c"])
def test_signs_that_a_client_took_for_formatting_come_back(typed):
    assert restored(typed) == typed


def test_backticks_stay_out():
    assert restored("`x**2+y**2`") == "x**2+y**2"


def test_a_message_that_is_bold_from_its_command_on_keeps_the_command():
    entities = [MessageEntity("bot_command", 0, 9), MessageEntity("bold", 0, 13)]
    assert as_typed("/annotate x=1", entities) == "/annotate x=1"
