"""Random formulas that look like maths and mean nothing, so that a reader must look and not guess."""

from engine.notation.layout import (
    Accent,
    Fenced,
    Fraction,
    Node,
    Ornament,
    Root,
    Row,
    Scripts,
    Space,
    Symbol,
    Table,
)
from engine.vision.reader.alphabet import BINARY_SIGNS, LARGE_SIGNS, ORNAMENTS, RELATION_SIGNS
from training.data.lexicon import Lexicon, signs

_ORNAMENTS: dict[Ornament, float] = dict(
    zip(ORNAMENTS, (6, 6, 4, 4, 1.5, 3, 0.4, 0.3, 0.6, 0, 0), strict=True)
)
_BRACKETS = {
    "()": 30,
    "[]": 6,
    "||": 6,
    "‖‖": 7,
    "{}": 2.5,
    "⟨⟩": 1.2,
    "⌊⌋": 1.2,
    "⌈⌉": 0.8,
    "[)": 0.2,
    "|⟩": 0.5,
}


class Grammar(Lexicon):
    """`depth` is how many more levels of fractions, brackets and scripts a part may have."""

    def formula(self) -> Row:
        return self._build({
            lambda: self._statement(2): 55,
            lambda: self._statement(3): 8,
            lambda: self._sum(2): 12,
            lambda: self._term(1): 8,
            lambda: (self._variable(0),): 14,
            lambda: self._list(1): 3,
            lambda: (*self._statement(1), *self._aside(), *self._statement(1)): 5,
            lambda: (*self._term(1), *signs("="), self._cases()): 3.5,
            lambda: (*self._term(1), *signs("="), self._matrix(), *self._maybe(0.3, self._matrix)): 3,
            lambda: (self._matrix(), *self._maybe(0.5, self._matrix), *signs("="), *self._term(1)): 1,
            lambda: (self._lines(),): 6,
            self._sentence: 6,
        })  # fmt: skip

    def _sentence(self) -> Row:
        """A formula in a line of text."""
        before = self._prose(4)
        after = self._maybe(0.6, lambda: Symbol(f" {self._prose(3)}", "text"))
        return (
            Symbol(f"{before.capitalize() if self._chance(0.5) else before} ", "text"),
            *self._statement(1),
            *after,
        )

    def _statement(self, depth: int) -> Row:
        row = self._term(depth - 1) if self._chance(0.7) else self._sum(depth)
        for _ in range(self._pick({1: 12, 2: 2, 3: 0.3})):
            rare = self._random.choice(RELATION_SIGNS)
            common = self._random.choice("<>≤≥≤≥≈≡∼≠∈→→←⇒⇔↔∝")
            row += signs(self._pick({"=": 10, common: 6, rare: 3, ":=": 0.6})) + self._sum(depth)
        return row

    def _sum(self, depth: int) -> Row:
        row = signs(self._pick({"": 40, "−": 5, "±": 0.4, "+": 0.3})) + self._term(depth)
        for _ in range(self._pick({0: 10, 1: 7, 2: 2, 3: 0.5})):
            sign = self._pick(
                {"+": 10, "−": 9, "·": 2, "×": 1.2, "/": 2, self._random.choice(BINARY_SIGNS + "⊗⊗⊕%"): 3}
            )
            if self._chance(0.04):
                row += signs(sign + self._random.choice("⋯…"))
            row += signs(sign) + self._term(depth)
        return row

    def _term(self, depth: int) -> Row:
        if self._chance(0.14):
            return (self.number(),)
        row = self._maybe(0.13, self.number)
        for _ in range(self._pick({1: 12, 2: 5, 3: 1})):
            row += self._factor(depth)
        return row

    def _factor(self, depth: int) -> Row:
        if depth <= 0 or self._chance(0.5):
            return (self._variable(depth),)
        inner = depth - 1
        return self._build({
            lambda: (Fraction(self._sum(inner), self._sum(inner)),): 9,
            lambda: (Fraction(self._term(depth), self._term(inner)),): 5,
            lambda: (self._scripted(self._fenced(self._sum(inner + self._chance(0.3))), inner, 0.3),): 10,
            lambda: (self._variable(depth), Fenced("(", self._list(inner), ")")): 12,
            lambda: self._function(inner): 6,
            lambda: (Root(self._sum(inner + self._chance(0.3)), self._index(0) * self._chance(0.12)),): 4,
            lambda: self._large(inner): 7,
            lambda: self._derivative(inner): 4,
            lambda: (Scripts(Symbol("e", "letter"), sup=self._sum(inner)),): 2,
            lambda: (self._word(),): 2,
            lambda: (self.number(), *signs(self._pick({"%": 2, ".": 1}))): 1,
            lambda: self._rarity(inner): 4,
        })  # fmt: skip

    def _variable(self, depth: int) -> Node:
        node: Node = self.letter()
        if self._chance(0.1):
            if self._chance(0.2):
                return Accent((self._scripted(node, 0, 1),), self._pick(_ORNAMENTS))
            node = Accent((node,), self._pick(_ORNAMENTS))
        node = self._scripted(node, depth, 0.5 if depth >= 0 else 0.18)
        return (
            self._scripted(node, 0, 0.07)
            if isinstance(node, Scripts) and not (node.sub and node.sup)
            else node
        )

    def _scripted(self, base: Node, depth: int, probability: float) -> Node:
        if depth < -1 or not self._chance(probability):
            return base
        sides = self._pick({"_": 2 if isinstance(base, Fenced) else 11, "^": 6, "_^": 3})
        sub = self._index(depth) if "_" in sides else ()
        return Scripts(base, sub, self._exponent(depth) if "^" in sides else ())

    def _small(self, depth: int) -> Row:
        """One letter or digit of a script, which may have a script of its own."""
        if self._chance(0.35):
            return (Symbol(self._random.choice("0001112223456789"), "number"),)
        letter = Symbol(self._random.choice("iijknmt"), "letter") if self._chance(0.4) else self.letter()
        return (self._scripted(letter, min(depth, 0) - 1, 0.2),)

    def _index(self, depth: int) -> Row:
        return self._build({
            lambda: self._small(depth): 22,
            lambda: self._small(depth) + self._small(-1): 5,
            lambda: self._small(depth) + signs(self._random.choice("+−")) + self._small(-1): 3.5,
            lambda: self._small(-1) + signs(",") + self._index(depth): 3,
            lambda: self._spelled(self._any("labels")): 2.5,
            lambda: (self._word(),): 0.6,
            self._crowded: 2,
            lambda: (self.number(),): 1.5,
            lambda: (Fenced("(", self._index(-1), ")"),): 0.7,
            lambda: self._small(-1) + (Fenced("(", self._index(-1), ")"),): 0.7,  # noqa: RUF005
            lambda: signs(self._random.choice("+−∞∞∗⊥‖±↑↓")): 0.8,
        })  # fmt: skip

    def _crowded(self) -> Row:
        """Narrow glyphs side by side, which are the hardest to tell apart."""
        return self._spelled("".join(self._random.choices("iiijlltfe", k=self._random.randint(2, 3))))

    def _exponent(self, depth: int) -> Row:
        return self._build({
            lambda: (Symbol("2", "number"),): 8,
            lambda: self._index(depth): 10,
            lambda: signs("−") + self._small(depth): 3,
            lambda: signs(self._pick({"∗": 4, "†": 1, "⊤": 1, "∘": 1, "+": 1})): 2,
            lambda: signs(self._pick({"′": 4, "′′": 5, "′′′": 1})): 6,
            lambda: (Symbol("T", "letter"),): 1,
            lambda: self._small(-1) + signs("/") + self._small(-1): 1,
            lambda: (Fraction(self._small(-1), self._small(-1)),): 0.5,
            lambda: self._sum(min(depth, 1) - 1): 1.5,
        })  # fmt: skip

    def _fenced(self, body: Row) -> Fenced:
        brackets = self._pick(_BRACKETS)
        return Fenced(brackets[0], body, brackets[1])

    def _list(self, depth: int) -> Row:
        row = self._term(depth) if self._chance(0.8) else self._sum(depth)
        for _ in range(self._pick({0: 10, 1: 4, 2: 1.5})):
            row += signs(self._pick({",": 12, ";": 1, "|": 1.5, ",…,": 1.5, ",...,": 1})) + self._term(0)
        return row

    def _function(self, depth: int) -> Row:
        *before, last = (
            self._spelled(self._any("functions"))
            if self._chance(0.3)
            else (Symbol(self._any("functions"), "name"),)
        )
        argument = (Fenced("(", self._sum(depth), ")"),) if self._chance(0.6) else self._term(0)
        return (*before, self._scripted(last, -1, 0.12), *argument)

    def _large(self, depth: int) -> Row:
        sign = self._pick({"∑": 10, "∫": 8, "∏": 2, "lim": 2, self._random.choice(LARGE_SIGNS): 2})
        integral = sign in "∫∬∭∮"
        sub = self._index(1)
        if sign == "lim" or (not integral and self._chance(0.65)):
            relation = "→" if sign == "lim" else self._pick({"=": 10, "∈": 2, "≠": 0.5, "<": 0.5, "≥": 0.5})
            sub = self._small(-1) + signs(relation) + self._pick({self._small(0): 6, signs("∞"): 1})
        if sign == "lim":
            return Scripts(Symbol(self._any("limited"), "name"), sub, limits=self._chance(0.8)), *self._term(
                depth
            )
        sup = self._pick({(): 3, signs("∞"): 1.5, self._index(1): 5})
        node: Node = Symbol(sign, "operator")
        if self._chance(0.88):
            node = Scripts(node, sub, sup, limits=self._chance(0.08 if integral else 0.65))
        differential = (
            Space(0.17),
            Symbol("d", "letter", self._pick({"": 4, "upright": 1})),
            self._variable(-1),
        )
        return node, *self._term(depth), *(differential[self._chance(0.5) :] if integral else ())

    def _derivative(self, depth: int) -> Row:
        sign = self._pick({"∂": 5, "d": 4, "D": 0.3, "∇": 3, "Δ": 1, "δ": 0.5})

        def mark() -> Symbol:
            return Symbol(sign, "operator" if sign in "∂∇" else "letter")

        if sign == "∇":
            return (
                self._scripted(mark(), -1, 0.2),
                *signs(self._pick({"": 2, "·": 1, "×": 1})),
                *self._factor(depth),
            )
        top = self._scripted(mark(), -1, 0.15), *self._maybe(0.85, lambda: self._variable(0))
        bottom = mark(), self._variable(0)
        return (*top, *signs("/"), *bottom) if self._chance(0.12) else (Fraction(top, bottom),)

    def _rarity(self, depth: int) -> Row:
        return self._build({
            lambda: (Fenced("(", (Fraction(self._index(0), self._index(0), bar=False),), ")"),): 3,
            lambda: (*self._factor(depth)[:1], *signs("!")): 3,
            lambda: (*signs(self._random.choice("∀∃¬∠△□#∂∴")), self._variable(0)): 2,
            lambda: (self._variable(0), *signs(self._random.choice("%&?:_")), self._variable(-1)): 1.5,
            lambda: (*self._spelled(self._word().text), *signs("_"), *self._spelled(self._word().text)): 0.7,
            lambda: (Accent(self._sum(0), self._pick({"bar": 5, "hat": 1, "vec": 1, "tilde": 1})),): 2,
            lambda: (Scripts(Fenced("", self._factor(depth + 1), "|"), self._index(1)),): 1.5,
            lambda: (Scripts(None, self._small(-1) * self._chance(0.6), self._small(-1)), self.letter()): 1,
            lambda: (Scripts(Accent(self._sum(0), "underbrace"), self._index(0), limits=True),): 0.7,
            lambda: (Scripts(Accent(self._sum(0), "overbrace"), (), self._index(0), limits=True),): 0.3,
            lambda: (Scripts(signs(self._random.choice("=→"))[0], sup=self._index(0), limits=True),): 0.6,
            lambda: (self.number(), Space(0.2), Symbol(self._any("units"), "name")): 2,
            lambda: (self.number(), *signs(self._random.choice("××·")), self._power_of_ten()): 3,
        })  # fmt: skip

    def _aside(self) -> Row:
        words = self._maybe(0.4, lambda: Symbol(self._any("conditions"), "text"))
        space = Space(1 if words else self._pick({0: 3, 0.3: 1, 1: 3, 2: 1}))
        return *signs("," * (space.ems < 1 or self._chance(0.5))), space, *words

    def _cases(self) -> Fenced:
        def condition() -> Row:
            words = self._maybe(0.5, lambda: Symbol(self._any("conditions"), "text"))
            return *words, *self._term(0), *signs(self._random.choice("<>≤≥=≠∈")), *self._term(0)

        comma = "," * self._chance(0.4)
        rows = tuple(
            (self._sum(self._pick({0: 2, 1: 1})) + signs(comma), condition())
            for _ in range(self._pick({2: 3, 3: 1}))
        )
        return Fenced("{", (Table(rows, "cases"),), "")

    def _matrix(self) -> Fenced:
        height, width = self._pick({1: 0.5, 2: 6, 3: 4, 4: 1}), self._pick({1: 3, 2: 5, 3: 4, 4: 1})

        def cell() -> Row:
            if min(height, width) > 2 and self._chance(0.12):
                return signs(self._random.choice("⋯⋮⋱"))
            if self._chance(0.4):
                return signs("−" * self._chance(0.2)) + self._small(-1)
            if self._chance(0.1):
                return (Fraction(self._small(-1), self._small(-1)),)
            return self._sum(1) if height * width <= 6 and self._chance(0.3) else (self._variable(0),)

        rows = tuple(tuple(cell() for _ in range(width)) for _ in range(max(height, 1 + (width == 1))))
        brackets = self._pick({"()": 4, "[]": 5, "||": 1, "{}": 0.3})
        return Fenced(brackets[0], (Table(rows, "matrix"),), brackets[1])

    def _lines(self) -> Table:
        if self._chance(0.4):
            centred = tuple((self._statement(1),) for _ in range(self._pick({2: 3, 3: 2})))
            return Table(centred, "aligned")
        continued = self._chance(0.4)
        rows = tuple(
            (
                () if line and continued else self._sum(0),
                signs(self._pick({"=": 8, "≤": 1, "+": 1})) + self._sum(1),
            )
            for line in range(self._pick({2: 4, 3: 1.5, 4: 0.3}))
        )
        return Table(rows, "aligned")
