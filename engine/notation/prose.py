"""Tells the words of a line from the maths in it, where no delimiter does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, TypeAlias

from engine.notation.characters import GREEK, RELATIONS, WORDY_SCRIPTS, role_of
from engine.notation.typed_tokens import KEYWORDS, SIGN_WORDS
from engine.notation.words import FILLERS, UNITS, is_word, split_run

# A filler is a word that questions are made of. Other words may name a quantity.
_Kind: TypeAlias = Literal["maths", "word", "filler"]


_BOUNDARY = re.compile(
    r"\\(?:begin|end)\b|\\\S|[:;]-?[()](?!\S)|[{}()\[\]]|\s+|(?<=[a-z]{3}):(?![=\s/])|(?<=[\u3000-\ud7a3])(?=[!-~])|(?<=[!-~])(?=[\u3000-\ud7a3\uff1f])"
)
_LETTERS = rf"(?:[{WORDY_SCRIPTS}]|[^\W\d_{WORDY_SCRIPTS}])"
_WORD = re.compile(
    rf"[(\[\"“'‘¿¡*_]*({_LETTERS}+(?:['’]{_LETTERS}+|[-/ ]{_LETTERS}+)*)[)\]\"”'’*_]*[.,:;!?…？。]*"
)
_SHORT_WORD = re.compile(r"[b-df-hj-np-tvwy](?:[aeiou][a-w]|[hlr][aeiouy])")
_IN_BRACKETS = re.compile(r"\((([A-Za-z]{3,}) [^()]*)\)")
_ASIDE = re.compile(
    r"https?://\S+|www\.\S+|<?[@#]!?\w+>?|/[a-z]{3,}\S*|:\w+:|[:;]-?[()DP]|[ei]\.[ge]\.,?|[?？!]+|[A-Za-z]\+\+"
    r"|\S+\.(?i:png|jpe?g|heic|pdf|docx?|txt|tex|mml|xml)|[(\[]\d+ (?:marks?|points?|pts?)[)\]]\.?"
)
_SIGNS = "".join(RELATIONS) + "+−\\-–±∓*×·⋅/÷^_&∪∩∧∨"
_ENDS_OPEN = re.compile(rf"(?:[{_SIGNS}]|\\\\|\\(?!(?:{'|'.join(GREEK)}|infty)$)[A-Za-z]+)$")
_ENDS_TERM = re.compile(r"(?:[A-Za-z]{2}|[-+=]\w|[\w)]\^\w|[²³])$")
_SYMBOL = re.compile(r"[^\W\d]{1,2}(?:_\w+|\d)?[:,?]?")
# `m - mass` and `f(3)` below a formula are no denominators.
_NO_DENOMINATOR = re.compile(r"[fgh]'?\(|\S{1,3} ?[-–:] ?[A-Za-z]{4}|.*\?$")
_STARTS_OPEN = re.compile(rf"[{_SIGNS}]|\\(?:\\|cdot|times|[lg]eq?|approx|div|pm|propto|neq?|equiv|sim)\b")
_RELATION = re.compile(rf"[{''.join(RELATIONS)}]|\\(?:[lg]eq?|approx|equiv|propto|neq?|sim)\b")
_OPERATION = re.compile(rf"[{_SIGNS}\\|√∑∫∂∇²³⁰-₎½]|\w[(\[]|\)\(|\w[!'′]")
_DATE_OR_RANGE = re.compile(r"[\d.:]+(?:[-–/][\d.:]+)+")
_LIST_MARK = re.compile(
    r"\s*(?:\(?(?:\d{1,2}|[a-h]|i{1,3}|iv|vi{0,3})\)|(?:\d{1,2}|[a-h])\.|[>•]|Q\d*[.:]"
    r"|[A-Z][a-z]{1,9}\.? \(?\d[\d.]{0,5}[a-z]?\)?:)(?:\s+(?=[\w\\(]|[-−]\w)(?=.*[=<>])|(?<=[.:])$)"
)
_BULLET = re.compile(r"^ {0,8}[-*–] (?=\S[^=\n]*=)", re.MULTILINE)
_NUMBER = r"\(\d{1,3}(?:\.\d{1,3})?[a-z]?\)"
# After one space, a number in brackets may be a factor or an argument.
_EQUATION_NUMBER = re.compile(rf"(?:^|\s\s|\t|(?:\.{{3,40}}|…{{1,20}}|-{{2,40}}) ?){_NUMBER}$")
_REFERENCE = re.compile(r"(?:(?<=\w\w|\^\d|\w[²³]) (?:\(1\)|\[\d{1,3}\])|[.,](?:\[\d{1,3}\]){1,5})$")
_ENDS_IN_FUNCTION = re.compile(rf"(?:{'|'.join(KEYWORDS)}) \(1\)$")
_CLOSE_NUMBER = re.compile(rf"(?<=\S) {_NUMBER}$", re.MULTILINE)
_COMMENT = re.compile(
    r"(?:(?<=[\w)}]) {1,9}(?:#|//)|(?<=[a-z)}]) %) (?=[A-Za-z][-A-Za-z ]{3,80}$)", re.MULTILINE
)
_DEFINED_FUNCTION = re.compile(r"\bdef (\w{1,40}\([^()]{0,200}\)):\s+return\b")
_FINAL_STOP = re.compile(
    r"(?<![\\.=])(?<!= )(?<!\\right)(?<!\\right )(?:[.,;:]{0,2}[?？؟][?？!]{0,9}|[.,;:]{1,2})$"
    r"|(?:(?<=\^[23])|(?<=[²³]))!{1,9}$"
)
_FINAL_DASH = re.compile(r" (?:<?-{1,3}|[–—←])$")
_NEXT_ITEM = re.compile(r"(?<=[^\s=+*/-]) +(?=\([b-h]\) +[\w\\])")
_UNIT = rf"(?:{'|'.join(UNITS)})(?:\^?-?\d|⁻?[¹²³])?"
_GIVEN_VALUE = re.compile(rf"(?:\w{{1,6}} ?= ?)?-?[\d.,]+(?: ?{_UNIT}(?:[ /]{_UNIT}){{0,3}})?")


@dataclass(slots=True)
class _Chunk:
    text: str
    kind: _Kind
    starts_line: bool
    follows_word: bool


def split_prose(text: str) -> tuple[list[str], list[str]]:
    """The sources of the formulas, and the words around them."""
    aside = _IN_BRACKETS.fullmatch(text.strip())
    if aside and aside[2].lower() in FILLERS:
        text = aside[1]
    chunks = _chunks(text)
    _claim_operands(chunks)
    _release_legends(chunks)
    has_prose = any(chunk.kind != "maths" for chunk in chunks)
    formulas: list[str] = []
    words: list[str] = []
    for is_maths, group in groupby(chunks, lambda chunk: chunk.kind == "maths"):
        run = list(group)
        for source in _lines(run) if is_maths else [" ".join(chunk.text for chunk in run)]:
            source = _FINAL_STOP.sub("", source).strip() if is_maths else source
            source = _FINAL_DASH.sub("", source) if has_prose else source
            (formulas if is_maths and _is_formula(source, among_words=has_prose) else words).append(source)
    # The values that a word problem gives are no formulas beside a real one.
    given = [source for source in formulas if has_prose and _GIVEN_VALUE.fullmatch(source)]
    real = [source for source in formulas if source not in given]
    return (real, words + given) if real else (formulas, words)


def _without_marks(text: str) -> Iterator[str]:
    """The lines without what numbers, lists or comments on them."""
    if text.startswith("(a) "):
        text = _NEXT_ITEM.sub("\n", text)
    if len(_BULLET.findall(text)) > 1:  # One alone is as likely a minus sign.
        text = _BULLET.sub("", text)
    if _CLOSE_NUMBER.findall(text)[:2] == [" (1)", " (2)"]:
        text = _CLOSE_NUMBER.sub("", text)
    for line in _DEFINED_FUNCTION.sub(r"\1 =", _COMMENT.sub("\n", text)).split("\n"):
        bare = _EQUATION_NUMBER.sub("", line.rstrip())
        if (number := _REFERENCE.search(bare)) and "=" in bare and not _ENDS_IN_FUNCTION.search(bare):
            bare = bare[: number.start()]
        yield bare[item.end() :] if (item := _LIST_MARK.match(bare)) else bare


def _chunks(text: str) -> list[_Chunk]:
    """What stands between spaces, with anything in brackets or an environment kept whole."""
    text = "\n".join(_without_marks(text)) + "\n"
    chunks: list[_Chunk] = []
    start, depth, starts_line = 0, 0, True
    for match in _BOUNDARY.finditer(text):
        mark = match[0]
        if mark in ("{", "(", "[", "\\begin"):
            depth += 1
        elif mark in ("}", ")", "]", "\\end"):
            depth = max(0, depth - 1)
        elif (depth == 0 and (not mark.strip() or mark == ":")) or match.end() == len(text):
            if piece := text[start : match.end()].strip():
                chunks.append(
                    _Chunk(piece, _kind(piece), starts_line, bool(chunks) and chunks[-1].kind == "word")
                )
            start, starts_line = match.end(), "\n" in mark
    return chunks


def _kind(chunk: str) -> _Kind:
    if chunk[0] == "\\" or (len(chunk) == 1 and chunk < "\u2600" and chunk != "?"):
        return "maths"
    if _ASIDE.fullmatch(chunk) or all(
        role_of(c) == "opaque" and c >= "\u2600" for c in chunk.rstrip("?!.") or "."
    ):
        return "filler"
    match = _WORD.fullmatch(chunk)
    is_primed = len(chunk.rstrip("'’")) == 2 < len(chunk)  # as `by'` is in a differential equation
    if not match or is_primed or (match[1] in KEYWORDS and chunk[-1] != ":"):
        return "maths"
    parts = re.split("[-/ ]", match[1])
    if match[1].lower() in FILLERS and not (len(match[1]) == 2 and match[1].isupper()):
        return "filler"
    if re.fullmatch(r"I['’]\w+|\w{2,}['’](?:s|t|re|ve|ll)", match[1]) or (
        chunk[-1] == ":" and len(chunk) > 3
    ):
        return "filler"
    if len(parts) > 1:  # `well-known` and `(see above)`, but not `(a b)` or `mass/volume`.
        quotient = "/" in chunk and not FILLERS.intersection(parts)
        wordy = sum(_is_wordlike(part) or part in FILLERS for part in parts)
        return (
            "word"
            if not quotient and 2 * wordy >= len(parts) and not KEYWORDS.intersection(parts)
            else "maths"
        )
    return "word" if _is_wordlike(match[1]) else "maths"


def _is_wordlike(word: str) -> bool:
    if not word.isascii():
        return any("À" <= c <= "ÿ" or "Ѐ" <= c < "ᴀ" or "\u3000" <= c <= "\ud7a3" for c in word)
    if any(piece in KEYWORDS for piece in split_run(word)):
        return False
    if len(word) == 3:
        return bool(_SHORT_WORD.fullmatch(word))
    return len(word) > 3 and (
        is_word(word.lower()) or (len(word) > 6 and len(re.findall("[aeiou]", word)) > 1)
    )


def _claim_operands(chunks: list[_Chunk]) -> None:
    """A word beside a sign is an operand, as in `speed = distance / time`."""
    for index, chunk in enumerate(chunks):
        before = chunks[index - 1] if index else None
        after = chunks[index + 1] if index + 1 < len(chunks) else None
        if chunk.text in SIGN_WORDS and before and after and "filler" not in (before.kind, after.kind):
            chunk.kind = "maths"
        elif chunk.kind != "maths" and _is_operand(chunk, before, after):
            chunk.kind = "maths"
            _claim_name(chunks[max(0, index - 4) : index + 1])
            _claim_rest_of_name(chunks[index : index + 3])
    for before, chunk, after in zip([None, *chunks], chunks, chunks[1:], strict=False):
        if chunk.text in ("a", "A", "I") and after.kind != "maths":
            # In `is F = ma a law`, but not in `is F = m a true`.
            follows_formula = before and _ENDS_TERM.search(before.text) and chunk.text == "a"
            if chunk.starts_line or chunk.text == "I" or follows_formula:
                chunk.kind = "filler"


def _release_legends(chunks: list[_Chunk]) -> None:
    """A line that ends in `Question 3`, or opens with `m is the mass`, adds nothing to its neighbour."""
    for before, chunk, after in zip(chunks, chunks[1:], chunks[2:], strict=False):
        if chunk.starts_line and not after.starts_line and after.kind != "maths":
            is_aside = _SYMBOL.fullmatch(chunk.text) and not _ENDS_OPEN.search(before.text[-24:])
        else:
            is_aside = after.starts_line and before.kind != "maths" and chunk.text.rstrip(".:").isdecimal()
        chunk.kind = "filler" if is_aside else chunk.kind


def _claim_name(chunks: list[_Chunk]) -> None:
    """The earlier words of a name that ends with the last chunk: `kinetic energy`, `area of triangle`."""
    words = 0
    for index in reversed(range(len(chunks) - 1)):
        chunk, after = chunks[index : index + 2]
        joins = chunk.text == "of" and index and chunks[index - 1].kind == "word" and len(after.text) > 2
        words = 0 if joins else words + 1
        if after.starts_line or words > 2 or not (joins or (chunk.kind == "word" and chunk.text.isalpha())):
            return
        chunk.kind = "maths"


def _claim_rest_of_name(chunks: list[_Chunk]) -> None:
    """The later words of a name that starts with the first chunk: `… / number of values`."""
    match chunks:
        case [first, joint, last] if len(first.text) > 2 and joint.text == "of" and last.kind == "word":
            joint.kind = last.kind = "maths"


def _is_operand(chunk: _Chunk, before: _Chunk | None, after: _Chunk | None) -> bool:
    short = len(chunk.text) <= 2
    if after and _STARTS_OPEN.match(after.text) and not after.starts_line and chunk.text[-1] not in ".,:;?":
        # In `solve -x = 2` the sign belongs to what follows it, and in `this - or that` it is a dash.
        is_prefix = after.text[0] in "-−+*±" and (len(after.text) > 1 or chunk.kind == "filler")
        if (short and len(after.text) == 1) or (not is_prefix and after.kind == "maths"):
            return True
    if before is None or before.kind != "maths":
        return False
    if _ENDS_OPEN.search(before.text[-24:]) or before.text in SIGN_WORDS or _is_times(before, chunk):
        return (
            chunk.kind == "word"
            or (short and before.text[0] != "\\" and not before.text.endswith("++"))
            or before.text[-1] == "="
        )
    if chunk.starts_line:
        return False
    last_word = re.split("[^A-Za-z]", before.text)[-1]
    if chunk.text == "of":  # As in `number of wins`.
        return _is_wordlike(last_word) and after is not None and after.kind != "filler"
    if chunk.kind == "word":  # A unit, an argument or the rest of a name.
        follows_name = _is_wordlike(last_word) or before.text in KEYWORDS or before.text == "of"
        follows_number = bool(re.fullmatch(r"(?:.*[=≈])?[\d.,]+", before.text))
        if chunk.text.istitle():  # As in `Total Cost`.
            return follows_name and last_word.istitle()
        return chunk.text.islower() and (follows_name or follows_number)
    return short and chunk.text.isalpha() and after is None


def _is_times(cross: _Chunk, after: _Chunk) -> bool:
    return cross.text == "x" and cross.follows_word and after.kind == "word"


def _lines(run: list[_Chunk]) -> list[str]:
    """A line that continues no sign is a formula of its own, unless it may be the rest of the one before."""
    lines: list[list[str]] = []
    for chunk in run:
        if chunk.starts_line or not lines:
            lines.append([])
        lines[-1].append(chunk.text)
    sources: list[str] = []
    for line in map(" ".join, lines):
        apart = sources and not _ENDS_OPEN.search(sources[-1][-24:]) and not _STARTS_OPEN.match(line)
        if not sources or (apart and "&" not in line and _stand_apart(sources[-1][-400:], line)):
            sources.append(line)
        else:
            sources[-1] += "\n" + line
    return sources


def _stand_apart(above: str, below: str) -> bool:
    if "\\" in above + below:  # To TeX, a line break is a space.
        return bool(_RELATION.search(above) and _RELATION.search(below))
    if not _is_formula(below, among_words=False) and len(below) > 2:
        return True
    if _RELATION.search(above):
        return bool(_RELATION.search(below) or _NO_DENOMINATOR.match(below))
    return bool(_OPERATION.search(above) and _OPERATION.search(below))


def _is_formula(source: str, *, among_words: bool) -> bool:
    if not any(character.isalnum() or character in "\\∞∑∫" for character in source):
        return False
    has_function = any(word in KEYWORDS for word in source.split()[:-1])
    if among_words:
        is_dash = re.fullmatch(r"[^\W\d]{2,}(?: [^\W\d]+)* [-–] [^\W\d]+(?: [^\W\d]+)*", source)
        return (
            (has_function or bool(_OPERATION.search(source)))
            and not is_dash
            and not _DATE_OR_RANGE.fullmatch(source)
        )
    letters = source.replace(" ", "")
    is_chatter = (
        letters.isascii()
        and letters.isalpha()
        and len(letters) > 1
        and len(split_run(letters)) == len(letters)
    )
    return has_function or not is_chatter or all(len(word) == 1 for word in source.split())
