"""The open web: the top pages that a SearXNG instance finds for a term, and their pictures."""

from pydantic import BaseModel
from yarl import URL

from engine.errors import SourceError
from engine.runner import Runner
from engine.search import jobs
from engine.search.pages.candidates import Origin, picture_address
from engine.search.pages.mentions import Mention
from engine.search.settings import MAX_PAGE_BYTES, MAX_PICTURE_BYTES, SearchSettings
from engine.search.source import Candidate
from engine.search.web.client import Client
from engine.search.web.crawler import Crawler
from engine.search.web.service import NEXT_HIT, WIKIPEDIA_CREDIT, ask, failures_of, plain_query

MOST_PAGES = 6
MOST_RESULT_PAGES = 3

_HTML = ("text/html", "application/xhtml+xml")
_JSON_IS_OFF = "refused to answer in JSON: add json to search.formats in its settings"


class _Result(BaseModel):
    url: str | None = None


class _Reply(BaseModel):
    results: list[_Result]
    unresponsive_engines: list[object] = []


class OpenWeb:
    late = "The web search did not finish in time."

    def __init__(self, runner: Runner, catalogues: tuple[str, ...], settings: SearchSettings) -> None:
        if not settings.searxng_url:
            raise SourceError("The web cannot be searched without the address of a SearXNG instance.")
        self._runner = runner
        self._catalogues = catalogues
        self._endpoint = URL(settings.searxng_url) / "search"
        # The operator's own instance is usually private, so it has a client apart from the guarded crawler's.
        self._client = Client(settings)
        self._crawler = Crawler(runner, settings)

    async def search(self, term: str, found: list[Candidate]) -> None:
        try:
            addresses = await self._addresses(plain_query(term))
        except SourceError as error:
            raise SourceError(f"SearXNG {error}.") from error
        reads = [self._read(term, address, NEXT_HIT**rank, found) for rank, address in enumerate(addresses)]
        # Some of any search's pages are dead or closed to robots, which is only news if nothing was found.
        if (failures := await failures_of(reads)) and not found:
            raise SourceError(f"Of {len(reads)} web pages found, {len(failures)} could not be read.")

    async def close(self) -> None:
        await self._client.close()
        await self._crawler.close()

    async def _addresses(self, query: str) -> list[str]:
        """Nothing marks the last page of results, so pages are asked for until one brings nothing new."""
        addresses: dict[str, None] = {}
        for number in range(1, MOST_RESULT_PAGES + 1 if query else 0):
            try:
                new = [each for each in await self._results(query, number) if each not in addresses]
            except SourceError:
                if addresses:
                    break
                raise
            addresses |= dict.fromkeys(new)
            if not new or len(addresses) >= MOST_PAGES:
                break
        return list(addresses)[:MOST_PAGES]

    async def _results(self, query: str, number: int) -> list[str]:
        url = self._endpoint.with_query(q=query, format="json", pageno=number, safesearch=1)
        reply = await ask(self._client, url, _Reply, refused=_JSON_IS_OFF)
        if not reply.results and reply.unresponsive_engines:
            self._client.forget(url)
            raise SourceError("got no answer from its search engines")
        return [each.url for each in reply.results if each.url and not each.url.lower().endswith(".pdf")]

    async def _read(self, term: str, address: str, standing: float, found: list[Candidate]) -> None:
        url, reply = await self._crawler.fetch(address, MAX_PAGE_BYTES)
        if reply.media_type not in _HTML:
            return
        host = url.host or ""
        credit = WIKIPEDIA_CREDIT if host.endswith(".wikipedia.org") else None
        origin = Origin(str(url), host, str(url), credit=credit, standing=standing)
        findings = await self._runner.run(
            jobs.read_page, self._catalogues, term, origin, reply.body, reply.charset
        )
        found += findings.candidates
        await failures_of(self._read_picture(term, origin, mention, found) for mention in findings.unread)

    async def _read_picture(
        self, term: str, origin: Origin, mention: Mention, found: list[Candidate]
    ) -> None:
        _, reply = await self._crawler.fetch(picture_address(origin, mention) or "", MAX_PICTURE_BYTES)
        found += await self._runner.run(
            jobs.read_page_picture, self._catalogues, term, origin, mention, reply.body
        )
