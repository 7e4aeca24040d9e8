"""What the catalogue knows of one formula."""

from dataclasses import dataclass
from urllib.parse import urlencode


@dataclass(frozen=True, slots=True)
class Quantity:
    """What a letter stands for. `spellings` are LaTeX: the one in the forms, then other usual ones."""

    spellings: tuple[str, ...]
    meaning: str
    unit: str | None


@dataclass(frozen=True, slots=True)
class Role:
    """A part that has its name only inside a known whole, such as the prior in Bayes' theorem."""

    name: str
    forms: tuple[str, ...]
    meaning: str


@dataclass(frozen=True, slots=True)
class Mistake:
    """A wrong form that students often write. `difference` ends the sentence "Resembles …, which …"."""

    form: str
    difference: str


@dataclass(frozen=True, slots=True)
class Concept:
    name: str
    field: str
    meaning: str
    forms: tuple[str, ...]
    examples: tuple[str, ...]
    aliases: tuple[str, ...]
    letters: tuple[Quantity, ...]
    roles: tuple[Role, ...]
    mistakes: tuple[Mistake, ...]
    article: str
    identity: bool
    general: bool
    basic: bool
    ordered: bool
    place: str

    @property
    def link(self) -> str:
        """Wikipedia's search with `go` opens the article or else lists results, so it cannot go dead."""
        return "https://en.wikipedia.org/w/index.php?" + urlencode({"search": self.article, "go": "Go"})
