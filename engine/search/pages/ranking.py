"""How well a formula on a page answers a term.

The published signals are here in graded form: a line of its own, the term close by, a meaningful
formula, and being the first such. The weights were set on the pages that `docs/search.md` names.
"""

from itertools import takewhile

from engine.search.pages.appraisal import Appraisal
from engine.search.pages.mentions import DISPLAY, MARKS, STATEMENT, STOP, SYMBOL, Mention
from engine.search.pages.term import Term
from engine.search.words import KINDS, SMALL, listed

LEAST_SCORE = 0.05

# What each kind of evidence adds.
LEAD_IN = 0.6
SUBJECT = 0.55
NAMED_AFTER = 0.35
GLOSS = 0.55
SCATTERED = 0.1
OWN_WORDS = 0.3
ANNOTATOR = 0.5
# What is left of it for each thing that stands between the term and the formula.
PAST_SENTENCE, PAST_DISPLAY, PAST_STATEMENT, PAST_HEADING = 0.7, 0.45, 0.9, 0.4
PAST_WORD, PAST_SMALL_WORD = 0.975, 0.995
# What is left where the term is one of a formula's ingredients: "where ν is the viscosity".
INGREDIENT = 0.35
# What is left of the sum.
IN_RUNNING_TEXT, NOT_DEFINING, DIGRESSING, ASIDE, NAMED_OTHERWISE = 0.7, 0.8, 0.7, 0.55, 0.8

_DEFINING = listed("defining")
_DIGRESSING = listed("digressing")
_NAMING = listed("naming")
_NO_SUBJECT = SMALL | KINDS | MARKS | listed("neutral") | listed("plain_headings")
_PAST = {STOP: PAST_SENTENCE, DISPLAY: PAST_DISPLAY, STATEMENT: PAST_STATEMENT}


def score(term: Term, mention: Mention, appraisal: Appraisal) -> float:
    context = mention.context
    before = context.before.split()
    sentence = _last_sentence(before)
    named = not term.concepts.isdisjoint(appraisal.concepts)
    lesser, greater = sorted((_in_headings(term, context.headings), _in_opening(term, context.opening)))
    evidence = (
        LEAD_IN * _leading_in(term, before)
        + SUBJECT * (0.75 * greater + 0.25 * lesser) / (1 + mention.place)
        + NAMED_AFTER * _named_after(term, context.after.split())
        + GLOSS * _in_gloss(term, context.gloss.split())
        + SCATTERED * term.phrases[0].is_among([*sentence, *" ".join(context.headings[:2]).split()])
    )
    own = _in_own_words(term, appraisal.words)
    evidence += own * min(OWN_WORDS, evidence) + ANNOTATOR * named
    asked = term.phrases[0].shares.keys()
    for applies, factor in (
        (not mention.displayed, IN_RUNNING_TEXT),
        (_DEFINING.isdisjoint(sentence[-6:]), NOT_DEFINING),
        (not _DIGRESSING.isdisjoint(set(sentence) - asked), DIGRESSING),
        (mention.aside, ASIDE),
        (bool(appraisal.concepts and term.concepts) and not named, NAMED_OTHERWISE),
        (not own and _names_another(term, appraisal.words), NAMED_OTHERWISE),
    ):
        evidence *= factor if applies else 1
    return evidence * appraisal.worth


def _leading_in(term: Term, before: list[str]) -> float:
    best = 0.0
    for found in term.occurrences(before):
        fit = found.fit
        for word in before[found.end :]:
            fit *= _PAST.get(word, PAST_SMALL_WORD if word in _NO_SUBJECT else PAST_WORD)
        looks_back = _follows_symbol(before, found.start) and STOP in before[found.end :]
        best = max(best, fit * (INGREDIENT if looks_back else 1))
    return best


def _in_headings(term: Term, headings: tuple[str, ...]) -> float:
    best = 0.0
    for depth, heading in enumerate(headings):
        words = heading.split()
        for found in term.occurrences(words):
            others = sum(
                word not in _NO_SUBJECT and word.isalpha()
                for word in words[: found.start] + words[found.end :]
            )
            best = max(best, found.fit * PAST_HEADING**depth * max(0.6, 0.9**others))
    return best


def _in_opening(term: Term, opening: str) -> float:
    sentence = list(takewhile(lambda word: word not in (STOP, DISPLAY), opening.split()))
    return max((found.fit * 0.98**found.start for found in term.occurrences(sentence)), default=0)


def _named_after(term: Term, after: list[str]) -> float:
    """As in "…, which is called the Reynolds number"."""
    best = 0.0
    for found in term.occurrences(after):
        between = after[: found.start]
        if DISPLAY not in between and STATEMENT not in between:
            naming = not _NAMING.isdisjoint(between) and not _follows_symbol(after, found.start)
            best = max(best, found.fit * 0.93 ** len(between) * (1.4 if naming else INGREDIENT))
    return min(best, 1)


def _in_gloss(term: Term, gloss: list[str]) -> float:
    """As in "the speed of sound c" or "c is the speed of sound", for a formula that gives c."""
    beside = (
        found.fit
        for found in term.occurrences(gloss)
        if _follows_symbol(gloss, found.start) or _next_is_symbol(gloss[found.end :])
    )
    return max(beside, default=0)


def _in_own_words(term: Term, words: str) -> float:
    if len(term.initials) > 1 and words == term.initials:
        return 1
    return term.fit(words.split())


def _names_another(term: Term, words: str) -> bool:
    """Whether a word on the formula's left, such as "precision", can be no abbreviation of the term."""
    return any(len(word) > 2 and word[0] not in term.initials for word in words.split()[:1])


def _follows_symbol(words: list[str], start: int) -> bool:
    return _next_is_symbol(words[:start][::-1])


def _next_is_symbol(words: list[str]) -> bool:
    telling = (
        word for word in words[:5] if word in (SYMBOL, STOP, DISPLAY, "and") or word not in _NO_SUBJECT
    )
    return next(telling, None) == SYMBOL


def _last_sentence(before: list[str]) -> list[str]:
    ends = [place for place, word in enumerate(before[:-1]) if word in (STOP, DISPLAY)]
    return before[ends[-1] + 1 :] if ends else before
