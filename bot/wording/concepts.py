"""The words that explain one concept in depth."""

from bot.text import Bold, Code, Text, link, paragraphs
from bot.wording.labels import describe_letters, sentence
from engine.values import Explanation


def describe_concept(explanation: Explanation) -> Text:
    """Its forms are spelled out only when there is no picture of them."""
    heading: Text = (
        (Bold(explanation.name), f" ({explanation.field})"),
        (f"{sentence(explanation.meaning)} ", link("Read more", explanation.link)),
    )
    forms = () if explanation.png else tuple((Code(form),) for form in explanation.forms)
    lists = (("Also called", explanation.aliases), ("Related", explanation.related))
    return paragraphs(
        (
            heading,
            forms,
            describe_letters(explanation.letters),
            tuple((f"{title}: {', '.join(names)}.",) for title, names in lists if names),
        )
    )
