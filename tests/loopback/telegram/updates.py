"""Telegram's queue of updates, which a bot polls or has posted to its webhook."""

import asyncio
import contextlib
import itertools
from collections import deque

import aiohttp

from tests.loopback.server import Json, RefusalError


class Updates:
    """An update stays until it is confirmed. With `has_rival`, another program is polling too."""

    def __init__(self) -> None:
        self.has_rival = False
        self.last: Json = {}
        self._numbers = itertools.count(1)
        self._pending: deque[Json] = deque()
        self._arrived = asyncio.Event()
        self._posting: asyncio.Task[None] | None = None

    def push(self, update: Json) -> None:
        self.last = update
        self._pending.append({"update_id": next(self._numbers), **update})
        self._arrived.set()

    async def poll(self, offset: int, seconds: float) -> list[Json]:
        if self.has_rival or self._posting:
            raise RefusalError(409, "Conflict: terminated by other getUpdates request")
        while self._pending and self._pending[0]["update_id"] < offset:
            self._pending.popleft()
        if not self._pending:
            self._arrived.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._arrived.wait(), seconds)
        return list(itertools.islice(self._pending, 100))

    def set_webhook(self, url: str, secret: str) -> None:
        if not url.startswith("http://127.0.0.1:"):
            raise RefusalError(400, "Bad Request: bad webhook: Failed to resolve host")
        self.delete_webhook()
        self._posting = asyncio.create_task(self._post_to(url, secret))

    def delete_webhook(self) -> None:
        if self._posting:
            self._posting.cancel()
        self._posting = None

    async def _post_to(self, url: str, secret: str) -> None:
        async with aiohttp.ClientSession(headers={"X-Telegram-Bot-Api-Secret-Token": secret}) as session:
            while True:
                self._arrived.clear()
                if not self._pending:
                    await self._arrived.wait()
                try:
                    async with session.post(url, json=self._pending[0], raise_for_status=True):
                        self._pending.popleft()
                except aiohttp.ClientError:
                    await asyncio.sleep(0.1)
