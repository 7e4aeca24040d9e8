"""Structured text in Telegram's HTML, and back from a client's formatting to what the user typed."""

import html
import re
from collections.abc import Sequence

from telegram import MessageEntity

from bot.text import Bold, Code, CodeBlock, Link, Span, Text, shorten, visible, written

# Telegram finds mentions, tags, commands and addresses in plain text by itself. A word joiner stops it.
_FOUND_BY_TELEGRAM = re.compile(r"[@#$](?=\w)|(?<!\w)/(?=[A-Za-z])|(?<=\w)\.(?=[^\W\d_]{2}|\d+\.\d)|:(?=//)")
# Telegram drops the formatting after this many entities.
_MOST_ENTITIES = 100
_MARKERS: dict[str, str] = {
    MessageEntity.BOLD: "**",
    MessageEntity.ITALIC: "__",
    MessageEntity.STRIKETHROUGH: "~~",
    MessageEntity.SPOILER: "||",
}


def fits(text: Text, limit: int) -> bool:
    """Limits count what is shown, in UTF-16 units."""
    entities = sum(not isinstance(span, str) for line in text for span in line)
    return entities < _MOST_ENTITIES and _units(written(text, lambda span: _defuse(visible(span)))) <= limit


def to_html(text: Text, limit: int, *, spoiler: bool = False) -> str:
    text = shorten(text, lambda shorter: fits(shorter, limit))
    return (
        f"<tg-spoiler>{written(text, _write_hidden)}</tg-spoiler>" if spoiler else written(text, _write_span)
    )


def as_typed(text: str, entities: Sequence[MessageEntity]) -> str:
    """Put back the signs that a client took for formatting: it sends `x**2+y**2` as `x2+y2`, partly bold."""
    commands = [each for each in entities if each.type == MessageEntity.BOT_COMMAND and each.offset == 0]
    start = commands[0].length if commands else 0
    insertions = [
        (position, _MARKERS[entity.type])
        for entity in entities
        if entity.type in _MARKERS and entity.offset >= start
        for position in (entity.offset, entity.offset + entity.length)
    ]
    units = text.encode("utf-16-le")
    for position, marker in sorted(insertions, reverse=True):
        units = units[: 2 * position] + marker.encode("utf-16-le") + units[2 * position :]
    return units.decode("utf-16-le")


def _write_span(span: Span) -> str:
    match span:
        case Bold(text):
            return f"<b>{_escape(text)}</b>"
        case Code(text):
            return f"<code>{html.escape(text, quote=False)}</code>"
        case CodeBlock(text):
            return f"<pre>{html.escape(text, quote=False)}</pre>"
        case Link(text, url):
            return f'<a href="{html.escape(url)}">{_escape(text)}</a>'
    return _escape(span)


def _write_hidden(span: Span) -> str:
    # Code cannot stand inside a spoiler: it would show through.
    return _write_span(span.text if isinstance(span, Code | CodeBlock) else span)


def _escape(string: str) -> str:
    return html.escape(_defuse(string), quote=False)


def _defuse(string: str) -> str:
    return _FOUND_BY_TELEGRAM.sub("\\g<0>\N{WORD JOINER}", string)


def _units(string: str) -> int:
    return len(string.encode("utf-16-le")) // 2
