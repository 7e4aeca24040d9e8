"""Calls to the Bot API, paced and retried as its documentation asks. The library itself never retries."""

import asyncio
import json
from contextlib import nullcontext
from http import HTTPStatus
from typing import Any
from weakref import WeakValueDictionary

import httpx
from aiolimiter import AsyncLimiter
from telegram.constants import FloodLimit
from telegram.error import NetworkError
from telegram.request import HTTPXRequest, RequestData

_TRIES = 5
_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 120
_TIMEOUT_SECONDS = 30
# httpx's pool does work in proportion to connections times waiting calls, so calls wait outside it.
_CONNECTIONS = 16
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


class PatientRequest(HTTPXRequest):
    """A 429 holds up only its own chat, where the library's rate limiter would stop every chat."""

    def __init__(self, *, paced: bool) -> None:
        super().__init__(_CONNECTIONS, read_timeout=_TIMEOUT_SECONDS, write_timeout=_TIMEOUT_SECONDS)
        self._connections = asyncio.Semaphore(_CONNECTIONS)
        self._pace = AsyncLimiter(1, 1 / FloodLimit.MESSAGES_PER_SECOND) if paced else nullcontext()
        self._chats: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        *_: object,
        **timeouts: Any,  # noqa: ANN401
    ) -> tuple[int, bytes]:
        call = url.rpartition("/")[2]
        posts = call.startswith("send") and call != "sendChatAction"
        chat = str(request_data.parameters.get("chat_id")) if request_data else ""
        async with self._chats.setdefault(chat, asyncio.Lock()) if posts else nullcontext():
            for tried in range(1, _TRIES + 1):
                pause = _FIRST_PAUSE_SECONDS * 2 ** (tried - 1)
                try:
                    async with self._pace if posts else nullcontext(), self._connections:
                        status, body = await super().do_request(url, method, request_data, **timeouts)
                except NetworkError as error:
                    # A message whose call broke off may have been posted, and must not be posted twice.
                    if tried == _TRIES or (posts and not isinstance(error.__cause__, _NEVER_SENT)):
                        raise
                else:
                    if status == HTTPStatus.TOO_MANY_REQUESTS:
                        pause = _retry_after(body) or pause
                    elif status < HTTPStatus.INTERNAL_SERVER_ERROR:
                        break
                    if tried == _TRIES or pause > _LONGEST_WAIT_SECONDS:
                        break
                await asyncio.sleep(pause)
        return status, body


def _retry_after(body: bytes) -> float | None:
    """None from a proxy, which answers in its own words."""
    try:
        return float(json.loads(body)["parameters"]["retry_after"])
    except (ValueError, KeyError):
        return None
