"""What Wikipedia and SearXNG have in common: a search that answers in JSON, and hits to read."""

import asyncio
import re
from collections.abc import Awaitable, Iterable
from http import HTTPStatus
from typing import TypeVar

from pydantic import BaseModel, ValidationError
from yarl import URL

from engine.errors import BusyError, JobFailedError, SourceError
from engine.search.settings import MAX_PAGE_BYTES
from engine.search.web.client import Client

Model = TypeVar("Model", bound=BaseModel)

WIKIPEDIA_CREDIT = "Wikipedia, CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/), typeset again"
# How much of its score a formula keeps for each hit above its page.
NEXT_HIT = 0.93

# Both have operators of their own. A "bang" even makes SearXNG redirect to another site.
_OPERATORS = re.compile(r"""[!:<>"~*?/\\|#]|(?<!\w)-""")
_ASKING = re.compile(r"^.*\bformulas? (?:for|of) (?:the |an? )?(?=\S)", re.IGNORECASE)


def plain_query(term: str) -> str:
    return _ASKING.sub("", " ".join(_OPERATORS.sub(" ", term).split()))


async def ask(client: Client, url: URL, model: type[Model], refused: str = "refused the request") -> Model:
    """`refused` says what a 403 means."""
    reply = await client.get(url, MAX_PAGE_BYTES)
    try:
        return model.model_validate_json(reply.body)
    except ValidationError:
        client.forget(url)
    if reply.status == HTTPStatus.OK:
        raise SourceError("gave an answer that could not be read")
    raise SourceError(
        refused if reply.status == HTTPStatus.FORBIDDEN else f"answered with error {reply.status}"
    )


async def failures_of(reads: Iterable[Awaitable[None]]) -> list[Exception]:
    """Run the reads at once. One that fails costs only itself."""
    failures: list[Exception] = []
    for outcome in await asyncio.gather(*reads, return_exceptions=True):
        if isinstance(outcome, SourceError):
            failures.append(outcome)
        elif isinstance(outcome, JobFailedError | BusyError):
            failures.append(SourceError("sent a page that could not be read"))
        elif outcome:
            raise outcome
    return failures
