"""The words beside an annotated formula."""

from collections.abc import Iterable, Sequence

from bot.text import Bold, Code, Line, Span, Text, clip, link, paragraphs
from engine.values import Annotation, Label, Letter

_CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"
_LONGEST_QUOTE = 60


def describe_annotations(annotations: Sequence[Annotation]) -> Text:
    """With no picture beside them, several are told apart by their formulas."""
    if len(annotations) == 1:
        return describe_annotation(annotations[0])
    return paragraphs(
        numbered(number, ((Code(clip(each.text, 200)),), *describe_annotation(each)))
        for number, each in enumerate(annotations, 1)
    )


def describe_annotation(annotation: Annotation) -> Text:
    """The names of the whole, then those of the parts in the order of their marks."""
    labels = in_reading_order(annotation.labels)
    explained: set[str] = set()
    sections = []
    for label in labels:
        letters = [letter for letter in label.letters if label.whole or letter.symbol not in explained]
        explained.update(letter.symbol for letter in letters)
        sections.append(_describe_label(label) + describe_letters(letters))
    if not labels:
        sections.append((("I don't know a name for this formula or its parts.",),))
    if annotation.opaque:
        pieces = "one piece" if annotation.opaque == 1 else f"{annotation.opaque} pieces"
        sections.append(((f"I did not understand {pieces} of it.",),))
    return paragraphs(sections)


def in_reading_order(labels: Iterable[Label]) -> list[Label]:
    return sorted(labels, key=lambda label: (not label.whole, 0 if label.whole else label.number or 0))


def describe_letters(letters: Iterable[Letter]) -> Text:
    """A word that stands for itself, as in `density = mass / volume`, needs no line."""
    return tuple(
        ("• ", Code(clip(each.symbol, _LONGEST_QUOTE)), f": {each.meaning}")
        for each in letters
        if each.symbol.casefold() != each.meaning.casefold()
    )


def name_line(label: Label) -> Line:
    """The name, and how far it can be trusted."""
    if label.certainty == "is":
        return (Bold(label.name),)
    difference = (f", which {clip(label.difference, 200)}",) if label.difference else ()
    return ("Resembles ", Bold(label.name), *difference)


def mark(label: Label) -> str:
    """The label's number as the picture shows it and a space, or nothing if it has none."""
    if label.number is None:
        return ""
    return f"{_CIRCLED[label.number - 1]} " if 1 <= label.number <= len(_CIRCLED) else f"({label.number}) "


def numbered(number: int, text: Text) -> Text:
    return ((Bold(f"{number}."), " ", *text[0]), *text[1:])


def sentence(words: str) -> str:
    words = words.strip()
    return words if words.endswith((".", "?", "!", "…")) else words + "."


def _describe_label(label: Label) -> Text:
    part: tuple[Span, ...] = ()
    if not label.whole:
        part = (Code(clip(label.text or label.latex, _LONGEST_QUOTE)), ": ")
    return (
        (mark(label), *part, *name_line(label)),
        (f"{sentence(label.meaning)} ", link("Read more", label.link)),
    )
