"""Run the bot on Discord."""

import asyncio
from http import HTTPStatus

import aiohttp
import discord

from adapters.base import Adapter, Announce, SetupError, unless_stopped
from adapters.discord.commands import command_tree
from adapters.discord.connection import TOKEN_REFUSED, count_shards, invite_link, make_client
from adapters.discord.incoming import read_component, read_message
from adapters.discord.interaction_responder import InteractionResponder
from adapters.discord.message_responder import MessageResponder
from bot.conversation import Conversation
from bot.replies import Responder
from bot.requests import Request

_PASSING_FAULTS = (aiohttp.ClientError, OSError, discord.DiscordServerError)
_AUTHENTICATION_FAILED = 4004


class DiscordAdapter(Adapter):
    """`read_messages` asks for the message-content intent, which unprompted picture checks need."""

    name = "Discord"

    def __init__(
        self,
        conversation: Conversation,
        token: str,
        *,
        api_url: str | None = None,
        read_messages: bool = False,
    ) -> None:
        super().__init__(conversation)
        self._token = token
        self._api_url = api_url
        self._read_messages = read_messages
        self._accepted: set[asyncio.Task[None]] = set()
        self._stopping = False

    async def _serve(self, stop: asyncio.Event, announce: Announce) -> None:
        try:
            if client := await unless_stopped(stop, self._keep_trying(self._sign_in, _PASSING_FAULTS)):
                await self._stay_connected(client, stop, announce)
        except discord.PrivilegedIntentsRequired:
            raise SetupError(
                "Discord refused the message intent. Turn on Message Content Intent in the Developer Portal "
                "(Bot), or stop asking to read messages."
            ) from None
        except discord.ConnectionClosed as error:
            # A fresh start can mend the others, such as a bot that has outgrown its shards.
            if error.code != _AUTHENTICATION_FAILED:
                raise
            raise SetupError(TOKEN_REFUSED) from None
        except discord.HTTPException as error:
            if error.status == HTTPStatus.TOO_MANY_REQUESTS:
                raise  # it passes, so the platform starts again later
            raise SetupError(f"Discord refused the bot's set-up: {error}") from None

    async def _sign_in(self) -> discord.Client:
        client = make_client(
            await count_shards(self._token, self._api_url), read_messages=self._read_messages
        )
        tree = command_tree(client, self._conversation, self._accept_interaction)
        try:
            await client.login(self._token)
            await tree.sync()
        except BaseException:
            await client.close()
            raise
        return client

    async def _stay_connected(self, client: discord.Client, stop: asyncio.Event, announce: Announce) -> None:
        self._listen(client, announce)
        gateway = asyncio.create_task(client.connect())
        try:
            await unless_stopped(stop, asyncio.wait([gateway]))
            if gateway.done():
                gateway.result()
        finally:
            # The gateway stays open meanwhile, so that newcomers hear why they get no answer.
            self._stopping = True
            await asyncio.gather(*self._accepted, return_exceptions=True)
            await client.close()
            gateway.cancel()
            await asyncio.gather(gateway, return_exceptions=True)

    def _listen(self, client: discord.Client, announce: Announce) -> None:
        announced = False

        @client.event
        async def on_connect() -> None:
            nonlocal announced
            self.connected = True
            if not announced:
                announced = True
                announce(
                    f"Discord: ready as {client.user}. Invite it: {invite_link(client.application_id or 0)}"
                )

        @client.event
        async def on_resumed() -> None:
            self.connected = True

        @client.event
        async def on_disconnect() -> None:
            self.connected = False

        @client.event
        async def on_message(message: discord.Message) -> None:
            if client.user and (request := read_message(message, client.user)):
                await self._accept(
                    request, MessageResponder(client, message, asked=request.address == "asked")
                )

        @client.event
        async def on_raw_message_edit(edit: discord.RawMessageUpdateEvent) -> None:
            # A link preview, a pin or a new thread updates a message that nobody has edited.
            if edit.message.edited_at:
                await on_message(edit.message)

        @client.event
        async def on_interaction(interaction: discord.Interaction) -> None:
            if request := read_component(interaction):
                await self._accept_interaction(request, interaction)

    async def _accept_interaction(self, request: Request, interaction: discord.Interaction) -> None:
        await self._accept(request, InteractionResponder(interaction))

    async def _accept(self, request: Request, responder: Responder) -> None:
        if self._stopping:
            await self._conversation.turn_away(request, responder)
            return
        task = asyncio.create_task(self._conversation.handle(request, responder))
        self._accepted.add(task)
        task.add_done_callback(self._accepted.discard)
        await task
