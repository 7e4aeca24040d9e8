"""Keep a platform's "typing…" sign up while work is going on."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable

from bot.errors import UndeliverableError

_PATIENCE_SECONDS = 0.5


@contextlib.asynccontextmanager
async def showing(show: Callable[[], Awaitable[None]], every: float) -> AsyncIterator[None]:
    """The sign is a courtesy: its failure costs nothing, and it delays the answer by a moment at most."""
    finished = asyncio.Event()

    async def keep_showing() -> None:
        with contextlib.suppress(UndeliverableError):
            while True:
                await show()
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(finished.wait(), every)
                    return

    task = asyncio.create_task(keep_showing())
    # Let the call set out before the work starts.
    await asyncio.sleep(0)
    try:
        yield
    finally:
        finished.set()
        # A sign that arrived after the answer would stay up for seconds.
        await asyncio.wait([task], timeout=_PATIENCE_SECONDS)
        task.cancel()
