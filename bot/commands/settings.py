"""Show and change a user's theme and a group's opt-in, and erase a user's data."""

from bot.actions import Forget, SetTheme, SetWatching
from bot.context import Context, Notice, Revision
from bot.errors import NotAllowedError
from bot.replies import Button, Card, Reply
from bot.requests import Message
from bot.store import BUTTON_HOURS, Answer
from bot.text import Bold, Line
from engine.values import Theme


async def show_settings(context: Context, _: Message | None = None) -> Reply:
    other: Theme = "dark" if context.theme == "light" else "light"
    lines: list[Line] = [("Your pictures: ", Bold(context.theme))]
    buttons = [Button(f"Use {other} pictures", SetTheme(other))]
    if not context.origin.direct:
        watched = context.store.is_watched(context.origin)
        lines.append(("Checking every picture posted here: ", Bold("on" if watched else "off")))
        if not await context.responder.sees_pictures():
            lines.append(
                (f"I cannot see pictures here unless I am asked. {context.origin.platform.to_see_pictures}",)
            )
        buttons.append(
            Button("Stop checking" if watched else "Check every picture", SetWatching(not watched))
        )
    lines.append(
        (f"I keep your choice of pictures, and for {BUTTON_HOURS} hours the formulas behind my buttons.",)
    )
    return Reply((Card(tuple(lines), buttons=(*buttons, Button("Erase my data", Forget()))),))


async def set_theme(context: Context, action: SetTheme, shown: Answer) -> Notice | Revision:
    context.store.set_theme(context.origin, action.theme)
    return await _confirm(context, shown, f"Your pictures are {action.theme} from now on.")


async def set_watching(context: Context, action: SetWatching, shown: Answer) -> Notice | Revision:
    if not await context.responder.may("configure"):
        raise NotAllowedError("only the admins of this chat can change that")
    context.store.set_watched(context.origin, action.watching)
    return await _confirm(context, shown, f"Checking every picture is {'on' if action.watching else 'off'}.")


async def forget(context: Context, _: Message | None = None) -> Notice:
    context.store.forget(context.origin)
    return Notice((("I erased your settings, and the formulas behind your buttons.",),))


async def _confirm(context: Context, shown: Answer, words: str) -> Notice | Revision:
    # The message shows its asker's settings, so anyone else's change is confirmed beside it.
    if shown.asker == context.origin.user:
        return Revision(await show_settings(context))
    return Notice(((words,),))
