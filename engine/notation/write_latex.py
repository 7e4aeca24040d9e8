"""Writes a layout tree as the LaTeX that a person would type."""

import re

from engine.notation.brackets import CLOSER_OF, ends_operand, sign_of
from engine.notation.characters import GREEK, INTEGRALS, RELATIONS, TAKES_LIMITS
from engine.notation.layout import (
    Accent,
    Fenced,
    Fraction,
    Node,
    Root,
    Row,
    Scripts,
    Space,
    Symbol,
    Table,
    walk,
)
from engine.notation.words import FUNCTIONS, LATEX_FUNCTIONS, split_run

# Each sign, and then its command.
_COMMANDS = """
± pm ∓ mp × times · cdot ÷ div ∘ circ ⋆ star ⊕ oplus ⊗ otimes ⊙ odot ⊖ ominus ∪ cup ∩ cap ∖ setminus
∧ land ∨ lor ¬ neg ≤ le ≥ ge ≠ ne ≈ approx ≃ simeq ≅ cong ≡ equiv ∼ sim ∝ propto ≜ triangleq ≐ doteq ≪ ll
≫ gg ≲ lesssim ≳ gtrsim ≺ prec ≻ succ ⪯ preceq ⪰ succeq ∈ in ∉ notin ∋ ni ⊂ subset ⊃ supset ⊆ subseteq
⊇ supseteq ⊊ subsetneq → to ← leftarrow ↔ leftrightarrow ⇒ Rightarrow ⇐ Leftarrow ⇔ Leftrightarrow
↦ mapsto ⇌ rightleftharpoons ⇄ rightleftarrows ↑ uparrow ↓ downarrow ∤ nmid ⊥ perp ⊤ top ⊢ vdash ⊨ models
∀ forall ∃ exists ∄ nexists ∅ emptyset ∞ infty ∂ partial ∇ nabla ∑ sum ∏ prod ∐ coprod ⋃ bigcup ⋂ bigcap
⋀ bigwedge ⋁ bigvee ⨁ bigoplus ⨂ bigotimes ⨆ bigsqcup ⊔ sqcup ∫ int ∬ iint ∭ iiint ∮ oint ∯ oiint … ldots
⋯ cdots ⋮ vdots ⋱ ddots ′ prime † dagger ‡ ddagger ∠ angle △ triangle □ square ∴ therefore ∵ because
ℏ hbar ℓ ell ℵ aleph ℘ wp ı imath ȷ jmath ⟨ langle ⟩ rangle ⌊ lfloor ⌋ rfloor ⌈ lceil ⌉ rceil ⟦ llbracket
⟧ rrbracket ‖ | { { } } % % # # & & $ $ _ _
"""
_SPELLINGS = {
    **{sign: "\\" + name for sign, name in re.findall(r"(\S) (\S+)", _COMMANDS)},
    **{letter: "\\" + name for name, letter in GREEK.items()},
    "−": "-", "∗": "*", "≔": ":=", "≕": "=:", "≢": r"\not\equiv", "°": r"{}^\circ", "^": r"\text{\^}",
}  # fmt: skip
_FONTS = {
    "upright": "mathrm", "bold": "mathbf", "script": "mathcal", "blackboard": "mathbb", "fraktur": "mathfrak",
    "sans": "mathsf", "mono": "mathtt",
}  # fmt: skip
_ACCENTS = {"ring": "mathring", "box": "boxed"}
_WIDE_ACCENTS = {"hat": "widehat", "bar": "overline", "vec": "overrightarrow", "tilde": "widetilde"}
_MATRICES = {
    "()": "pmatrix",
    "[]": "bmatrix",
    "{}": "Bmatrix",
    "||": "vmatrix",
    "‖‖": "Vmatrix",
    "{": "cases",
}
_SPACES = ((0.2, r"\,"), (0.26, "\\ "), (0.7, r"\;"), (1.5, r"\quad"))
_BINARY = frozenset("+−±∓×·÷∪∩∖∧∨⊕⊗⊙∘∗|")
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")


def write_latex(row: Row) -> str:
    """LaTeX for amsmath and amssymb, without delimiters, which `read_latex` reads back."""
    return _row(row, spaced=True)


def _row(row: Row, *, spaced: bool) -> str:
    """Scripts are written without spaces around their signs."""
    parts: list[str] = []
    letters, has_integral = "", False
    for index, node in enumerate(row):
        before = row[index - 1] if index else None
        latex = _node(node, spaced)
        sign = sign_of(node)
        if sign == "|" and type(node) is Symbol:
            latex = r"\mid"
        elif latex == r"\bmod" and not before:
            latex = r"\operatorname{mod}"
        if spaced and (sign in RELATIONS or (sign in _BINARY and before and ends_operand(before))):
            latex = f" {latex} "
        elif (
            (spaced and sign in (",", ";", ":"))
            or sign in INTEGRALS
            or (type(node) is Scripts and node.limits)
        ):
            latex += " "
        # Letters that are a product must not spell a word.
        start = re.match("[A-Za-z]*", latex)
        letters += start[0] if start else ""
        differential = has_integral and latex == "d" and parts and parts[-1][-1:].isalnum()
        has_integral |= sign in INTEGRALS
        if parts and (
            differential
            or _would_merge(parts[-1], latex)
            or len(split_run(letters[-24:])) < len(letters[-24:])
        ):
            latex, letters = " " + latex, start[0] if start else ""
        if not latex[-1:].isalpha() or len(latex.strip()) > 1:
            letters = latex[-1] if re.search(r"[_^][A-Za-z]$", latex) else ""
        parts.append(latex[1:] if parts and parts[-1].endswith(" ") and latex.startswith(" ") else latex)
    return "".join(parts).strip()


