"""Random letters, numbers and words: what the grammar builds its formulas from."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from random import Random
from string import ascii_lowercase, ascii_uppercase
from typing import TypeVar

from engine.notation.layout import (
    Font,
    Node,
    Row,
    Scripts,
    Symbol,
)
from engine.vision.reader.alphabet import LETTERS

T = TypeVar("T")

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
_ALPHABETS = {
    ascii_lowercase + "xxxyntfabk": 10,
    ascii_uppercase: 5,
    LETTERS[52:-4] + "αβθλμπσωρ": 4,
    LETTERS[-4:] + "ℓℏ∞∞∅": 0.3,
}
_FONTS: dict[Font, float] = {"": 86, "bold": 10, "upright": 2, "sans": 0.4, "fraktur": 0.4, "mono": 0.2}


def signs(text: str) -> Row:
    return tuple(Symbol(sign, "operator") for sign in text)


class Lexicon:
    def __init__(self, random: Random) -> None:
        self._random = random

    def letter(self) -> Symbol:
        if self._chance(0.035):
            return Symbol(
                self._random.choice(ascii_uppercase), "letter", self._pick({"script": 3, "blackboard": 2})
            )
        if self._chance(0.003):
            return Symbol(self._random.choice("RI"), "letter", "fraktur")
        text = self._random.choice(self._pick(_ALPHABETS))
        return Symbol(text, "operator") if text in "∞∅" else Symbol(text, "letter", self._pick(_FONTS))

    def number(self) -> Symbol:
        whole = str(self._random.randrange(self._pick({3: 5, 10: 5, 100: 1.5, 10_000: 0.6})))
        decimals = f".{self._random.randrange(self._pick({10: 2, 100: 2, 10_000: 1}))}"
        return Symbol(whole + decimals * self._chance(0.1), "number")

    def _pick(self, weights: dict[T, float]) -> T:
        return self._random.choices(list(weights), list(weights.values()))[0]

    def _build(self, weights: dict[Callable[[], Row], float]) -> Row:
        return self._pick(weights)()

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _maybe(self, probability: float, build: Callable[[], Node]) -> Row:
        return (build(),) if self._chance(probability) else ()

    def _any(self, kind: str) -> str:
        word: str = self._random.choice(_WORDS[kind].split())
        return word.replace("_", " ")

    def _word(self) -> Symbol:
        alphabet = self._pick({ascii_lowercase + "aeiourstnl" * 2: 3, ascii_uppercase: 1})
        word = "".join(self._random.choices(alphabet, k=self._random.randint(2, 6)))
        return Symbol(
            word.capitalize() if self._chance(0.2) else word, "name", self._pick({"": 12, "mono": 1})
        )

    def _spelled(self, word: str) -> Row:
        """A word as authors write it: upright, or carelessly as a product of letters."""
        if self._chance(0.5):
            return (Symbol(word, "name"),)
        return tuple(Symbol(letter, "letter") for letter in word)

    def _prose(self, most: int) -> str:
        kinds = [self._pick({"prose": 3, "labels": 1}) for _ in range(self._random.randint(1, most))]
        return " ".join(self._word().text if self._chance(0.1) else self._any(kind) for kind in kinds)

    def _power_of_ten(self) -> Scripts:
        exponent = *signs("−" * self._chance(0.6)), Symbol(str(self._random.randint(1, 34)), "number")
        return Scripts(Symbol("10", "number"), sup=exponent)
