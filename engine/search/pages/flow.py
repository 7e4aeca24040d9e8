"""A page as a reader meets it: headings, and lines of prose and formulas."""

import re
from dataclasses import dataclass, field

from lxml import etree

from engine.search.pages.markup import Element, Written, classes_of, formula_in
from engine.search.pages.tex import RELATION, bare, leaves_display_open, split_text, unwrapped

Line = list[str | Written]

SIGNATURE_LEVEL, RUN_IN_LEVEL = 7, 8
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = frozenset({
    "article", "blockquote", "body", "br", "caption", "center", "dd", "div", "dl", "dt", "figcaption",
    "figure", "hr", "html", "li", "ol", "p", "section", "table", "tr", "ul",
})  # fmt: skip
_UNREAD_TAGS = frozenset({"head", "script", "style", "nav", "footer", "pre", "textarea", "select", "svg"})
_UNREAD_CLASSES = frozenset({
    "ambox", "dark-mode-visible", "eqno", "hatnote", "headerlink", "MathJax_Preview", "mw-editsection",
    "mw-ref", "navbox", "permalink", "shortdescription", "sphinxsidebar", "tex2jax_ignore",
})  # fmt: skip
_NUMBERING = re.compile(r"^\d+(?:\.\d*)+ ")
_ONLY_A_NUMBER = re.compile(r"[\s.,;。、]*(?:[(\[][\w.\s-]{1,12}[)\]])?[\s.,;。、]*")
_TYPESETTER = re.compile("mathjax|katex", re.IGNORECASE)
_DOLLARS_CONFIGURED = re.compile(r"""(?:inlineMath|left)["']?\s*:.{0,60}?["']\$["']""", re.DOTALL)


@dataclass
class Section:
    """What stands under a heading, up to the next of any level."""

    level: int
    heading: str
    anchor: str | None = None
    lines: list[Line] = field(default_factory=list)


def read_sections(html: bytes, charset: str | None = None, title: str | None = None) -> list[Section]:
    """The first section is headed by the page's title."""
    from bs4.dammit import UnicodeDammit  # slow to import, and a search of the catalogue reads no page

    text = UnicodeDammit(
        html, [charset] if charset else [], is_html=True, user_encodings=["utf-8"]
    ).unicode_markup
    root = etree.fromstring((text or " ").encode(errors="replace"), etree.HTMLParser(encoding="utf-8"))
    if root is None:  # no element, as in a page that is empty or cut off in its first tag
        root = etree.Element("html")
    dollars = any(map(_may_allow_dollars, root.iter("script")))
    reader = _Reader(" ".join((title or root.findtext(".//title") or "").split()), dollars)
    reader.read(root)
    return reader.sections


def _may_allow_dollars(script: Element) -> bool:
    """A site's settings for MathJax or KaTeX are often in a file of their own, which is not read."""
    return bool(_DOLLARS_CONFIGURED.search(script.text or "") or _TYPESETTER.search(script.get("src", "")))


