"""What the two fake platforms share: a web server, faults to inject, and a record of broken limits."""

import asyncio
import random
import re
import time
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self
from weakref import WeakValueDictionary

from aiohttp import web

from tests.loopback.scene import Chat, File, Question, Shown, User

# "late 5xx", "504" and "hang up" strike after the call has taken effect. "503" and "late 5xx" are a proxy's.
Fault = Literal["429", "5xx", "503", "late 5xx", "504", "hang up"]
Json = dict[str, Any]


@dataclass
class RefusalError(Exception):
    """The platform's own error reply. `code` is Discord's number for it."""

    status: int
    description: str
    code: int = 0
    parameters: Json | None = None


class FakePlatform(ABC):
    """Use with `async with`. The methods that play a user return at once, with a `Question` to wait on.

    `rate_limits=False` lifts the platform's limits on sending. With a `fault_rate`, that share of the calls
    that carry answers meet a 429 or a 5xx. `violations` lists the calls that broke a limit of size or form,
    and `calls` holds the latest ones.
    """

    token: ClassVar[str]
    answer_calls: ClassVar[frozenset[str]]

    def __init__(self, *, rate_limits: bool = True, fault_rate: float = 0, retry_after: float = 0.05) -> None:
        self.rate_limits = rate_limits
        self.fault_rate = fault_rate
        self.retry_after = retry_after
        self.url = ""
        self.ready = asyncio.Event()
        self.commands: dict[str, Json] = {}
        self.violations: deque[str] = deque(maxlen=100)
        self.calls: deque[tuple[str, Json]] = deque(maxlen=1000)
        self.counts: Counter[str] = Counter()
        self._faults: list[tuple[frozenset[str], Fault]] = []
        self._random = random.Random(0)
        self._sent_at: dict[Hashable, deque[float]] = {}
        self._users: dict[int, User] = {}
        self._chats: dict[int, Chat] = {}
        self._questions: WeakValueDictionary[int, Question] = WeakValueDictionary()
        self._latest: WeakValueDictionary[int, Question] = WeakValueDictionary()
        self._askers: WeakValueDictionary[int, Question] = WeakValueDictionary()
        self._shown: WeakValueDictionary[int, Shown] = WeakValueDictionary()
        self._files: WeakValueDictionary[int, File] = WeakValueDictionary()

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=60 * 1024 * 1024)
        app.add_routes(self._routes())
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    def user(self, *, admin: bool = False, blocked: bool = False) -> User:
        user = User(admin, blocked)
        self._users[user.id] = user
        self._chats[user.id] = Chat(direct=True, id=user.id)
        return user

    def direct(self, user: User) -> Chat:
        return self._chats[user.id]

    def group(self, **traits: Any) -> Chat:
        """With any of `Chat`'s fields; a `parent` makes it a thread or a topic."""
        chat = Chat(**traits)
        self._chats[chat.id] = chat
        return chat

    def fail(self, fault: Fault, *, times: int = 1, call: str | None = None) -> None:
        """Strike the next calls that carry an answer, or those of one name."""
        self._faults += [(frozenset([call]) if call else self.answer_calls, fault)] * times

    @abstractmethod
    def say(
        self,
        user: User,
        chat: Chat,
        text: str = "",
        *,
        files: Sequence[File] = (),
        quoting: Question | Shown | None = None,
        mention: bool = False,
    ) -> Question:
        """Type a message, as a client would send it: a long one is split, or becomes a file."""

    @abstractmethod
    def command(
        self,
        user: User,
        chat: Chat,
        name: str,
        text: str = "",
        *,
        files: Sequence[File] = (),
        hide: Literal["private", "spoiler"] | None = None,
    ) -> Question: ...

    @abstractmethod
    def point_at(self, user: User, message: Question) -> Question:
        """Ask about someone else's message, in the platform's way."""

    @abstractmethod
    def edit(self, question: Question, text: str) -> None: ...

    @abstractmethod
    def press(self, user: User, answered: Question, label: str) -> Question: ...

    @abstractmethod
    def complete(self, user: User, typed: str) -> Question:
        """Autocomplete on Discord, an inline query on Telegram."""

    @abstractmethod
    def _routes(self) -> list[web.RouteDef]: ...

    @abstractmethod
    def _refusal(self, refusal: RefusalError) -> web.Response: ...

    def _ask(self, question: Question) -> Question:
        # A call that names no question is put down to the latest one of its chat, or of its user.
        self._questions[question.id] = self._latest[question.user.id] = self._latest[question.chat.id] = (
            question
        )
        self._files.update({file.id: file for file in question.files})
        return question

    def _post(self, question: Question, shown: Shown) -> Shown:
        question.messages.append(shown)
        self._shown[shown.id], self._askers[shown.id] = shown, question
        return shown

    async def _answer_call(
        self, request: web.Request, name: str, body: Json, act: Callable[[], Awaitable[web.Response]]
    ) -> web.Response:
        self.counts[name] += 1
        self.calls.append((name, {key: value for key, value in body.items() if not isinstance(value, File)}))
        fault = self._next_fault(name)
        try:
            if fault == "429":
                raise self._too_fast(self.retry_after)
            if fault == "5xx":
                raise RefusalError(502, "Bad Gateway")
            if fault == "503":
                return web.Response(status=503, text="Service Unavailable")
            response = await act()
            if fault == "504":
                raise RefusalError(504, "Gateway Timeout")
        except RefusalError as refusal:
            return self._refusal(refusal)
        if fault == "hang up" and request.transport:
            request.transport.abort()
        return web.Response(status=502, text="Bad Gateway") if fault else response

    def _next_fault(self, name: str) -> Fault | None:
        for planned in self._faults:
            if name in planned[0]:
                self._faults.remove(planned)
                return planned[1]
        if name in self.answer_calls and self._random.random() < self.fault_rate:
            return "429" if self._random.random() < 0.5 else "5xx"
        return None

    def _count_against(self, key: Hashable, most: int, seconds: float) -> None:
        if not self.rate_limits:
            return
        times, now = self._sent_at.setdefault(key, deque(maxlen=most)), time.monotonic()
        if len(times) == most and now - times[0] < seconds:
            raise self._too_fast(times[0] + seconds - now)
        times.append(now)

    def _too_fast(self, seconds: float) -> RefusalError:
        self.counts["429"] += 1
        return RefusalError(429, "Too Many Requests", parameters={"retry_after": seconds})

    def _require(self, condition: object, limit: str) -> None:
        if not condition:
            self.violations.append(limit)
            raise RefusalError(400, f"Bad Request: {limit}", code=50035)

    async def _download(self, request: web.Request) -> web.Response:
        async def act() -> web.Response:
            file = self._files.get(int(request.match_info["file"]))
            return web.Response(body=file.content) if file else web.Response(status=404)

        return await self._answer_call(request, "download", {}, act)


async def read_form(request: web.Request) -> Json:
    """aiohttp's own reader spools each part to disk, and would take more CPU than the bot under test."""
    if request.content_type != "multipart/form-data":
        return dict(await request.post())
    boundary = request.headers["Content-Type"].rpartition("boundary=")[2].strip('"')
    form: Json = {}
    for part in (await request.read()).split(f"--{boundary}".encode())[1:-1]:
        head, _, content = part.removesuffix(b"\r\n").partition(b"\r\n\r\n")
        names = dict(re.findall(r'(name|filename)="([^"]*)"', head.decode()))
        form[names["name"]] = File(names["filename"], content) if "filename" in names else content.decode()
    return form
