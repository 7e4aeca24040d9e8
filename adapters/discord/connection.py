"""Sign in to Discord, and choose the client that suits the bot's size."""

import discord
from discord.gateway import DiscordWebSocket
from discord.http import Route
from yarl import URL

from adapters.base import SetupError

TOKEN_REFUSED = "Discord refused the token. Copy a new one from the Developer Portal (Bot, Reset Token)."

_API_URL = "https://discord.com"
_API_PATH = "/api/v10"
_PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)


async def count_shards(token: str, api_url: str | None) -> int:
    """Check the token, and ask the server where its gateway is and how many shards to open there."""
    # The library has no public setting for either address.
    Route.BASE = (api_url or _API_URL).rstrip("/").removesuffix(_API_PATH) + _API_PATH
    # Or else every start warns that the libraries for voice are missing.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        try:
            await client.login(token)
        except discord.LoginFailure:
            raise SetupError(TOKEN_REFUSED) from None
        shards, gateway, starts = await client.http.get_bot_gateway()
    if starts["remaining"] < shards:
        minutes = starts["reset_after"] // 60_000 + 1
        raise SetupError(f"Discord would reset the token at one more connection. Wait {minutes} minutes.")
    DiscordWebSocket.DEFAULT_GATEWAY = URL(gateway)
    return shards


def make_client(shards: int, *, read_messages: bool) -> discord.Client:
    """With no cache of messages, and no mention that pings."""
    intents = discord.Intents(guilds=True, messages=True, message_content=read_messages)
    mentions = discord.AllowedMentions.none()
    if shards == 1:
        return discord.Client(intents=intents, allowed_mentions=mentions, max_messages=None)
    return discord.AutoShardedClient(
        intents=intents, allowed_mentions=mentions, max_messages=None, shard_count=shards
    )


def invite_link(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=_PERMISSIONS)
