"""Runs the platforms that have a token, each without regard to the others' failures."""

import asyncio
import contextlib
import logging
from collections.abc import Callable
from functools import partial

from adapters.base import Adapter, SetupError
from adapters.telegram.webhook import Webhook
from bot.conversation import Conversation
from formulabel.errors import UsageError
from formulabel.monitor import Monitor
from formulabel.settings import Settings

AdapterMaker = Callable[[Conversation], Adapter]

# Discord resets a token that signs in 1,000 times a day, which is once in 86 seconds.
_LONGEST_PAUSE = 120

log = logging.getLogger(__name__)


def configured_platforms(settings: Settings) -> list[AdapterMaker]:
    """Each chat library is imported only if it is used: together they take a second and 50 MB."""
    makers: list[AdapterMaker] = []
    if settings.discord_token:
        from adapters.discord.adapter import DiscordAdapter

        makers.append(
            partial(
                DiscordAdapter,
                token=settings.discord_token,
                api_url=settings.discord_api_url,
                read_messages=settings.discord_read_messages,
            )
        )
    if settings.telegram_token:
        from adapters.telegram.adapter import TelegramAdapter

        makers.append(
            partial(
                TelegramAdapter,
                token=settings.telegram_token,
                api_url=settings.telegram_api_url,
                webhook=_webhook(settings),
                paced=settings.telegram_paced,
            )
        )
    if not makers:
        raise UsageError(
            "set DISCORD_TOKEN or TELEGRAM_TOKEN in the environment or in .env, or try `formulabel chat`"
        )
    return makers


def _webhook(settings: Settings) -> Webhook | None:
    if not settings.webhook_url or not settings.webhook_secret:
        return None
    return Webhook(
        settings.webhook_url, settings.webhook_secret, settings.webhook_host, settings.webhook_port
    )


async def keep_running(
    make: AdapterMaker, conversation: Conversation, monitor: Monitor, stop: asyncio.Event
) -> None:
    """Return when `stop` is set, or when only the operator can help."""
    adapter = make(conversation)

    async def connected() -> bool:
        return adapter.connected

    monitor.checks[adapter.name] = connected
    pause = 1
    while not stop.is_set():
        try:
            await adapter.run(stop, announce)
            return
        except SetupError as error:
            log.error(str(error), extra={"platform": adapter.name})
            return
        except Exception:
            log.exception("Restarting a platform", extra={"platform": adapter.name, "pause": pause})
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), pause)
        pause = min(2 * pause, _LONGEST_PAUSE)
        adapter = make(conversation)


def announce(line: str) -> None:
    print(line, flush=True)
