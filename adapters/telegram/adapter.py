"""Run the bot on Telegram."""

import asyncio
import logging
import time
from collections import deque
from typing import Any
from urllib.parse import urlsplit

from telegram import LinkPreviewOptions, Update
from telegram.constants import ParseMode
from telegram.error import BadRequest, Conflict, InvalidToken, NetworkError, RetryAfter, TelegramError
from telegram.ext import Application, ApplicationBuilder, Defaults, TypeHandler, Updater

from adapters.base import Adapter, Announce, SetupError, unless_stopped
from adapters.telegram.gathering import Gatherer
from adapters.telegram.incoming import TELEGRAM, origin_of, read_message
from adapters.telegram.inline import answer_inline
from adapters.telegram.responder import TelegramResponder
from adapters.telegram.transport import Transport
from adapters.telegram.webhook import Webhook
from bot.conversation import Conversation
from bot.requests import Press
from bot.routes import COMMANDS

logger = logging.getLogger(__name__)

App = Application[Any, Any, Any, Any, Any, Any]

_API_URL = "https://api.telegram.org"
_UPDATES = (Update.MESSAGE, Update.EDITED_MESSAGE, Update.CALLBACK_QUERY, Update.INLINE_QUERY)
# Far above what the conversation admits, so that "busy" never waits behind the work.
_UPDATES_AT_ONCE = 4096
_TRIES = 5
_CHECK_SECONDS = 30
# One conflict is normal while a restart overlaps the old process. This many in a minute are not.
_CONFLICTS = 3


class TelegramAdapter(Adapter):
    """Polls for updates unless given a `webhook`. When `paced`, it sends 30 messages a second at most."""

    name = "Telegram"

    def __init__(
        self,
        conversation: Conversation,
        token: str,
        *,
        api_url: str | None = None,
        webhook: Webhook | None = None,
        paced: bool = True,
    ) -> None:
        super().__init__(conversation)
        self._token = token
        self._api_url = (api_url or _API_URL).rstrip("/")
        self._webhook = webhook
        self._paced = paced
        self._gatherer = Gatherer()
        self._conflicts: deque[float] = deque(maxlen=_CONFLICTS)
        self._has_rival = asyncio.Event()

    async def _serve(self, stop: asyncio.Event, announce: Announce) -> None:
        app = self._build()
        updater = Updater(app.bot, app.update_queue)
        try:
            await unless_stopped(stop, self._stay_connected(app, updater, announce))
        except InvalidToken:
            # The library's own message holds the token.
            raise SetupError("Telegram refused the token. Get it again from @BotFather (/token).") from None
        finally:
            if updater.running:
                await asyncio.gather(updater.stop(), return_exceptions=True)
            if app.running:
                await app.stop()
            await app.shutdown()
            await app.bot.shutdown()

    def _build(self) -> App:
        app = (
            ApplicationBuilder()
            .token(self._token)
            .base_url(f"{self._api_url}/bot")
            .base_file_url(f"{self._api_url}/file/bot")
            .request(Transport(tries=_TRIES, paced=self._paced))
            .get_updates_request(Transport(tries=1))  # the library repeats a failed poll itself
            .defaults(Defaults(ParseMode.HTML, link_preview_options=LinkPreviewOptions(is_disabled=True)))
            .concurrent_updates(_UPDATES_AT_ONCE)
            .updater(None)
            .build()
        )
        app.add_handler(TypeHandler(Update, self._on_update))
        return app

    async def _stay_connected(self, app: App, updater: Updater, announce: Announce) -> None:
        await self._keep_trying(lambda: self._sign_in(app, updater), (NetworkError, RetryAfter))
        await app.start()
        self.connected = True
        link = app.bot.link
        announce(f"Telegram: ready as {app.bot.name}. Open {link}, or invite it: {link}?startgroup=true")
        # Neither polling nor a webhook reports a revoked token, or that Telegram is back.
        while await unless_stopped(self._has_rival, asyncio.sleep(_CHECK_SECONDS, result=True)):
            try:
                await app.bot.get_me()
                self.connected = True
            except (NetworkError, RetryAfter):
                self.connected = False
        raise SetupError(
            "Another program is using this Telegram token. Stop it, or give it a bot of its own."
        )

    async def _sign_in(self, app: App, updater: Updater) -> None:
        await app.initialize()
        await updater.initialize()
        await app.bot.set_my_commands([(name, command.summary) for name, command in COMMANDS.items()])
        if not (hook := self._webhook):
            await updater.start_polling(allowed_updates=_UPDATES, error_callback=self._on_polling_error)
            return
        try:
            await updater.start_webhook(
                hook.host,
                hook.port,
                urlsplit(hook.url).path,
                webhook_url=hook.url,
                secret_token=hook.secret,
                allowed_updates=_UPDATES,
            )
        except BadRequest as error:
            raise SetupError(f"Telegram refused the webhook: {error.message}") from None
        except OSError as error:
            raise SetupError(
                f"The webhook cannot listen on {hook.host}:{hook.port}: {error.strerror}"
            ) from None

    def _on_polling_error(self, error: TelegramError) -> None:
        logger.warning("Telegram: polling failed (%s); trying again", error.message)
        if isinstance(error, Conflict):
            self._conflicts.append(time.monotonic())
            if len(self._conflicts) == _CONFLICTS and self._conflicts[-1] - self._conflicts[0] < 60:
                self._has_rival.set()

    async def _on_update(self, update: Update, _: object) -> None:
        bot = update.get_bot()
        if update.inline_query:
            await answer_inline(self._conversation, update.inline_query)
        elif (query := update.callback_query) and query.message:
            responder = TelegramResponder(bot, query.message, query.from_user.id, query)
            press = Press(origin_of(query.from_user, query.message.chat), query.data or "")
            await self._conversation.handle(press, responder)
            await responder.answer_query()
        elif message := update.message or update.edited_message:
            if message.migrate_to_chat_id:
                self._conversation.move_chat(
                    TELEGRAM.name, str(message.chat_id), str(message.migrate_to_chat_id)
                )
            elif (pieces := await self._gatherer.gather(message)) and (
                request := read_message(pieces, bot.bot)
            ):
                await self._conversation.handle(
                    request, TelegramResponder(bot, pieces[0], int(request.origin.user))
                )
