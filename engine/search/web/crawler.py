"""Fetches from the open web, where no URL can be trusted."""

from http import HTTPStatus

from yarl import URL

from engine.errors import SourceError
from engine.runner import Runner
from engine.search import jobs
from engine.search.settings import SearchSettings
from engine.search.web.addresses import guarded_sockets
from engine.search.web.client import Client, Reply

MOST_REDIRECTS = 5
MAX_ROBOTS_BYTES = 1_000_000
MAX_URL_LENGTH = 2000


class Crawler:
    def __init__(self, runner: Runner, settings: SearchSettings) -> None:
        self._runner = runner
        self._client = Client(settings, guarded_sockets(settings.trusted))

    async def fetch(self, address: str, most_bytes: int) -> tuple[URL, Reply]:
        """Where the address led, and what is there. Raises `SourceError`."""
        url, reply = await self._follow(address, most_bytes, ask_robots=True)
        if reply.status != HTTPStatus.OK:
            raise SourceError(f"answered with error {reply.status}")
        return url, reply

    async def close(self) -> None:
        await self._client.close()

    async def _follow(self, address: str, most_bytes: int, *, ask_robots: bool) -> tuple[URL, Reply]:
        url = _web_url(URL(), address)
        for _ in range(1 + MOST_REDIRECTS):
            if ask_robots:
                await self._ask_robots(url)
            reply = await self._client.get(url, most_bytes)
            if not (300 <= reply.status < 400 and reply.location):
                return url, reply
            url = _web_url(url, reply.location)
        raise SourceError("redirected too often")

    async def _ask_robots(self, url: URL) -> None:
        """As RFC 9309 has it, a 4xx allows everything, and a 5xx or no answer (which raise) nothing."""
        _, robots = await self._follow(str(url.origin() / "robots.txt"), MAX_ROBOTS_BYTES, ask_robots=False)
        if robots.body and not await self._runner.run(jobs.robots_allow, robots.body, str(url)):
            raise SourceError("is closed to robots")


def _web_url(base: URL, address: str) -> URL:
    try:
        url = base.join(URL(address))
        if url.scheme in ("http", "https") and url.host and url.port and len(address) <= MAX_URL_LENGTH:
            return url.with_user(None).with_fragment(None)
    except ValueError:
        pass
    raise SourceError("is not a web address")
