"""Answers to direct messages and mentions."""

import contextlib
from collections.abc import Sequence

import discord

from adapters.discord.faults import CANNOT_MESSAGE_USER, giving_up
from adapters.discord.markup import markdown
from adapters.discord.outgoing import CONTENT_LIMIT, compose
from adapters.typing_sign import showing
from bot.errors import NoPrivateChatError, UndeliverableError
from bot.replies import Power, Reply
from bot.requests import Visibility
from bot.text import Text

_TYPING_SECONDS = 8  # the sign lasts for 10
_NEEDED = {"attach_files": "Attach Files", "embed_links": "Embed Links"}


class MessageResponder:
    """A message is named "channel/message". `asked` is false for a picture that was only overheard."""

    def __init__(self, client: discord.Client, message: discord.Message, *, asked: bool) -> None:
        self._client = client
        self._message = message
        self._asked = asked

    def working(self, visibility: Visibility) -> contextlib.AbstractAsyncContextManager[None]:
        return showing(self._show_typing, _TYPING_SECONDS)

    async def send(self, reply: Reply, visibility: Visibility, replacing: Sequence[str]) -> Sequence[str]:
        privately = visibility == "private" and self._message.guild is not None
        if not privately:
            await self._check_permissions()
        with giving_up():
            channel = await self._message.author.create_dm() if privately else self._message.channel
            for name in replacing:
                with contextlib.suppress(discord.NotFound):
                    if await self._replace(name, channel.id, reply, visibility):
                        return (name,)
            outgoing = await compose(reply, spoiler=visibility == "spoiler")
            try:
                sent = await channel.send(
                    outgoing.content,
                    embeds=outgoing.embeds,
                    files=outgoing.files,
                    view=outgoing.view,
                    reference=None if privately else self._reference(),  # type: ignore[arg-type]
                )
            except discord.Forbidden as error:
                if privately and error.code == CANNOT_MESSAGE_USER:
                    raise NoPrivateChatError from None
                raise
        return (f"{channel.id}/{sent.id}",)

    async def notify(self, notice: Text) -> None:
        if self._permissions().send_messages:
            with giving_up():
                text = markdown(notice, CONTENT_LIMIT)
                await self._message.channel.send(text, reference=self._reference())  # type: ignore[arg-type]

    async def delete(self, messages: Sequence[str]) -> None:
        for name in messages:
            with giving_up(), contextlib.suppress(discord.NotFound):
                await self._named(name).delete()

    async def may(self, power: Power) -> bool:
        """Only a button can delete or configure, and a press is an interaction."""
        return False

    async def sees_pictures(self) -> bool:
        return self._client.intents.message_content

    async def _replace(self, name: str, channel: int, reply: Reply, visibility: Visibility) -> bool:
        """Edit the earlier answer; or delete it, if the new one belongs in another channel."""
        earlier = self._named(name)
        if earlier.channel.id != channel:
            await self.delete([name])
            return False
        outgoing = await compose(reply, spoiler=visibility == "spoiler")
        await earlier.edit(
            content=outgoing.content, embeds=outgoing.embeds, attachments=outgoing.files, view=outgoing.view
        )
        return True

    async def _show_typing(self) -> None:
        if self._permissions().send_messages:
            with giving_up():
                await self._message.channel.typing()

    async def _check_permissions(self) -> None:
        """Asked beforehand, because Discord bans an address that is refused too often."""
        permissions = self._permissions()
        missing = " and ".join(title for flag, title in _NEEDED.items() if not getattr(permissions, flag))
        if not permissions.send_messages:
            raise UndeliverableError("the bot lacks the Send Messages permission")
        if missing:
            if self._asked:
                await self.notify(((f"I need {missing} in this channel. Ask an admin, or use /annotate.",),))
            raise UndeliverableError(f"the bot lacks the permission {missing}")

    def _permissions(self) -> discord.Permissions:
        guild, channel = self._message.guild, self._message.channel
        if guild is None or guild.me is None or isinstance(channel, discord.PartialMessageable):
            return discord.Permissions.all()
        permissions = channel.permissions_for(guild.me)
        if isinstance(channel, discord.Thread):
            permissions.send_messages = permissions.send_messages_in_threads
        return permissions

    def _reference(self) -> discord.MessageReference | None:
        if not self._permissions().read_message_history:
            return None
        return self._message.to_reference(fail_if_not_exists=False)

    def _named(self, name: str) -> discord.PartialMessage:
        channel, message = map(int, name.split("/"))
        return self._client.get_partial_messageable(channel).get_partial_message(message)
