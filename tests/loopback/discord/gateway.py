"""Discord's gateway: a session for each shard, which replays what was missed when it is resumed."""

import asyncio
import json
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from tests.loopback.discord.payloads import BOT, GUILD_ID
from tests.loopback.server import Json

_MESSAGE_CONTENT = 1 << 15
_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _HELLO, _HEARTBEAT_ACK = 0, 1, 2, 6, 10, 11


@dataclass
class _Session:
    sequence: int = 0
    history: deque[tuple[int, str]] = field(default_factory=lambda: deque(maxlen=2000))
    outbox: asyncio.Queue[str] = field(default_factory=asyncio.Queue)
    connection: asyncio.BaseTransport | None = None

    def dispatch(self, name: str, data: Json) -> None:
        self.sequence += 1
        frame = json.dumps({"op": _DISPATCH, "s": self.sequence, "t": name, "d": data})
        self.history.append((self.sequence, frame))
        if self.connection:
            self.outbox.put_nowait(frame)


class Gateway:
    """`allows_content` is the portal's switch for the message intent, and `has_content` that it is in use."""

    def __init__(
        self, shards: int, allows_content: bool, guild: Callable[[], Json], ready: asyncio.Event
    ) -> None:
        self.shards = shards
        self.has_content = False
        self.resumes = 0
        self.refusals: list[int] = []  # close codes for the next sign-ins
        self._allows_content = allows_content
        self._guild = guild
        self._ready = ready
        self._sessions: dict[int, _Session] = {}

    def dispatch(self, name: str, data: Json) -> None:
        if session := self._sessions.get(self._shard_of(int(data.get("guild_id", 0)))):
            session.dispatch(name, data)

    def drop(self) -> None:
        """Cut every connection without a goodbye."""
        for session in self._sessions.values():
            if isinstance(session.connection, asyncio.Transport):
                session.connection.abort()
            session.connection = None

    async def connect(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41_250}})
        outbox: asyncio.Queue[str] = asyncio.Queue()
        writer = asyncio.create_task(_write(socket, outbox))
        session = None
        try:
            async for frame in socket:
                if frame.type is not WSMsgType.TEXT:
                    break
                operation, data = frame.json()["op"], frame.json()["d"]
                if operation == _HEARTBEAT:
                    outbox.put_nowait(json.dumps({"op": _HEARTBEAT_ACK}))
                elif operation == _RESUME:
                    session = self._resume(data, request, outbox)
                elif (
                    operation == _IDENTIFY and data["intents"] & _MESSAGE_CONTENT and not self._allows_content
                ):
                    await socket.close(code=4014)
                elif operation == _IDENTIFY and self.refusals:
                    await socket.close(code=self.refusals.pop())
                elif operation == _IDENTIFY:
                    session = self._identify(data, request, outbox)
        finally:
            writer.cancel()
            if session and session.outbox is outbox:
                session.connection = None
        return socket

    def _identify(self, data: Json, request: web.Request, outbox: asyncio.Queue[str]) -> _Session:
        self.has_content = bool(data["intents"] & _MESSAGE_CONTENT)
        shard, count = data.get("shard", (0, 1))
        assert count == self.shards, "sharding is required"
        session = self._sessions[shard] = _Session(outbox=outbox, connection=request.transport)
        address = f"ws://{request.host}{request.path}"
        ready = {"user": BOT, "guilds": [], "session_id": str(shard), "resume_gateway_url": address}
        session.dispatch("READY", {**ready, "shard": [shard, count]})
        if shard == self._shard_of(GUILD_ID):
            session.dispatch("GUILD_CREATE", self._guild())
        if len(self._sessions) == self.shards:
            self._ready.set()
        return session

    def _resume(self, data: Json, request: web.Request, outbox: asyncio.Queue[str]) -> _Session:
        self.resumes += 1
        session = self._sessions[int(data["session_id"])]
        session.outbox, session.connection = outbox, request.transport
        for sequence, frame in session.history:
            if sequence > data["seq"]:
                outbox.put_nowait(frame)
        session.dispatch("RESUMED", {})
        return session

    def _shard_of(self, guild: int) -> int:
        return (guild >> 22) % self.shards


async def _write(socket: web.WebSocketResponse, outbox: asyncio.Queue[str]) -> None:
    while not socket.closed:
        try:
            await socket.send_str(await outbox.get())
        except ConnectionError:
            return
