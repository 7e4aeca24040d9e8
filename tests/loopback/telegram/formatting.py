"""What Telegram does to text: a client's formatting on the way in, and the bot's HTML on the way out."""

import re
from xml.etree import ElementTree

from tests.loopback.scene import Rendered
from tests.loopback.server import Json

_KINDS = {"**": "bold", "__": "italic", "~~": "strikethrough", "||": "spoiler", "`": "code"}
_PAIR = re.compile(r"(\*\*|__|~~|\|\||`)(.+?)\1", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f]")
_TAGS = {"message", "b", "a", "code", "pre", "tg-spoiler"}
_ADDRESS = re.compile(r"https?://\S+|\b[\w-]+\.[a-z]{2,}\b")
_MENTION = re.compile(r"(?<!\w)[@#/][A-Za-z]\w+")


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def eat_markup(typed: str) -> tuple[str, list[Json]]:
    """The text and entities that a client sends for what was typed."""
    text, entities, position = "", [], 0
    if command := re.match(r"/\w+(@\w+)?", typed):
        entities.append({"type": "bot_command", "offset": 0, "length": len(command[0])})
    for pair in _PAIR.finditer(typed):
        text += typed[position : pair.start()]
        entities.append({"type": _KINDS[pair[1]], "offset": units(text), "length": units(pair[2])})
        text, position = text + pair[2], pair.end()
    return text + typed[position:], entities


def render(html: str) -> tuple[Rendered, int]:
    """What is shown, and its length as the limits count it. Raises `ValueError` for HTML that is refused."""
    try:
        root = ElementTree.fromstring(f"<message>{_CONTROL.sub(' ', html)}</message>")
    except ElementTree.ParseError as error:
        raise ValueError(f"can't parse entities: {error}") from None
    if any(element.tag not in _TAGS for element in root.iter()):
        raise ValueError("can't parse entities: unsupported tag")
    text = "".join(root.itertext())
    code = [element for element in root.iter() if element.tag in ("code", "pre")]
    scanned = " ".join(
        filter(
            None, (part for each in root.iter() for part in (None if each in code else each.text, each.tail))
        )
    )
    links = [*(link.attrib["href"] for link in root.iter("a")), *_ADDRESS.findall(scanned)]
    # Code shows through a spoiler.
    hidden = (
        not code and "".join(text for each in root.iter("tg-spoiler") for text in each.itertext()) == text
    )
    shown = text.replace("\N{WORD JOINER}", "")
    sources = tuple(element.text or "" for element in code)
    return Rendered(shown, sources, tuple(links), tuple(_MENTION.findall(scanned)), hidden), units(text)
