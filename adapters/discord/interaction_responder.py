"""Answers to slash commands, menus, buttons and forms."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import discord

from adapters.discord.faults import ALREADY_ANSWERED, giving_up
from adapters.discord.markup import markdown
from adapters.discord.outgoing import CONTENT_LIMIT, compose, correction_form
from bot.replies import Power, Reply
from bot.requests import Visibility
from bot.text import Text


class InteractionResponder:
    """Every answer is the interaction's one original response, so a retry can never post it twice."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._acknowledged = False

    @asynccontextmanager
    async def working(self, visibility: Visibility) -> AsyncIterator[None]:
        await self._acknowledge(visibility)
        yield

    async def send(self, reply: Reply, visibility: Visibility, replacing: Sequence[str]) -> Sequence[str]:
        if reply.draft and not self._acknowledged:
            with giving_up():
                await self._interaction.response.send_modal(correction_form(reply.draft))
            return ()
        await self._acknowledge(visibility, in_place=bool(replacing))
        outgoing = await compose(reply, spoiler=visibility == "spoiler")
        with giving_up():
            message = await self._interaction.edit_original_response(
                content=outgoing.content,
                embeds=outgoing.embeds,
                attachments=outgoing.files,
                view=outgoing.view,
            )
        return (f"{self._interaction.channel_id}/{message.id}",)

    async def notify(self, notice: Text) -> None:
        text = markdown(notice, CONTENT_LIMIT)
        with giving_up():
            if self._acknowledged:
                await self._interaction.edit_original_response(content=text)
            else:
                await self._interaction.response.send_message(text, ephemeral=True)

    async def delete(self, messages: Sequence[str]) -> None:
        # This needs no permission, so it also works where only a user has installed the app.
        await self._acknowledge("public", in_place=True)
        with giving_up():
            await self._interaction.delete_original_response()

    async def may(self, power: Power) -> bool:
        permissions = self._interaction.permissions
        return permissions.manage_messages if power == "moderate" else permissions.manage_channels

    async def sees_pictures(self) -> bool:
        in_server = self._interaction.guild_id is not None and self._interaction.is_guild_integration()
        return in_server and self._interaction.client.intents.message_content

    async def _acknowledge(self, visibility: Visibility, *, in_place: bool = False) -> None:
        """`in_place` makes the button's own message the response."""
        if self._acknowledged:
            return
        self._acknowledged = True
        # What a button brings is for whoever pressed it, which keeps the channel clear.
        ephemeral = visibility == "private" or self._interaction.type is discord.InteractionType.component
        with giving_up():
            try:
                await self._interaction.response.defer(ephemeral=ephemeral, thinking=not in_place)
            except discord.HTTPException as error:
                # The library's retry after a 5xx finds that the first try had arrived.
                if error.code != ALREADY_ANSWERED:
                    raise
