"""Reads concepts from TOML files, and reports a mistake with its file and line."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from engine.catalogue.concept import Concept, Mistake, Quantity, Role
from engine.errors import CatalogueError

FIELDS = Path(__file__).parent / "fields"
MAX_NAME_LENGTH = 70

_KEYS = {
    "meaning": str, "forms": list, "examples": list, "aliases": list, "letters": dict, "roles": list,
    "mistakes": dict, "article": str, "identity": bool, "general": bool, "basic": bool, "ordered": bool,
}  # fmt: skip
_HEADER = re.compile(r"""\s*\[\s*["']?(.+?)["']?\s*\]\s*(?:#.*)?""")
_MEANING_AND_UNIT = re.compile(r"(.*?)(?:\s+\[([^\[\]]+)\])?", re.DOTALL)


def catalogue_files(extra: Sequence[str] = ()) -> list[Path]:
    """The built-in files, then an operator's own files and the files in their folders."""
    files: list[Path] = []
    for path in (FIELDS, *map(Path, extra)):
        if not path.exists():
            raise CatalogueError(f"{path}: no such catalogue file or folder")
        files += sorted(path.glob("*.toml")) if path.is_dir() else [path]
    return files


def load_concepts(files: Sequence[Path]) -> list[Concept]:
    concepts: dict[str, Concept] = {}
    for file in files:
        for concept in _read_file(file):
            first = concepts.setdefault(concept.name.casefold().replace("–", "-"), concept)
            if first is not concept:
                raise CatalogueError(f"{concept.place}: “{concept.name}” is already at {first.place}")
    return list(concepts.values())


def _read_file(file: Path) -> Iterator[Concept]:
    try:
        source = file.read_text(encoding="utf-8-sig")
        entries = tomllib.loads(source)
    except (OSError, ValueError) as error:
        raise CatalogueError(f"{file}: {error}") from error
    lines = {
        header[1]: number
        for number, line in enumerate(source.splitlines(), 1)
        if (header := _HEADER.fullmatch(line))
    }
    for name, entry in entries.items():
        place = f"{file}:{lines.get(name, 1)}"
        try:
            yield _concept(name, entry, file.stem.replace("_", " "), place)
        except ValueError as error:
            raise CatalogueError(f"{place}: {name}: {error}") from error


def _concept(name: str, entry: object, field: str, place: str) -> Concept:
    if not isinstance(entry, dict):
        raise ValueError('a concept starts with its name in brackets, as ["Ohm\'s law"]')
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"a name has at most {MAX_NAME_LENGTH} characters")
    for key, value in entry.items():
        if key not in _KEYS:
            raise ValueError(f"unknown key `{key}`; the keys are {', '.join(_KEYS)}")
        if not isinstance(value, _KEYS[key]):
            raise ValueError(f"`{key}` must be a {_KEYS[key].__name__}")
    if not entry.get("meaning") or not entry.get("forms"):
        raise ValueError("`meaning` and `forms` are required")
    return Concept(
        name=name,
        field=field,
        meaning=entry["meaning"],
        forms=_texts(entry["forms"], "forms"),
        examples=_texts(entry.get("examples", []), "examples"),
        aliases=_texts(entry.get("aliases", []), "aliases"),
        letters=tuple(_quantity(*item) for item in entry.get("letters", {}).items()),
        roles=tuple(map(_role, entry.get("roles", []))),
        mistakes=tuple(Mistake(*_texts([*item], "mistakes")) for item in entry.get("mistakes", {}).items()),
        article=entry.get("article", name),
        identity=entry.get("identity", False),
        general=entry.get("general", False),
        basic=entry.get("basic", False),
        ordered=entry.get("ordered", False),
        place=place,
    )


def _texts(values: list[Any], key: str) -> tuple[str, ...]:
    # In TOML's double quotes, the \f of \frac and the \t of \theta turn into control characters.
    if not all(isinstance(value, str) and value.isprintable() for value in values):
        raise ValueError(f"`{key}` must hold one-line texts; put LaTeX in 'single quotes'")
    return tuple(values)


def _quantity(spellings: str, description: object) -> Quantity:
    parts = _MEANING_AND_UNIT.fullmatch(description) if isinstance(description, str) else None
    if not parts:
        raise ValueError(f"the letter {spellings} needs a text that says what it stands for")
    return Quantity(tuple(spellings.split(", ")), parts[1], parts[2])


def _role(entry: object) -> Role:
    match entry:
        case {"name": str(name), "forms": list(forms), "meaning": str(meaning)}:
            return Role(name, _texts(forms, "forms"), meaning)
    raise ValueError("a role needs `name`, `forms` and `meaning`")