class _Reader:
    def __init__(self, title: str, dollars: bool) -> None:
        self.sections = [Section(0, title)]
        self._dollars = dollars
        self._line: Line = []
        # latex2html gives a formula's whole source in a comment, and then its pieces as text and pictures.
        self._commented: Written | None = None

    def read(self, element: Element) -> None:
        if not isinstance(element.tag, str):
            if (element.text or "").startswith(" MATH\n"):
                self._commented = Written(unwrapped((element.text or "").removeprefix(" MATH")))
        elif formula := formula_in(element):
            self._add(formula)
        elif element.tag in _UNREAD_TAGS or not _UNREAD_CLASSES.isdisjoint(classes_of(element)):
            pass
        elif level := _level_of(element):
            self._end_line()
            self.sections.append(Section(level, _heading_of(element), _anchor_of(element)))
        elif element.tag in ("code", "tt"):
            self._line.append("".join(element.itertext()))
        else:
            self._read_inside(element)

    def _read_inside(self, element: Element) -> None:
        if element.tag in _BLOCKS:
            self._end_line()
        texts = [element.text or ""]
        in_display = leaves_display_open(texts[0], was_open=False)
        for child in element:
            if child.tag != "br" or not in_display:  # editors make a <br> of each line break in the TeX
                self._add_text(" ".join(texts))
                self.read(child)
                texts, in_display = [], False
            texts.append(child.tail or "")
            in_display = leaves_display_open(texts[-1], was_open=in_display)
        self._add_text(" ".join(texts))
        if element.tag in _BLOCKS:
            self._end_line()
        elif element.tag in ("td", "th"):
            self._line.append(" ")

    def _add_text(self, text: str) -> None:
        if "\\" in text or "$" in text:
            for prose, source, displayed in split_text(text, dollars=self._dollars):
                self._line.append(prose)
                if source:
                    self._add(Written(unwrapped(source), displayed=displayed))
        elif text:
            self._line.append(text)

    def _add(self, formula: Written) -> None:
        whole = self._commented
        if whole and formula.picture and not whole.picture:
            whole.picture = formula.picture
            self._drop_words_of(whole)
            self._line.append(whole)
        elif not (whole and formula.picture and self._continues(whole, formula)):
            self._commented = None
            self._line.append(formula)

    def _drop_words_of(self, whole: Written) -> None:
        """latex2html sets a formula's leading `\\text` as text."""
        leading = re.match(r"\\(?:text|mbox)\{\s*([^{}]+?)\s*\}", whole.latex or "")
        if leading and self._line and isinstance(self._line[-1], str):
            self._line[-1] = self._line[-1].rstrip().removesuffix(leading[1])

    def _continues(self, whole: Written, piece: Written) -> bool:
        """Its pieces follow it with at most a word between them, or fill the next rows of its table."""
        recent = self._line[-4:]
        follows = any(each is whole for each in recent) or "\\\\" in (whole.latex or "")
        wordless = len("".join(_prose(recent[-1:])).split()) < 2
        return follows and wordless and bare(piece.latex or "") in bare(whole.latex or "")

    def _end_line(self) -> None:
        line, self._line = _joined(self._line), []
        formulas = [piece for piece in line if isinstance(piece, Written)]
        prose = "".join(_prose(line))
        if formulas and len(prose) < 200 and _ONLY_A_NUMBER.fullmatch(prose):
            for formula in formulas:
                formula.displayed = True
            line = [*formulas]
        if formulas or prose.strip():
            self.sections[-1].lines.append(line)
            if self._commented and self._commented.picture and not formulas and len(prose.split()) > 1:
                self._commented = None


def _prose(line: Line) -> list[str]:
    return [piece for piece in line if isinstance(piece, str)]


def _joined(line: Line) -> Line:
    """Tables that align equations give each side a cell, and so a formula, of its own."""
    joined: Line = []
    left: Written | None = None
    for piece in line:
        if isinstance(piece, str):
            left = None if piece.strip() else left
        elif left and left.latex and piece.latex and _meet_at_a_relation(left.latex, piece.latex):
            left.latex += f" {piece.latex}"
            continue
        else:
            left = piece
        joined.append(piece)
    return joined


def _meet_at_a_relation(left: str, right: str) -> bool:
    return bool(RELATION.match(right)) or any(RELATION.fullmatch(left[-size:]) for size in range(1, 12))


def _level_of(element: Element) -> int | None:
    if element.tag == "dt" and element.get("id"):
        return SIGNATURE_LEVEL
    if element.tag == "p":
        all_bold = len(element) == 1 and element[0].tag in ("strong", "b") and not len(element[0])
        if "rubric" in classes_of(element) or (all_bold and not (element.text or element[0].tail)):
            return RUN_IN_LEVEL
    return _LEVELS.get(str(element.tag))


def _heading_of(element: Element) -> str:
    if element.tag == "dt":  # a manual's entry for `package.module.Name`
        return element.get("id", "").rpartition(".")[2]
    etree.strip_elements(element, "math", with_tail=False)
    for inner in element.iterdescendants(etree.Element):
        if not _UNREAD_CLASSES.isdisjoint(classes_of(inner)):
            inner.clear(keep_tail=True)
    return _NUMBERING.sub("", " ".join("".join(element.itertext()).split()))


def _anchor_of(heading: Element) -> str | None:
    parent = heading.getparent()
    opens_parent = parent is not None and parent.tag in ("section", "div") and parent.index(heading) < 3
    holders = [*heading.iter(etree.Element), *([parent] if parent is not None and opens_parent else [])]
    return next((holder.get("id") for holder in holders if holder.get("id")), None)
