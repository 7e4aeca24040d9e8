"""Which command answers which request."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import assert_never

from bot import actions
from bot.commands import annotate, ask, copy, delete, explain, formulas, settings
from bot.commands.help import show_help
from bot.context import Context, Outcome
from bot.errors import UnknownCommandError
from bot.files import is_picture
from bot.requests import Message, Visibility
from bot.store import Answer, Store

# As a reply to the bot, "+1", "10/10" and "<3" are not meant as maths.
_REACTION = re.compile(r"[^=^\\]{0,6}")


@dataclass(frozen=True)
class Command:
    """`summary` is for the platforms' menus. One that `uses_engine` takes a while, so it is acknowledged."""

    summary: str
    run: Callable[[Context, Message], Awaitable[Outcome]]
    uses_engine: bool = False
    visibility: Visibility | None = None


COMMANDS = {
    "annotate": Command("Name a formula and its parts, from text or a picture", ask.annotate, True),
    "formulas": Command("Find the formulas for a term", formulas.formulas, True),
    "private": Command("Ask, and get the answer privately", ask.ask, True, "private"),
    "spoiler": Command("Ask, and get the answer hidden as a spoiler", ask.ask, True, "spoiler"),
    "settings": Command("Light or dark pictures, and picture checks in this chat", settings.show_settings),
    "forget": Command("Erase what the bot keeps about you", settings.forget),
    "help": Command("What the bot can do, with examples", show_help),
    "start": Command("Get started, with examples", show_help),
}


@dataclass(frozen=True)
class Route:
    """A request, bound to its command. `name` is for logs and metrics, so it never comes from the user."""

    name: str
    run: Callable[[Context], Awaitable[Outcome]]
    uses_engine: bool = False
    visibility: Visibility = "public"


def route_message(message: Message, store: Store) -> Route | None:
    """None for a message that is not the bot's business."""

    def bound(name: str, command: Command) -> Route:
        visibility = command.visibility or message.visibility
        return Route(name, lambda context: command.run(context, message), command.uses_engine, visibility)

    content = message.content
    if message.address == "overheard":
        wanted = any(map(is_picture, content.attachments)) and store.is_watched(message.origin)
        return bound("overheard", Command("", ask.overhear, True)) if wanted else None
    if message.command in COMMANDS:
        return bound(message.command, COMMANDS[message.command])
    if message.command:
        return Route("unknown", _refuse_command)
    if message.address == "replied":
        chatter = not content.attachments and _REACTION.fullmatch(content.text)
        return None if chatter else bound("replied", Command("", ask.follow_up, True))
    if content.text.strip() or content.attachments or message.quoted:
        return bound("message", Command("", ask.ask, True))
    return bound("help", COMMANDS["help"])


def route_press(action: actions.Action, answer: Answer) -> Route:
    """What a button brings is as hidden as the answer that it belongs to."""
    route = Route(type(action).__name__.lower(), partial(_act, action, answer), visibility=answer.visibility)
    return replace(route, uses_engine=isinstance(action, actions.Annotate | actions.Explain | actions.Search))


async def _act(action: actions.Action, answer: Answer, context: Context) -> Outcome:
    match action:
        case actions.Annotate():
            return await annotate.annotate_again(context, action)
        case actions.Explain():
            return await explain.explain(context, action)
        case actions.Search():
            return await formulas.search(context, action)
        case actions.Copy():
            return copy.copy(context, action)
        case actions.Correct():
            return copy.correct(context, action)
        case actions.SetTheme():
            return await settings.set_theme(context, action, answer)
        case actions.SetWatching():
            return await settings.set_watching(context, action, answer)
        case actions.Forget():
            return await settings.forget(context)
        case actions.Delete():
            await delete.delete(context, answer)
            return None
    assert_never(action)


async def _refuse_command(_: Context) -> Outcome:
    raise UnknownCommandError
