"""What signs and names mean, as tables."""


def _table(groups: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in groups.items() for spelling in spellings.split()}


RELATIONS = _table({
    "=": "= ≈ ≃ ≅ ≡ ≔ := ≕ =: ≜ ≝ ≐ ≒ ← ⟵ ==",
    "≠": "≠ ≢ !=",
    "<": "< ≪", ">": "> ≫", "≤": "≤ ⩽ ≦ ≲ <=", "≥": "≥ ⩾ ≧ ≳ >=",
    "∝": "∝", "∼": "∼ ~", "∈": "∈", "∉": "∉", "⊂": "⊂ ⊆", "⊃": "⊃ ⊇", "⊢": "⊢ ⊨", "⊥": "⊥ ⟂",
    "⇌": "⇌ ⇄ ⇋",
})  # fmt: skip
MIRRORED = {">": "<", "≥": "≤", "⊃": "⊂"}
JOINTS = _table({"∨": "∨ or OR"}), _table({"∧": "∧ and AND"})

# Loosest first. Sums and then products bind tighter than all of these.
INFIX_LEVELS = (
    _table({"⇔": "⇔ ⟺"}),
    _table({"⇒": "⇒ ⟹ ∴"}),
    _table({"given": "| ∣", "versus": "‖ ∥"}),
    _table({"list": ", ;"}),
    RELATIONS,
    _table({"ratio": ": ∶"}),
    _table({"↔": "↔ ⟷"}),
    _table({"→": "→ ⟶ ↦"}),
    *JOINTS,
    _table({"∪": "∪", "∖": "∖ \\"}),
    _table({"∩": "∩"}),
    _table({"⊕": "⊕ ⊻ xor XOR"}),
    _table({"mod": "mod"}),
)
PUNCTUATION = frozenset(".,;:?")
ADDITIVE = frozenset("+−±∓")
DIVIDING = frozenset("/÷∕⁄")
MULTIPLYING = frozenset("·×*∗⋆⊙∘⊗")
DOTS = frozenset({"…", "⋯", "...", "⋮", "⋱"})
DIFFERENTIALS = frozenset("d∂ⅆ")
INCREMENTS = frozenset("Δdδđ")

BIG_OPERATORS = _table({
    "sum": "∑", "product": "∏", "union": "⋃", "intersection": "⋂", "limit": "lim limsup liminf",
    "integral": "∫ ∬ ∭", "loop integral": "∮ ∯ ∰",
    "maximum": "max sup", "minimum": "min inf", "argmax": "argmax", "argmin": "argmin",
})  # fmt: skip

FUNCTIONS = _table({
    "sin": "sin sen", "cos": "cos", "tan": "tan tg", "cot": "cot ctg cotg", "sec": "sec", "csc": "csc cosec",
    "arcsin": "arcsin asin", "arccos": "arccos acos", "arctan": "arctan atan arctg", "arccot": "arccot",
    "arcsec": "arcsec", "arccsc": "arccsc",
    "sinh": "sinh sh", "cosh": "cosh ch", "tanh": "tanh th", "coth": "coth", "sech": "sech", "csch": "csch",
    "arcsinh": "arcsinh arsinh asinh", "arccosh": "arccosh arcosh acosh", "arctanh": "arctanh artanh atanh",
    "log": "log ln lg", "exp": "exp", "det": "det", "trace": "tr Tr trace", "sign": "sgn sign",
    "gcd": "gcd hcf GCD", "lcm": "lcm LCM", "max": "max", "min": "min", "abs": "abs", "arg": "arg",
    "dim": "dim", "rank": "rank", "ker": "ker", "deg": "deg",
    "grad": "grad", "div": "div", "curl": "curl rot", "not": "¬",
})  # fmt: skip

# Other spellings of one letter or name.
STEMS = _table({
    "P": "Pr Prob ℙ", "E": "𝔼", "Var": "var 𝕍", "Cov": "cov", "ε": "ϵ", "φ": "ϕ", "θ": "ϑ", "ρ": "ϱ",
    "l": "ℓ", "ℏ": "ħ", "const": "constant const. Const",
})  # fmt: skip
# Letters that are functions when a bracket follows, unless the formula also uses them bare.
FUNCTION_LETTERS = frozenset("fgΓζδσφΦψΨOΘ")
FIELD_LETTERS = frozenset("uφψ")
TENSOR_INDICES = frozenset("μναβρσλ")

ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "check": "\u030c", "breve": "\u0306"}
TIME_DERIVATIVES = {"dot": 1, "ddot": 2, "dddot": 3}
PRIMES = {"′": 1, "″": 2, "‴": 3, "'": 1}
ADORNMENTS = _table({"transpose": "T ⊤ ⊺", "conjugate": "* ∗ ⋆", "adjoint": "†"})
DEGREES = frozenset("∘°")
BRACKETS = {"||": "abs", "‖‖": "length", "⌊⌋": "floor", "⌈⌉": "ceiling"}

# Words that introduce a condition or a next step.
CONNECTIVES = frozenset(
    "for if when where with otherwise else then so thus hence since as all such that given iff".split()  # noqa: SIM905
)
