"""Wikipedia's top articles for a term, through the MediaWiki Action API."""

from urllib.parse import quote

from pydantic import BaseModel, Field
from yarl import URL

from engine.errors import SourceError
from engine.runner import Runner
from engine.search import jobs
from engine.search.pages.candidates import Origin
from engine.search.settings import SearchSettings
from engine.search.source import Candidate
from engine.search.web.client import Client
from engine.search.web.service import NEXT_HIT, WIKIPEDIA_CREDIT, ask, failures_of, plain_query

MOST_ARTICLES = 3


class _Hit(BaseModel):
    title: str


class _SearchInfo(BaseModel):
    suggestion: str | None = None


class _Search(BaseModel):
    search: list[_Hit] = []
    searchinfo: _SearchInfo = _SearchInfo()


class _Article(BaseModel):
    title: str = ""
    text: str = ""


class _Failure(BaseModel):
    code: str


class _Reply(BaseModel):
    query: _Search = _Search()
    parse: _Article = _Article()
    error: _Failure | None = None
    continuation: dict[str, str | int] = Field(default={}, alias="continue")


class Wikipedia:
    late = "Wikipedia did not answer in time."

    def __init__(self, runner: Runner, catalogues: tuple[str, ...], settings: SearchSettings) -> None:
        self._runner = runner
        self._catalogues = catalogues
        self._site = URL(settings.wikipedia_url.replace("{language}", settings.wikipedia_language))
        self._client = Client(settings)

    async def search(self, term: str, found: list[Candidate]) -> None:
        try:
            titles, suggestion = await self._titles(plain_query(term))
            if not titles and suggestion:
                term = suggestion
                titles, _ = await self._titles(plain_query(term))
            reads = (self._read(term, title, NEXT_HIT**rank, found) for rank, title in enumerate(titles))
            if failures := await failures_of(reads):
                raise failures[0]
        except SourceError as error:
            raise SourceError(f"Wikipedia {error}.") from error

    async def close(self) -> None:
        await self._client.close()

    async def _titles(self, query: str) -> tuple[list[str], str | None]:
        """The best articles, and the spelling that Wikipedia suggests instead."""
        titles: list[str] = []
        reply = _Reply()
        for _ in range(MOST_ARTICLES if query else 0):
            search = {"action": "query", "list": "search", "srsearch": query, "srlimit": str(MOST_ARTICLES)}
            reply = await self._call({**search, **reply.continuation})
            titles += [hit.title for hit in reply.query.search]
            if len(titles) >= MOST_ARTICLES or not reply.continuation:
                break
        return titles[:MOST_ARTICLES], reply.query.searchinfo.suggestion

    async def _read(self, term: str, title: str, standing: float, found: list[Candidate]) -> None:
        article = (await self._call({"action": "parse", "page": title, "prop": "text", "redirects": 1})).parse
        link = f"{str(self._site.with_user(None)).rstrip('/')}/wiki/{quote(article.title.replace(' ', '_'))}"
        origin = Origin(link, article.title, link, article.title, WIKIPEDIA_CREDIT, standing)
        findings = await self._runner.run(
            jobs.read_page, self._catalogues, term, origin, article.text.encode(), "utf-8"
        )
        # Wikipedia's formulas all have a source, and its other pictures have licences of their own.
        found += findings.candidates

    async def _call(self, parameters: dict[str, str | int]) -> _Reply:
        url = (self._site / "w/api.php").with_query(parameters | {"format": "json", "formatversion": 2})
        reply = await ask(self._client, url, _Reply)
        if reply.error:  # reported with status 200
            self._client.forget(url)
            raise SourceError(f"answered with the error “{reply.error.code}”")
        return reply
