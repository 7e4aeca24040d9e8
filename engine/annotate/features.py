"""What LSI counts in a term."""

from collections import Counter

from engine.notation.meaning.term import Term

# Operators that a match accepts for each other.
ALIKE = {
    "loop integral": "integral", "≤": "<", "adjoint": "transpose", "commutator": "list", "bar": "conjugate",
    "→": "⇒", "∧": "∩", "∨": "∪", "length": "abs",
}  # fmt: skip
_CIRCULAR = ("sin", "cos", "tan")


def _is_worked(constant: Term) -> bool:
    """Whether numbers stand where letters were, as in 3² or 4(1)(6), rather than for one value, as in 4/3."""
    return len(constant.args) > 2 or any(factor.as_power[1] not in (1, -1) for factor in constant.factors)


def features(term: Term) -> Counter[str]:
    """Operators, small constants and letters, each alone and with its parent."""
    found = []
    pending = [("", term)]
    while pending:
        parent, node = pending.pop()
        if node.op == "call" and all(argument.op == "letter" for argument in node.args):
            # Forms leave such arguments out where they can, so f(x) must lie near f.
            found.append("call")
            pending.append((parent, node.args[0]))
        elif node.op == "index" and node.spelling:
            # A recurrence runs from n to n + 1 or from n − 1 to n, so its steps must not count.
            found.append("index")
            pending.append((parent, node.args[0]))
        elif node.op == "letter" and node.spelling:
            stem = f"'{node.spelling.stem}"
            found.append(stem)
            if parent not in ("*", "+"):
                found.append(f"{parent} {stem}")
            if node.key != stem:
                found.append(node.key)
        elif node.value is not None and not _is_worked(node):
            name = "−" if node.value == -1 else f"{abs(node.value):.3g}"
            found += name, f"{parent} {name}"
        elif node.op == "^" and (exponent := node.args[1].value) is not None:
            # Also without the exponent, which may be the slip.
            name = f"^{exponent:.2g}"
            found += name, f"{parent} {name}", f"{parent} power"
            pending.append(("power", node.args[0]))
        elif node.op != "_":
            name = ALIKE.get(node.op, node.op)
            found += name, f"{parent} {name}"
            if name in _CIRCULAR:  # one for another may be the slip
                name = "circular"
                found += name, f"{parent} {name}"
            pending += [(name, argument) for argument in node.args]
    return Counter(found)


def structure_features(term: Term) -> Counter[str]:
    """Operators alone, which are all that a formula keeps once numbers are put in."""
    found: list[str] = []
    pending = [("", term)]
    while pending:
        parent, node = pending.pop()
        base, exponent = node.as_power
        if node.op == "number" and node.value == -1:
            found += "−", f"{parent} −"
        elif base is not node:
            found += f"^{exponent:.2g}", f"{parent} ^{exponent:.2g}"
            if exponent > 1:  # it may be the n of xⁿ
                found += "^", f"{parent} ^"
            pending.append(("power", base))
        elif node.op not in ("letter", "number", "_"):
            name = ALIKE.get(node.op, node.op)
            found += name, f"{parent} {name}", f"{name} of {len(node.args)}"
            pending += [(name, argument) for argument in node.args]
    return Counter(found)
