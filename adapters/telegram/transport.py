"""Calls to the Bot API, paced and retried as its documentation asks. The library itself never retries."""

import asyncio
import json
from contextlib import nullcontext
from http import HTTPStatus
from typing import Any
from weakref import WeakValueDictionary

import aiohttp
from aiolimiter import AsyncLimiter
from telegram.constants import FloodLimit
from telegram.error import NetworkError
from telegram.request import BaseRequest, RequestData

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 120
_TIMEOUT = aiohttp.ClientTimeout(total=90, sock_connect=10, sock_read=45)
_NEVER_SENT = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)


class Transport(BaseRequest):
    """On aiohttp, as the library's own client takes several times the CPU under load.

    A 429 holds up only its own chat, where the library's rate limiter would stop every chat.
    """

    def __init__(self, *, tries: int, paced: bool = False) -> None:
        self._tries = tries
        self._pace = AsyncLimiter(1, 1 / FloodLimit.MESSAGES_PER_SECOND) if paced else nullcontext()
        self._chats: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._session = aiohttp.ClientSession(timeout=_TIMEOUT)

    @property
    def read_timeout(self) -> float | None:
        return _TIMEOUT.sock_read

    async def initialize(self) -> None:
        """The session is open from the start."""

    async def shutdown(self) -> None:
        await self._session.close()

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *_: object, **timeouts: object
    ) -> tuple[int, bytes]:
        call = url.rpartition("/")[2]
        posts = call.startswith("send") and call != "sendChatAction"
        chat = str(request_data.parameters.get("chat_id")) if posts and request_data else ""
        async with self._chats.setdefault(chat, asyncio.Lock()) if posts else nullcontext():
            for tried in range(1, self._tries + 1):
                pause = _FIRST_PAUSE_SECONDS * 2 ** (tried - 1)
                try:
                    async with self._pace if posts else nullcontext():
                        status, body = await self._call(url, method, request_data)
                except (aiohttp.ClientError, TimeoutError) as error:
                    # A message whose call broke off may have been posted, and must not be posted twice.
                    if tried == self._tries or (posts and not isinstance(error, _NEVER_SENT)):
                        # Not chained: the error may quote the address, which holds the token.
                        raise NetworkError(type(error).__name__) from None
                else:
                    if status == HTTPStatus.TOO_MANY_REQUESTS:
                        pause = _own_words(body).get("parameters", {}).get("retry_after", pause)
                    elif status < HTTPStatus.INTERNAL_SERVER_ERROR or (posts and _in_doubt(status, body)):
                        break
                    if tried == self._tries or pause > _LONGEST_WAIT_SECONDS:
                        break
                await asyncio.sleep(pause)
        return status, body

    async def _call(self, url: str, method: str, data: RequestData | None) -> tuple[int, bytes]:
        form = None
        if data:
            form = aiohttp.FormData(data.json_parameters)
            for field, (name, content, media_type) in (data.multipart_data or {}).items():
                form.add_field(field, content, filename=name, content_type=media_type)
        async with self._session.request(method, url, data=form) as response:
            return response.status, await response.read()


def _in_doubt(status: int, body: bytes) -> bool:
    """Whether a message may have been posted despite a 5xx. Telegram has no nonce to make a retry safe.

    The Bot API's `"ok": false` says that a call failed, and 503 that it was never taken up. Any other
    proxy's error, and a time-out in anyone's words, say only that no result came back.
    """
    if status == HTTPStatus.SERVICE_UNAVAILABLE:
        return False
    return status == HTTPStatus.GATEWAY_TIMEOUT or _own_words(body).get("ok") is not False


def _own_words(body: bytes) -> dict[str, Any]:
    """The Bot API's reply, or nothing for a proxy's."""
    try:
        reply = json.loads(body)
    except ValueError:
        return {}
    return reply if isinstance(reply, dict) else {}
