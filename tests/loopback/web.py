"""Wikipedia, SearXNG and a web site on loopback, answering as their documentation says."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from html import escape
from typing import Self

from aiohttp import web

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


async def hang(_: web.Request) -> web.Response:
    await asyncio.Event().wait()
    raise AssertionError


def answer(status: int = 200, body: str | bytes = b"", kind: str = "text/html", **headers: str) -> Handler:
    """A fixed reply. Write a header such as Retry-After as `Retry_After`."""

    async def handle(_: web.Request) -> web.Response:
        sent = {name.replace("_", "-"): value for name, value in headers.items()} | {"Content-Type": kind}
        return web.Response(
            status=status, body=body.encode() if isinstance(body, str) else body, headers=sent
        )

    return handle


class FakeSite:
    """Use with `async with`. `next` holds handlers that take the coming requests, whatever they ask for."""

    def __init__(self, routes: dict[str, Handler] | None = None) -> None:
        self.routes = routes or {}
        self.next: deque[Handler] = deque()
        self.requests: list[web.Request] = []

    @property
    def paths(self) -> list[str]:
        return [request.path for request in self.requests]

    async def __aenter__(self) -> Self:
        app = web.Application()
        app.router.add_get("/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.address = self._runner.addresses[0]
        self.url = "http://{}:{}".format(*self.address)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        self.requests.append(request)
        handler = self.next.popleft() if self.next else self.routes.get(request.path, answer(404))
        return await handler(request)


class FakeWikipedia(FakeSite):
    """`articles` maps titles to HTML. A search finds those that hold all its words, `page_size` at a time."""

    def __init__(self, articles: dict[str, str], language: str = "en") -> None:
        super().__init__({f"/{language}/w/api.php": self._api})
        self.articles = articles
        self.page_size = 500
        self.suggestion: str | None = None

    async def _api(self, request: web.Request) -> web.Response:
        query = request.query
        if not request.headers["User-Agent"].startswith("Formulabel/"):
            return web.Response(status=403, text="Please set a user-agent")
        if (query.get("format"), query.get("formatversion")) != ("json", "2"):
            return web.Response(text="<h1>MediaWiki API result</h1>", content_type="text/html")
        if query["action"] == "parse":
            if query["page"] not in self.articles:
                return web.json_response({"error": {"code": "missingtitle", "info": "No such page."}})
            text = f'<div class="mw-content-ltr mw-parser-output">{self.articles[query["page"]]}</div>'
            return web.json_response({"parse": {"title": query["page"], "pageid": 1, "text": text}})
        words = query["srsearch"].casefold().split()
        hits = [
            {"ns": 0, "title": title, "pageid": number, "snippet": ""}
            for number, (title, text) in enumerate(self.articles.items())
            if all(word in f"{title} {text}".casefold() for word in words)
        ]
        start = int(query.get("sroffset", 0))
        end = start + min(int(query.get("srlimit", 10)), self.page_size)
        info = {"totalhits": len(hits)} | ({"suggestion": self.suggestion} if self.suggestion else {})
        more = {"continue": {"sroffset": end, "continue": "-||"}} if end < len(hits) else {}
        found = {"searchinfo": info, "search": hits[start:end]}
        return web.json_response({"batchcomplete": True, **more, "query": found})


def wikipedia_formula(latex: str, *, block: bool = False) -> str:
    """As MediaWiki's Math extension writes it: hidden MathML with the TeX, then a picture."""
    source, mode = escape(rf"{{\displaystyle {latex}}}"), "display" if block else "inline"
    display = ' display="block"' if block else ""
    return (
        f'<span class="mwe-math-element"><span class="mwe-math-mathml-{mode}" style="display: none;">'
        f'<math{display} alttext="{source}"><semantics><mrow><mi>x</mi></mrow>'
        f'<annotation encoding="application/x-tex">{source}</annotation></semantics></math></span>'
        f'<img src="/media/math/svg/0a1b" class="mwe-math-fallback-image-{mode}" alt="{source}"></span>'
    )


class FakeSearxng(FakeSite):
    """`pages` holds the URLs on each page of results. Past its end the last one comes again."""

    def __init__(self, *pages: list[str]) -> None:
        super().__init__({"/search": self._search})
        self.pages = pages or ([],)
        self.formats = ["html", "json"]
        self.unresponsive_engines: list[list[str]] = []

    async def _search(self, request: web.Request) -> web.Response:
        query = request.query
        if query.get("format", "html") not in self.formats:
            return web.Response(status=403, text="<h1>Forbidden</h1>", content_type="text/html")
        if not query.get("q"):
            return web.json_response({"error": "No query"}, status=400)
        if any(word.startswith("!") for word in query["q"].split()):
            raise web.HTTPFound("/elsewhere")
        urls = self.pages[min(int(query.get("pageno", 1)), len(self.pages)) - 1]
        results = [{"url": url, "title": "A page", "content": "", "engine": "one"} for url in urls]
        return web.json_response(
            {"query": query["q"], "results": results, "unresponsive_engines": self.unresponsive_engines}
        )
