"""Who may ask how much, so that one heavy user cannot delay the others."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Hashable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from weakref import WeakValueDictionary

from bot.errors import RateLimitedError
from bot.requests import Origin
from engine.errors import BusyError

_MINUTE = 60.0
# Suggestions and previews are asked for at every keystroke.
_LOOKUPS_PER_REQUEST = 10
_REFUSALS_PER_MINUTE = 10


@dataclass(frozen=True)
class Limits:
    """A minute's requests may come in one burst. 0 lifts a limit.

    A user's requests beyond `user_at_once` wait their turn. With `waiting` requests in hand, from all
    users together, the next is told that the bot is busy.
    """

    user_per_minute: int = 20
    chat_per_minute: int = 60
    user_at_once: int = 1
    waiting: int = 200


class Allowance:
    """A token bucket for each key, kept as the time at which it is full again. Full ones are dropped."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._cost = _MINUTE / per_minute if per_minute else 0.0
        self._clock = clock
        self._full_at: OrderedDict[Hashable, float] = OrderedDict()

    def wait(self, key: Hashable) -> float:
        """The seconds until the key may spend again, which is 0 if it may now."""
        debt = self._full_at.get(key, 0.0) - self._clock()
        return max(0.0, debt + self._cost - _MINUTE)

    def spend(self, key: Hashable) -> bool:
        """Take one token, if there is one."""
        if self.wait(key):
            return False
        now = self._clock()
        while self._full_at and next(iter(self._full_at.values())) <= now:
            self._full_at.popitem(last=False)
        self._full_at[key] = max(self._full_at.pop(key, now), now) + self._cost
        return True


class Gate:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._users = Allowance(limits.user_per_minute)
        self._chats = Allowance(limits.chat_per_minute)
        self._lookups = Allowance(limits.user_per_minute * _LOOKUPS_PER_REQUEST)
        self._refusals = Allowance(_REFUSALS_PER_MINUTE)
        self._turns: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()
        self._in_hand: list[Hashable] = []

    @contextmanager
    def admit(self, origin: Origin) -> Iterator[None]:
        """Hold a place for a request. Raises `RateLimitedError` or `BusyError` at once."""
        if seconds := self._users.wait(_user(origin)):
            raise RateLimitedError(seconds, whole_chat=False)
        if seconds := self._chats.wait(_chat(origin)):
            raise RateLimitedError(seconds, whole_chat=True)
        # A platform may take answers more slowly than a chat asks, and one chat must not fill every place.
        if 0 < self._limits.chat_per_minute <= self._in_hand.count(_chat(origin)):
            raise RateLimitedError(_MINUTE, whole_chat=True)
        self._users.spend(_user(origin))
        if 0 < self._limits.waiting <= len(self._in_hand):
            raise BusyError("too many requests are waiting")
        self._chats.spend(_chat(origin))
        self._in_hand.append(_chat(origin))
        try:
            yield
        finally:
            self._in_hand.remove(_chat(origin))

    @asynccontextmanager
    async def turn(self, origin: Origin) -> AsyncIterator[None]:
        """Wait for the user's earlier requests to leave the engine."""
        if not self._limits.user_at_once:
            yield
            return
        async with self._turns.setdefault(_user(origin), asyncio.Semaphore(self._limits.user_at_once)):
            yield

    def admits_lookup(self, origin: Origin) -> bool:
        return self._lookups.spend(_user(origin))

    def may_warn(self, origin: Origin) -> bool:
        """Whether to say "slow down" again. Answering a flood in kind uses up the platform's limits."""
        return self._refusals.spend(_chat(origin))


def _user(origin: Origin) -> Hashable:
    return origin.platform.name, origin.user


def _chat(origin: Origin) -> Hashable:
    return origin.platform.name, origin.chat
