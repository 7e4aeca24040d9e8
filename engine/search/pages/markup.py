"""The ways in which sites put a formula into HTML."""

import re
from dataclasses import dataclass
from itertools import islice
from urllib.parse import parse_qs, unquote

from lxml import etree

from engine.errors import EngineError
from engine.notation.mathml import read_mathml
from engine.notation.write_latex import write_latex
from engine.search.pages.tex import unwrapped
from engine.search.words import VOCABULARY

Element = etree._Element

# Each of these holds one formula several times over: as MathML, as TeX, and drawn.
_WRAPPERS = frozenset({"mwe-math-element", "katex", "katex-display"})
_DISPLAY = re.compile(r"display|block|Dsp")
_MATHS_CLASS = re.compile(r"math|formula|latex|equation|\btex\b", re.IGNORECASE)
_TEX_IN_ALT = re.compile(r"\\[A-Za-z]{2}|\\[\[(]|^\s*\$.*\$\s*$|[\^_]\{", re.DOTALL)
# Such as "equation 3" and "A equals pi r squared", which are no source.
_DESCRIPTION = re.compile(r"[A-Za-z]{4}[\w .()-]*|(?=.*[a-z]{4})[\w .,()-]*")
_STYLES = ("em", "strong", "sub", "sup")
_MATHTYPE_ESCAPES = str.maketrans("«»¨§", '<>"&')
_CODECOGS_OPTIONS = re.compile(r"&space;|\\(?:inline|(?:dpi|bg|fn)(?:\{\w*\}|_[a-z]+))")
_DRAWING = re.compile(r"\\begin\{(?:figure|picture|table|tabular|tikzpicture)|\\includegraphics|\\epsfig")
# latex2html cuts the middle out of a long alt text.
_CUT_SHORT = re.compile(r"\.\.\.\s*\n\s*\.\.\.")
_FURNITURE = frozenset(VOCABULARY["furniture"].split())
_NARROWEST_PICTURE = 30
_TALLEST_PICTURE = 400


@dataclass
class Written:
    """A formula where it stands. It has its TeX, or the address of its picture, or both."""

    latex: str | None
    picture: str | None = None
    displayed: bool = False


def classes_of(element: Element) -> list[str]:
    return element.get("class", "").split()


def formula_in(element: Element) -> Written | None:
    """The formula that an element is, as opposed to one somewhere inside it."""
    tag, classes = str(element.tag).rpartition(":")[2], classes_of(element)
    if tag in ("math", "mjx-container") or not _WRAPPERS.isdisjoint(classes):
        return _wrapped(element)
    if tag == "img":
        return _picture(element)
    if tag == "script" and element.get("type", "").startswith("math/tex"):
        return Written(unwrapped(element.text or ""), displayed="display" in element.get("type", ""))
    if "texhtml" in classes or _is_pandocs(element, classes):
        return Written(unwrapped(_styled_text(element)), displayed="display" in classes)
    if tag == "pre" and any("language-math" in classes_of(each) for each in element.iter("pre", "code")):
        return Written(unwrapped("".join(element.itertext())), displayed=True)
    return None


def _is_pandocs(element: Element, classes: list[str]) -> bool:
    """Pandoc's span holds TeX with or without delimiters, or styled text, until a script typesets it."""
    marked = "math" in classes and ("display" in classes or "inline" in classes)
    return marked and all(inner.tag in _STYLES for inner in element.iterdescendants())


def _wrapped(element: Element) -> Written:
    math = next((inner for inner in element.iter(etree.Element) if str(inner.tag).endswith("math")), None)
    image = element.find(".//img")
    marks = element.get("class", "") + ("" if math is None else math.get("display", ""))
    displayed = bool(_DISPLAY.search(marks)) or element.get("display") == "true"
    source = "" if math is None else _source_of(math)
    if image is None:
        return Written(unwrapped(source), None, displayed)
    return Written(unwrapped(source or image.get("alt", "")), image.get("src"), displayed)


def _source_of(math: Element) -> str:
    if source := math.findtext(".//annotation[@encoding='application/x-tex']"):
        return source
    # Outside TeX's own converters, alt text is a description in words.
    if _TEX_IN_ALT.search(math.get("alttext", "")):
        return math.get("alttext", "")
    return _latex_of(etree.tostring(math, encoding="unicode", with_tail=False))


def _latex_of(mathml: str) -> str:
    try:
        return write_latex(read_mathml(mathml))
    except EngineError:
        return ""


def _picture(image: Element) -> Written | None:
    address = image.get("data-src") or image.get("src", "")
    alt = image.get("alt", "")
    path, _, query = address.partition("?")
    if source := _editors_source(image, path, query):
        return Written(unwrapped(source), address)
    if _DRAWING.search(alt) or "mw-file-element" in classes_of(image):  # Wikipedia's figures
        return None
    marked = any(
        _MATHS_CLASS.search(each.get("class", "")) for each in (image, *islice(image.iterancestors(), 2))
    )
    is_source = _TEX_IN_ALT.search(alt) or (marked and not _DESCRIPTION.fullmatch(alt))
    if alt and is_source and not _CUT_SHORT.search(alt):
        return Written(unwrapped(alt), address or None, "formulaDsp" in classes_of(image))
    return Written(None, address) if address and not _is_furniture(image, path) else Written("")


def _editors_source(image: Element, path: str, query: str) -> str:
    """What Canvas, Moodle's MathType, CodeCogs and WordPress keep of a formula beside its picture."""
    if mathml := image.get("data-mathml"):
        return _latex_of(mathml.translate(_MATHTYPE_ESCAPES))
    if "latex.codecogs.com" in path:
        return _CODECOGS_OPTIONS.sub(" ", unquote(query).replace("&plus;", "+"))
    return image.get("data-equation-content") or parse_qs(query).get("latex", [""])[0]


def _is_furniture(image: Element, path: str) -> bool:
    name = "" if path.startswith("data:") else unquote(path).rpartition("/")[2].lower()
    width, height = (image.get(side, "")[:6] for side in ("width", "height"))
    return (
        not _FURNITURE.isdisjoint(re.findall(r"[a-z]+", name))
        or name.endswith(".svg")
        or (width.isdecimal() and int(width) < _NARROWEST_PICTURE)
        or (height.isdecimal() and int(height) > _TALLEST_PICTURE)
    )


def _styled_text(element: Element) -> str:
    """Wikipedia sets simple formulas as text with raised and lowered parts, and fractions in spans."""
    if (
        not isinstance(element.tag, str)
        or element.tag == "style"
        or "sr-only" in (classes := classes_of(element))
    ):
        return ""
    inner = (element.text or "") + "".join(_styled_text(child) + (child.tail or "") for child in element)
    opener = r"\frac{" if "num" in classes else "{" if "den" in classes else None
    opener = {"sup": "^{", "sub": "_{"}.get(str(element.tag), opener)
    return f"{opener}{inner}}}" if opener else inner
