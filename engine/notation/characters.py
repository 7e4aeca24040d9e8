"""One character for each sign, and what each character is."""

import unicodedata
from functools import lru_cache

from engine.notation.layout import Font, Role

_SPELLINGS = {
    "−": "-‐‑‒–—―﹣－➖˗", "·": "⋅∙•⸱・‧", "×": "✕✖⨯", "∗": "*⁎＊", "/": "∕⁄⧸", "+": "➕", "÷": "➗",
    "′": "'’‘ʹ´ʼ", "′′": "″ʺ", "′′′": "‴", "′′′′": "⁗", "°": "º˚", "°C": "℃", "°F": "℉",
    "Δ": "∆", "μ": "µ", "Ω": "\u2126", "K": "\u212a", "Å": "\u212b", "ℏ": "ħ",
    "h": "ℎ", "d": "ⅆ", "D": "ⅅ", "e": "ⅇℯ", "i": "ⅈ", "j": "ⅉ",
    "≤": "⩽≦", "≥": "⩾≧", ":": "∶", "∼": "~", "≔": "⩴", "∈": "∊", "⊤": "⊺", "⊥": "⟂",
    "|": "│❘", "‖": "║", "⟨": "\u2329\u3008", "⟩": "\u232a\u3009", "∖": "\\⧵", "∅": "⌀", "∘": "◦",
    "→": "⟶➝➔", "←": "⟵", "↔": "⟷", "⇒": "⟹", "⇐": "⟸", "⇔": "⟺", "↦": "⟼",
}  # fmt: skip
_CANONICAL = {variant: sign for sign, variants in _SPELLINGS.items() for variant in variants}
# The first word that a character's Unicode name holds gives its font.
_FONT_WORDS: dict[str, Font] = {
    "DOUBLE-STRUCK": "blackboard", "SCRIPT": "script", "FRAKTUR": "fraktur", "BLACK-LETTER": "fraktur",
    "BOLD": "bold", "SANS-SERIF": "sans", "MONOSPACE": "mono",
}  # fmt: skip
# Unicode folds these into their plain forms, but formulas use both side by side.
_VARIANT_GREEK = {"EPSILON": "ϵ", "THETA": "ϑ", "KAPPA": "ϰ", "PHI": "ϕ", "RHO": "ϱ", "PI": "ϖ"}

_GREEK_NAMES = """
alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi
omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega varepsilon vartheta varphi varrho varsigma
varpi varkappa
"""
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδϵζηθικλμνξπρστυϕχψωΓΔΘΛΞΠΣΥΦΨΩεϑφϱςϖϰ", strict=True))
SUPERSCRIPTS = dict(
    zip(
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀᴺᵅᵝᵞᶿ",
        "0123456789+−=()abcdefghijklmnoprstuvwxyzTNαβγθ",
        strict=True,
    )
)
SUBSCRIPTS = dict(
    zip("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧ", "0123456789+−=()aehijklmnoprstuvxβγ", strict=True)
)

RELATIONS = frozenset("=≠<>≤≥≈≃≅≡≢∼∝≔≕≜≝≐≪≫≲≳∈∉∋⊂⊃⊆⊇⊊→←↔⇒⇐⇔↦⇌⇋⇄≺≻⪯⪰∤⊢⊨")
INTEGRALS = frozenset("∫∬∭∮∯∰⨌")
# From Cyrillic to Hangul, letters side by side are a word and no product. This holds their vowel marks too.
WORDY_SCRIPTS = "\u0400-\u1cff\u3040-\ud7a3"
# Their scripts stand below and above in a display.
TAKES_LIMITS = frozenset([*"∑∏∐⋃⋂⋀⋁⨁⨂⨀⨄⨆", "lim", "limsup", "liminf", "max", "min", "sup", "inf"])


@lru_cache(maxsize=4096)
def plain(character: str) -> tuple[str, Font]:
    """A character's canonical spelling, empty if it is invisible, and the font that it carries."""
    if character in _CANONICAL:
        return _CANONICAL[character], ""
    if character.isspace():
        return " ", ""
    if unicodedata.category(character) in ("Cf", "Cc", "Cs") or "\ufe00" <= character <= "\ufe0f":
        return "", ""
    form = unicodedata.decomposition(character)
    if character in "ℓℏ" or not form.startswith(("<font>", "<wide>", "<small>")):
        return character, ""
    name = unicodedata.name(character)
    font: Font = next((font for word, font in _FONT_WORDS.items() if word in name), "")
    *_, letter, last = name.split()
    folded = unicodedata.normalize("NFKC", character)
    return _VARIANT_GREEK.get(letter, folded) if last == "SYMBOL" else _CANONICAL.get(folded, folded), font


@lru_cache(maxsize=4096)
def role_of(character: str) -> Role:
    if character in "0123456789":
        return "number"
    if character.isalpha() or character == "℘":
        return "letter"
    # Pictographs and private or unassigned characters are no maths; the technical blocks are.
    category = unicodedata.category(character)
    is_sign = category[0] == "P" or category in ("Sm", "Sc", "Sk") or character in "°✓★♠♡♢♣♭♮♯"
    return "operator" if is_sign or "\u2190" <= character <= "\u25ff" else "opaque"
