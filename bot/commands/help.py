"""Teach the bot by examples."""

from bot.actions import Annotate, Search
from bot.context import Context
from bot.replies import Button, Card, Reply
from bot.requests import Message
from bot.text import Bold, Code, Text, paragraphs

_FORMULA = "x = (-b ± sqrt(b^2-4ac))/(2a)"
_TERM = "kernel density estimation"
_EXAMPLES = (
    ("Try a formula", Annotate([(1, r"x=\frac{-b\pm\sqrt{b^2-4ac}}{2a}", None)])),
    ("Try one with a slip", Annotate([(1, r"x=\frac{-b\pm\sqrt{b^2+4ac}}{2a}", None)])),
    ("Try a search", Search(_TERM)),
)


async def show_help(context: Context, _: Message) -> Reply:
    platform = context.origin.platform
    where = "Here you need no command: just send a formula, a term or a picture."
    if not context.origin.direct:
        where = f"Here, ask with a command. {platform.to_point}"
    sections: tuple[Text, ...] = (
        ((Bold("Stuck on a formula? I name it and its parts."),),),
        (
            (Bold("Send a formula"), " as typed text, LaTeX or MathML:"),
            (Code(f"/annotate {_FORMULA}"),),
            (Bold("Send a picture"), " or a screenshot with ", Code("/annotate"), ", and I read it."),
            (Bold("Look one up"), " by its name:"),
            (Code(f"/formulas {_TERM}"),),
        ),
        (
            (where,),
            *platform.tips,
            (Code("/settings"), " has dark pictures. ", Code("/forget"), " erases what I keep about you."),
        ),
    )
    buttons = tuple(Button(label, action) for label, action in _EXAMPLES)
    return Reply((Card(paragraphs(sections), buttons=buttons),))
