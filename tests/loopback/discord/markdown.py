"""Discord's Markdown as a client shows it."""

import re

from tests.loopback.scene import Rendered

_TOKEN = re.compile(
    r"```\n(?P<block>.*?)\n```|`(?P<code>[^`]+)`|\\(?P<escaped>[^\w\s]|_)"
    r"|\[(?P<title>(?:\\.|[^\]\\])*)\]\(<?(?P<url>[^\s>)]+)>?\)|(?P<bare>https?://\S+|discord\.gg/\w+)"
    r"|(?P<mention><[@#][!&]?\d+>|@everyone|@here)|[*_]+|~~|\|\|",
    re.DOTALL,
)
_SPOILER = re.compile(r"\|\|(?:\\.|(?!\|\|).)*\|\|", re.DOTALL)


def render(texts: list[str]) -> Rendered:
    code, links, mentions = [], [], []

    def show(token: re.Match[str]) -> str:
        if source := token["block"] or token["code"]:
            code.append(source)
        if address := token["url"] or token["bare"]:
            links.append(address)
        if token["mention"]:
            mentions.append(token["mention"])
        title = re.sub(r"\\(.)", r"\1", token["title"] or "")
        return source or title or token["escaped"] or token["bare"] or token["mention"] or ""

    text = _TOKEN.sub(show, "\n".join(texts)).replace("\N{ZERO WIDTH SPACE}", "")
    hidden = all(_SPOILER.fullmatch(each) for each in texts)
    return Rendered(text, tuple(code), tuple(links), tuple(mentions), hidden)
