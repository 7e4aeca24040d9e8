"""The slash commands and the message menu."""

from collections.abc import Awaitable, Callable

import discord
from discord import app_commands

from adapters.discord.incoming import MENU_NAME, content_of, origin_of, whole_content
from bot.conversation import Conversation
from bot.requests import Content, Message, Request, Visibility
from bot.routes import COMMANDS

Accept = Callable[[Request, discord.Interaction], Awaitable[None]]

_CHOICE_LIMIT = 100
_MOST_CHOICES = 25
_HIDING = {"private": "Only you see the answer", "spoiler": "Hide the answer until it is clicked"}


def command_tree(
    client: discord.Client, conversation: Conversation, accept: Accept
) -> app_commands.CommandTree:
    """They work in servers and, for whoever adds the app to their account, everywhere."""
    tree = app_commands.CommandTree(
        client,
        allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=True),
    )

    async def ask(
        interaction: discord.Interaction, name: str, content: Content, visibility: Visibility
    ) -> None:
        await accept(Message(origin_of(interaction), name, content, visibility=visibility), interaction)

    @tree.command(description=COMMANDS["annotate"].summary)
    @app_commands.describe(formula="Typed text, LaTeX or MathML", file="A picture or a text file", **_HIDING)
    async def annotate(
        interaction: discord.Interaction,
        formula: str = "",
        file: discord.Attachment | None = None,
        private: bool = False,
        spoiler: bool = False,
    ) -> None:
        content = content_of(formula, [file] if file else [])
        await ask(interaction, "annotate", content, _visibility(private, spoiler))

    @tree.command(description=COMMANDS["formulas"].summary)
    @app_commands.describe(term="Such as: kernel density estimation", **_HIDING)
    async def formulas(
        interaction: discord.Interaction, term: str, private: bool = False, spoiler: bool = False
    ) -> None:
        await ask(interaction, "formulas", Content(term), _visibility(private, spoiler))

    @formulas.autocomplete("term")
    async def suggest(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        names = [name[:_CHOICE_LIMIT] for name in await conversation.suggest(origin_of(interaction), typed)]
        return [app_commands.Choice(name=name, value=name) for name in names[:_MOST_CHOICES]]

    @tree.context_menu(name=MENU_NAME)
    async def explain(interaction: discord.Interaction, message: discord.Message) -> None:
        await ask(interaction, "annotate", whole_content(message), "public")

    def add_bare_command(name: str) -> None:
        @tree.command(name=name, description=COMMANDS[name].summary)
        async def bare(interaction: discord.Interaction) -> None:
            await ask(interaction, name, Content(), "private")

    for name in ("help", "start", "settings", "forget"):
        add_bare_command(name)
    return tree


def _visibility(private: bool, spoiler: bool) -> Visibility:
    return "private" if private else "spoiler" if spoiler else "public"
