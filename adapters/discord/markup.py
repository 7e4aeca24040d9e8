"""Structured text in Discord's Markdown."""

import re
from urllib.parse import quote

from bot.text import Bold, Code, CodeBlock, Link, Span, Text, shorten, written

# Discord takes a backslash before any punctuation. An escaped colon keeps "https://…" from being a link.
_MARKUP = re.compile(r"[\\*_~`|<>\[\]#]|:(?=\S)|^\s*[-+]|(?<=^\d)\.", re.MULTILINE)
# Mentions and invites are found in the raw text, so only an invisible break stops them.
_FOUND_RAW = re.compile(r"@|(?<=discord)\.", re.IGNORECASE)
_BREAK = "\N{ZERO WIDTH SPACE}"


def markdown(text: Text, limit: int, *, spoiler: bool = False) -> str:
    """At most `limit` characters, markup included."""

    def write(text: Text) -> str:
        return f"||{written(text, _write_hidden)}||" if spoiler else written(text, _write_span)

    return write(shorten(text, lambda shorter: len(write(shorter)) <= limit))


def _write_span(span: Span) -> str:
    match span:
        case Bold(text):
            return f"**{_escape(text)}**"
        case Code(text):
            # Nothing can be escaped in a code span, so a backtick becomes its look-alike.
            return "`" + (" ".join(text.replace("`", "ˋ").split()) or " ") + "`"
        case CodeBlock(text):
            return "```\n" + text.replace("``", f"`{_BREAK}`{_BREAK}") + "\n```"
        case Link(text, url):
            return f"[{_escape(text)}](<{quote(url, safe='%/:?#&=+,;@!$~')}>)"
    return _escape(span)


def _write_hidden(span: Span) -> str:
    # Two bars end a spoiler even inside code.
    return _write_span(span).replace("||", f"|{_BREAK}|{_BREAK}")


def _escape(string: str) -> str:
    escaped = _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", string)
    return _FOUND_RAW.sub(rf"\g<0>{_BREAK}", escaped)
