"""Finds maths between delimiters: dollars, LaTeX's brackets and displays, backticks and BBCode."""

import re

_DISPLAY = re.compile(
    r"\\begin\s*\{(?:equation|align|gather|multline|eqnarray|displaymath|flalign|alignat)\*?\}"
)
_MARK = re.compile(
    r"\\(?:begin|end)\s*\{[A-Za-z*]*\}|\{\\(?:display|text)style\b|\\.|\$\$?|``?|\[/?(?:math|tex|latex)\]|[{}]",
    re.DOTALL,
)
_ANY_OPENER = re.compile(r"[$`]|\\(?:[\[(]|begin)|\[(?:math|tex|latex)\]|style")
_CLOSERS = {
    "$": "$", "$$": "$$", "`": "`", "``": "``", "\\[": "\\]", "\\(": "\\)",
    "[math]": "[/math]", "[tex]": "[/tex]", "[latex]": "[/latex]",
}  # fmt: skip
_PRICES = re.compile(r"\d[\d.,]*(?:\s+[A-Za-z]{2,}\b.*|\s*[-–,/]\s*|\s+)", re.DOTALL)
_JOINT = re.compile(r" ?[=+−<>≤≥≈×·] ?| - ")
_SIGNS = tuple("=+-<>^_*/&(\\")


def split_delimited(text: str) -> tuple[list[str], list[str]]:
    """What stands between delimiters, and what stands around them. A delimiter with no partner is left in."""
    if not _ANY_OPENER.search(text):
        return [], [text]
    inside: list[str] = []
    around: list[str] = []
    opener: re.Match[str] | None = None
    closer = ""
    depth = done = 0
    for mark in _MARK.finditer(text):
        written = mark[0]
        if opener is None and depth == 0 and (closer := _closer(mark, done)):
            opener = mark
            depth = written[0] == "{" or written.startswith("\\begin")
            continue
        if written[0] == "{" or written.startswith("\\begin"):
            depth += 1
        elif written == "}" or written.startswith("\\end"):
            depth = max(0, depth - 1)
        # A brace left open must not hide the closing delimiter; the reader will point at it.
        if (
            opener
            and written == closer
            and (depth == 0 or (closer[-1] != "}" and closer not in text[mark.end() :]))
        ):
            whole = closer[-1] == "}"
            source = text[opener.start() : mark.end()] if whole else text[opener.end() : mark.start()]
            if not _is_false_pair(source, closer, text[mark.end() : mark.end() + 40]):
                between = text[done : opener.start()]
                if inside and _JOINT.fullmatch(between):  # As in `$a$ + $b$ = $c$`.
                    inside[-1] += between + source
                else:
                    around.append(between)
                    inside += (split_delimited(source)[0] if closer[0] == "`" else []) or [source]
                done = mark.end()
            opener, depth = None, 0
    return inside, [*around, text[done:]]


def _closer(mark: re.Match[str], done: int) -> str:
    written = mark[0]
    if _DISPLAY.fullmatch(written):
        return written.replace("begin", "end", 1)
    # Copying from Wikipedia gives each formula twice: as loose characters, and then as {\displaystyle …}.
    if written.startswith("{\\"):
        before = mark.string[done : mark.start()]
        return "" if "\\" in before or before.rstrip().endswith(_SIGNS) else "}"
    return _CLOSERS.get(written, "")


def _is_false_pair(source: str, closer: str, after: str) -> bool:
    if closer == "}":
        return after.lstrip().startswith((*_SIGNS, "{"))
    return closer == "$" and after[:1].isdigit() and bool(_PRICES.fullmatch(source) or source[-1:].isspace())
