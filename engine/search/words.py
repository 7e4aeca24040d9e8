"""Text as words that compare equal whatever their case, accents, endings or spelling."""

import re
import tomllib
import unicodedata
from functools import lru_cache
from importlib.resources import files

import Stemmer

VOCABULARY = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text(encoding="utf-8"))

# Chinese, Japanese and Thai put no spaces between words, so each two neighbouring characters count as one.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"
_WORD = re.compile(
    rf"[{_UNSPACED}](?=([{_UNSPACED}]))|(?<![{_UNSPACED}])[{_UNSPACED}]|\d+(?:st|nd|rd|th)\b|\d+|[^\W\d_{_UNSPACED}]+"
)
_UNSEEN = re.compile(r"[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]|(?<=\w)['’‘`´ʼ]s\b")
_TIMES = re.compile(r"(?<=\d)x(?=\d)")
_SQUARED = re.compile(r"(?<=[^\W\d])\^?2(?!\d)")
_BRITISH = re.compile(r"(?<=\w{3}[iy])s(?=(?:e|es|ed|er|ing|ation|ations)$)")
_ASKING = re.compile(
    rf"\b(?:{'|'.join([*VOCABULARY['asking_phrases'], *VOCABULARY['asking'].split()])})\b", re.IGNORECASE
)
_PER_CENT = re.compile(r"(?<!\d)%(?= ?[A-Za-z])")
_UNSTEMMED = frozenset(VOCABULARY["unstemmed"].split())
_STEMMER = Stemmer.Stemmer("english")


def spelled(text: str) -> list[str]:
    """The words of a text in lower case, without accents or a possessive ending."""
    plain = _UNSEEN.sub("", unicodedata.normalize("NFKD", text.replace("´", "'")).casefold())
    words = _WORD.finditer(_SQUARED.sub(" squared ", _TIMES.sub(" ", unicodedata.normalize("NFC", plain))))
    return [word[0] + (word[1] or "") for word in words]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    if word in _UNSTEMMED:
        return word
    if len(word) == 1 and "α" <= word <= "ω":
        word = unicodedata.name(word).split()[-1].lower().replace("lamda", "lambda")
    return str(_STEMMER.stemWord(_BRITISH.sub("z", VOCABULARY["same"].get(word, word))))


def stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, spelled(text)))


def listed(name: str) -> frozenset[str]:
    """One of the lists in `vocabulary.toml`."""
    return frozenset(stems(VOCABULARY[name]))


SMALL = listed("small")
KINDS = listed("kinds")


def asked_for(term: str) -> str:
    """A term without the question around it."""
    return _ASKING.sub(" ", _PER_CENT.sub("percent ", term.strip(" ?.!")))


def keywords(text: str) -> tuple[str, ...]:
    return tuple(word for word in stems(text) if word not in SMALL)
