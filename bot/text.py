"""Text with a structure in place of markup. Each adapter writes it in its platform's own markup and
escapes every string on the way, so nothing that a user or a web page wrote can become markup."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Bold:
    text: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class CodeBlock:
    """Text to copy. It stands alone in its line, and may hold line breaks."""

    text: str


@dataclass(frozen=True)
class Link:
    text: str
    url: str


Span = str | Bold | Code | CodeBlock | Link
Line = tuple[Span, ...]
Text = tuple[Line, ...]


def link(text: str, url: str | None) -> Span:
    """A link if the address is one that a chat can open, or else just its text."""
    return Link(text, url) if url and url.startswith(("https://", "http://")) else text


def paragraphs(texts: Iterable[Text]) -> Text:
    """The texts one after another, with an empty line between them."""
    return tuple(line for text in texts if text for line in ((), *text))[1:]


def written(text: Text, write_span: Callable[[Span], str]) -> str:
    return "\n".join("".join(map(write_span, line)) for line in text)


def visible(span: Span) -> str:
    return span if isinstance(span, str) else span.text


def plain(text: Text) -> str:
    """The text without formatting, and with its links spelled out."""
    return written(text, lambda span: f"{span.text}: {span.url}" if isinstance(span, Link) else visible(span))


def clip(string: str, length: int) -> str:
    return string if len(string) <= length else string[: length - 1] + "…"


def shorten(text: Text, fits: Callable[[Text], bool]) -> Text:
    """As much of the text's beginning as `fits` allows, ending in "…" if anything was left out."""
    if fits(text):
        return text
    fitting, too_long = 0, len(written(text, visible))
    while too_long - fitting > 1:
        middle = (fitting + too_long) // 2
        fitting, too_long = (middle, too_long) if fits(_beginning(text, middle)) else (fitting, middle)
    return _beginning(text, fitting)


def _beginning(text: Text, length: int) -> Text:
    lines: list[Line] = []
    for line in text:
        spans: list[Span] = []
        for span in line:
            if len(visible(span)) >= length:
                cut = visible(span)[: max(length, 0)] + "…"
                return (*lines, (*spans, cut if isinstance(span, str) else replace(span, text=cut)))
            spans.append(span)
            length -= len(visible(span))
        lines.append(line)
        length -= 1
    return tuple(lines)
