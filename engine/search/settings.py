"""Where formulas are searched for."""

from dataclasses import dataclass
from pathlib import Path

# The local ones come first: where jobs run inline, their work then does not eat the others' time.
SOURCES = ("catalogue", "pages", "wikipedia", "web")
PRODUCT = "Formulabel"
MAX_TERM_LENGTH = 200
MAX_PAGE_BYTES = 8_000_000
MAX_PICTURE_BYTES = 500_000


@dataclass(frozen=True)
class SearchSettings:
    """`docs/search.md` says what each means.

    With no `sources`, the catalogue is searched, and so are the folder and SearXNG if they are given.
    `trusted` holds the private addresses, each with its port, from which a web page may still be fetched.
    """

    sources: tuple[str, ...] = ()
    pages: Path | None = None
    pages_url: str | None = None
    wikipedia_language: str = "en"
    wikipedia_url: str = "https://{language}.wikipedia.org"
    searxng_url: str | None = None
    contact: str | None = None
    deadline_seconds: float = 10
    trusted: tuple[tuple[str, int], ...] = ()

    @property
    def chosen(self) -> tuple[str, ...]:
        given = {"catalogue": True, "web": self.searxng_url, "pages": self.pages}
        return self.sources or tuple(source for source, value in given.items() if value)