def _would_merge(before: str, after: str) -> bool:
    if not after[:1].isalnum():
        return False
    return bool(_ENDS_IN_COMMAND.search(before[-24:])) or (
        before[-2:-1] in ("^", "_") and before[-1].isalnum()
    )


def _node(node: Node, spaced: bool) -> str:
    match node:
        case Symbol():
            return _symbol(node)
        case Space(ems):
            return next((latex for limit, latex in _SPACES if ems < limit), r"\qquad")
        case Fraction(numerator, denominator, bar):
            above, below = _row(numerator, spaced=spaced), _row(denominator, spaced=spaced)
            return rf"\frac{{{above}}}{{{below}}}" if bar else rf"{{{above} \atop {below}}}"
        case Root(radicand, index):
            degree = _row(index, spaced=False)
            degree = f"[{{{degree}}}]" if "]" in degree or "[" in degree else f"[{degree}]" if degree else ""
            return rf"\sqrt{degree}{{{_row(radicand, spaced=spaced)}}}"
        case Scripts():
            return _scripts(node, spaced)
        case Accent(body, ornament):
            command = (_WIDE_ACCENTS if len(body) > 1 else {}).get(ornament) or _ACCENTS.get(
                ornament, ornament
            )
            return rf"\{command}{{{_row(body, spaced=spaced)}}}"
        case Fenced():
            return _fenced(node, spaced)
        case Table():
            return _table(node, "aligned" if node.kind == "aligned" else "matrix")


def _symbol(symbol: Symbol) -> str:
    text = symbol.text
    if symbol.role == "name":
        if text in LATEX_FUNCTIONS:
            return "\\" + text
        if text.isascii() and text.isalpha():
            return (
                r"\bmod"
                if text == "mod"
                else rf"\{'operatorname' if text in FUNCTIONS else 'mathrm'}{{{text}}}"
            )
    if symbol.role == "opaque" and re.fullmatch(r"\\[A-Za-z]+|[^\x00-\x7f]", text):
        return text
    if symbol.role in ("name", "text", "opaque"):
        return r"\text{" + re.sub(r"[{}$%#&_^~]", r"\\\g<0>", text.replace("\\", "∖")) + "}"
    latex = _SPELLINGS.get(text, text)
    if not symbol.font:
        return latex
    command = "boldsymbol" if symbol.font == "bold" and not text.isascii() else _FONTS[symbol.font]
    return rf"\{command}{{{latex}}}"


def _scripts(node: Scripts, spaced: bool) -> str:
    base = _node(node.base, spaced) if node.base else "{}"
    usual = isinstance(node.base, Accent) and "brace" in node.base.ornament
    if node.limits and not usual and not (isinstance(node.base, Symbol) and node.base.text in TAKES_LIMITS):
        for command, script in (("overset", node.sup), ("underset", node.sub)):
            base = rf"\{command}{{{_row(script, spaced=False)}}}{{{base}}}" if script else base
        return base
    if isinstance(node.base, Scripts | Space) or sign_of(node.base) in ("°", "≔", "≕"):
        base = f"{{{base}}}"
    if node.base and node.sup and all(type(part) is Symbol and part.text == "′" for part in node.sup):
        return base + "'" * len(node.sup) + _script("_", node.sub)
    return base + _script("_", node.sub) + _script("^", node.sup)


def _script(mark: str, row: Row) -> str:
    latex = _row(row, spaced=False)
    if latex == _SPELLINGS["°"] and mark == "^":
        return r"^\circ"
    return "" if not row else mark + latex if len(latex) == 1 and latex.isascii() else f"{mark}{{{latex}}}"


def _fenced(node: Fenced, spaced: bool) -> str:
    pair = node.open + node.close
    match node.body:
        case (Table() as table,) if pair in _MATRICES and node.open:
            return _table(table, _MATRICES[pair])
        case (Fraction(above, below, bar=False),) if pair == "()":
            return rf"\binom{{{_row(above, spaced=spaced)}}}{{{_row(below, spaced=spaced)}}}"
    body = _row(node.body, spaced=spaced)
    opening, close = (_SPELLINGS.get(side, side) for side in (node.open, node.close))
    clear = CLOSER_OF.get(node.open) == node.close or (pair in ("||", "‖‖", "|⟩") and _is_plain(node.body))
    if not clear or any(_needs_sized_brackets(inner, node.open) for inner in walk(node.body)):
        opening, close = rf"\left{opening or '.'}", rf"\right{close or '.'}"
    return opening + " " * _would_merge(opening, body) + body + close


def _is_plain(body: Row) -> bool:
    """Whether bare bars around it are sure to be read as a pair."""
    return (
        bool(body) and ends_operand(body[-1]) and not any(sign_of(n) in (",", ";", *RELATIONS) for n in body)
    )


def _needs_sized_brackets(inner: Node, opening: str) -> bool:
    if isinstance(inner, Fraction | Table) or (isinstance(inner, Scripts) and inner.limits):
        return True
    return opening in "|‖" and (inner.open if isinstance(inner, Fenced) else sign_of(inner)) in ("|", "‖")


def _table(table: Table, environment: str) -> str:
    lines = [" & ".join(write_latex(cell) for cell in cells) for cells in table.rows]
    body = (
        r" \\ ".join("{}" + line if line[:1] in ("[", "*") else line for line in lines)
        .replace("& =", "&=")
        .replace("  ", " ")
    )
    return rf"\begin{{{environment}}} {body} \end{{{environment}}}"
