"""The candidates that a page offers for a term."""

import binascii
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import quote, urljoin

from engine.search.pages.appraisal import Appraisal, appraise_picture, appraise_source, with_concepts
from engine.search.pages.flow import read_sections
from engine.search.pages.mentions import Mention, find_mentions
from engine.search.pages.ranking import LEAST_SCORE, score
from engine.search.pages.term import Term
from engine.search.source import Candidate
from engine.values import FoundFormula

# Of a page that is read for one term only.
MOST_APPRAISED, MOST_ANNOTATED, MOST_PICTURES = 25, 3, 6
# A displayed formula for the same symbol as the best one near it is often its other form.
OTHER_FORM = 0.35

_AT_BEST = Appraisal(None, "", 1, "", "")


@dataclass(frozen=True)
class Origin:
    """A page. `address` is its URL, or its path in a folder. `standing` is 1 for the first hit."""

    address: str
    source: str
    link: str | None
    title: str | None = None
    credit: str | None = None
    standing: float = 1


@dataclass(frozen=True)
class PageFindings:
    """`unread` are the promising formulas that the page has only as pictures, still to be fetched."""

    candidates: tuple[Candidate, ...]
    unread: tuple[Mention, ...]


def search_page(
    catalogues: tuple[str, ...], term: Term, origin: Origin, html: bytes, charset: str | None
) -> PageFindings:
    """Only what stands near the term is appraised: an article can have a thousand formulas."""
    mentions = find_mentions(read_sections(html, charset, origin.title))
    near = [(score(term, each, _AT_BEST), each) for each in mentions if term.may_be_in(each.context.words)]
    near.sort(key=lambda pair: -pair[0])
    appraised, unread = [], []
    for mention in [mention for promise, mention in near[:MOST_APPRAISED] if promise >= LEAST_SCORE / 2]:
        if appraisal := appraise_source(mention):
            appraised.append((mention, appraisal))
        elif wants_picture(mention):
            if not (data := embedded_picture(mention)):
                unread.append(mention)
            elif appraisal := appraise_picture(mention, data):
                appraised.append((mention, appraisal))
    appraised.sort(key=lambda pair: -score(term, *pair))
    for rank, (mention, appraisal) in enumerate(appraised[: MOST_ANNOTATED if term.concepts else 0]):
        appraised[rank] = mention, with_concepts(catalogues, appraisal)
    return PageFindings(tuple(candidates(term, origin, appraised)), tuple(unread[:MOST_PICTURES]))


def candidates(
    term: Term, origin: Origin, appraised: Sequence[tuple[Mention, Appraisal]]
) -> Iterator[Candidate]:
    scores = [score(term, mention, appraisal) for mention, appraisal in appraised]
    if not scores:
        return
    top = max(scores)
    leader, leading = appraised[scores.index(top)]
    for points, (mention, appraisal) in zip(scores, appraised, strict=True):
        alike = appraisal.subject and appraisal.subject == leading.subject
        if alike and mention.heading == leader.heading and mention.displayed and not mention.aside:
            points += OTHER_FORM * appraisal.worth * (top - points)
        if points >= LEAST_SCORE:
            found = _found(term, origin, mention, appraisal)
            yield Candidate(found, origin.standing * points, appraisal.fingerprint, appraisal.picture)


def wants_picture(mention: Mention) -> bool:
    return mention.latex is None and mention.picture is not None


def embedded_picture(mention: Mention) -> bytes | None:
    header, _, content = (mention.picture or "").partition(",")
    try:
        return binascii.a2b_base64(content) if header.startswith("data:image/") else None
    except ValueError:
        return None


def picture_address(origin: Origin, mention: Mention) -> str | None:
    if not mention.picture or mention.picture.startswith("data:"):
        return None
    try:
        return urljoin(origin.address, mention.picture.strip())
    except ValueError:
        return None


def _found(term: Term, origin: Origin, mention: Mention, appraisal: Appraisal) -> FoundFormula:
    """Named by the annotator only where it agrees with the term, and otherwise by the page's own heading."""
    name = next((concept for concept in appraisal.concepts if concept in term.concepts), mention.heading)
    link = f"{origin.link}#{quote(mention.anchor)}" if origin.link and mention.anchor else origin.link
    return FoundFormula(
        name=name or origin.source,
        source=origin.source,
        link=link,
        latex=appraisal.latex,
        page=origin.address,
        image=picture_address(origin, mention),
        credit=origin.credit,
    )
