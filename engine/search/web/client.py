"""Polite and bounded HTTP: an honest User-Agent, a cache, Retry-After, and caps on bytes and time."""

import asyncio
import time
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from importlib.metadata import version
from weakref import WeakValueDictionary

import aiohttp
from cachetools import TTLCache
from yarl import URL

from engine.errors import SourceError
from engine.search.settings import PRODUCT, SearchSettings

CACHE_SECONDS, CACHE_BYTES = 3600, 32_000_000
AT_ONCE_PER_HOST = 3
# Without a Retry-After, a server that says "too many requests" is left alone for this long.
DEFAULT_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 30, 86_400
# One request may take this much of the deadline, so that there is time left for the others.
SHARE_OF_DEADLINE = 0.6


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    media_type: str
    charset: str | None
    location: str | None


class Client:
    """Follows no redirects. Its errors are clauses without a subject: "could not be reached"."""

    def __init__(self, settings: SearchSettings, sockets: aiohttp.SocketFactoryType | None = None) -> None:
        self._patience = SHARE_OF_DEADLINE * settings.deadline_seconds
        contact = " ".join((settings.contact or "no contact given").split())
        agent = f"{PRODUCT}/{version('formulabel')} ({contact}) aiohttp/{aiohttp.__version__}"
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit_per_host=AT_ONCE_PER_HOST, socket_factory=sockets),
            headers={"User-Agent": agent},
            timeout=aiohttp.ClientTimeout(total=self._patience),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        self._cache: TTLCache[URL, Reply] = TTLCache(
            CACHE_BYTES, CACHE_SECONDS, getsizeof=lambda reply: len(reply.body) + 2000
        )
        self._paused_until: TTLCache[tuple[str | None, int | None], float] = TTLCache(
            10_000, LONGEST_PAUSE_SECONDS
        )
        self._in_flight: WeakValueDictionary[URL, asyncio.Lock] = WeakValueDictionary()

    async def get(self, url: URL, most_bytes: int) -> Reply:
        """Raises `SourceError` for no reply, too large a one, a 429 and a 5xx."""
        async with self._in_flight.setdefault(url, asyncio.Lock()):
            if not (reply := self._cache.get(url)):
                reply = await self._request(url, most_bytes) or await self._request(url, most_bytes)
                if not reply:
                    raise SourceError("asked for fewer requests")
                self._cache[url] = reply
            return reply

    def forget(self, url: URL) -> None:
        """For a reply whose content reports a failure that may pass."""
        self._cache.pop(url, None)

    async def close(self) -> None:
        await self._session.close()

    async def _request(self, url: URL, most_bytes: int) -> Reply | None:
        """None if the server wants a pause. A short one is sat out."""
        host = url.host, url.port
        if (pause := self._paused_until.get(host, 0) - time.monotonic()) > self._patience / 2:
            return None
        await asyncio.sleep(max(0, pause))
        try:
            async with self._session.get(url, allow_redirects=False) as response:
                status, retry_after = response.status, response.headers.get("Retry-After")
                if status == HTTPStatus.TOO_MANY_REQUESTS or (status >= 500 and retry_after):
                    self._paused_until[host] = time.monotonic() + _pause_seconds(retry_after or "")
                    return None
                if status >= 500:
                    raise SourceError(f"answered with error {status}")
                body = await _read(response, most_bytes) if status < 300 else b""
                return Reply(
                    status, body, response.content_type, response.charset, response.headers.get("Location")
                )
        except TimeoutError:
            raise SourceError("did not answer in time") from None
        except (aiohttp.ClientError, ValueError) as error:
            raise SourceError("could not be reached") from error


async def _read(response: aiohttp.ClientResponse, most_bytes: int) -> bytes:
    """Counted as it is unzipped, since Content-Length may be far less."""
    body = bytearray()
    async for chunk in response.content.iter_chunked(65_536):
        body += chunk
        if len(body) > most_bytes:
            raise SourceError(f"sent more than {most_bytes:,} bytes")
    return bytes(body)


def _pause_seconds(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        date = parsedate_tz(retry_after)
        return mktime_tz(date) - time.time() if date else DEFAULT_PAUSE_SECONDS
    except (ValueError, OverflowError):
        return DEFAULT_PAUSE_SECONDS
