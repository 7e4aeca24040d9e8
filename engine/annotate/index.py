"""The catalogue made searchable, and its cache on disk."""

import contextlib
import hashlib
import pickle
import tempfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import get_args

import numpy as np

from engine.annotate import lsi
from engine.annotate.compiler import Compiler
from engine.annotate.features import features, structure_features
from engine.annotate.nature import Nature
from engine.annotate.pattern import Kind
from engine.annotate.shelf import Shelf
from engine.cache import cache_folder
from engine.catalogue.concept import Concept
from engine.catalogue.loader import catalogue_files, load_concepts

_DIMENSIONS = 160
_STRUCTURE_DIMENSIONS = 64


@dataclass(frozen=True)
class Index:
    """`words` are the names of several letters that the catalogue knows, such as KE.

    `natures` gives the concept that has an example of each.
    """

    concepts: Sequence[Concept]
    space: lsi.Space
    structure_space: lsi.Space
    shelves: dict[Kind, Shelf]
    words: frozenset[str]
    natures: dict[Nature, int]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {concept.name.casefold(): number for number, concept in enumerate(self.concepts)}


def build_index(concepts: Sequence[Concept]) -> Index:
    compilers = [Compiler(number, concept) for number, concept in enumerate(concepts)]
    patterns = [pattern for compiler in compilers for pattern in compiler.patterns()]
    space, vectors = lsi.fit([features(pattern.term) for pattern in patterns], _DIMENSIONS)
    structure_space, structures = lsi.fit(
        [structure_features(p.term) for p in patterns], _STRUCTURE_DIMENSIONS
    )
    shelves = {}
    for kind in get_args(Kind):
        places = [place for place, pattern in enumerate(patterns) if pattern.kind == kind]
        shelves[kind] = Shelf([patterns[place] for place in places], vectors[places], structures[places])
    return Index(
        concepts,
        space,
        structure_space,
        shelves,
        frozenset(word for compiler in compilers for word in compiler.words | compiler.unmarked_subscripts),
        {nature: number for number, compiler in enumerate(compilers) for nature in compiler.natures()},
    )


@cache
def load_index(catalogues: tuple[str, ...] = ()) -> Index:
    """The built-in catalogue and an operator's files. A change, or a damaged cache, rebuilds it."""
    files = catalogue_files(catalogues)
    name = hashlib.sha256(repr((__file__, catalogues)).encode()).hexdigest()[:16]
    path, stamp = cache_folder() / f"index-{name}.pickle", _stamp(files)
    with contextlib.suppress(OSError):
        stored = memoryview(path.read_bytes())
        header = len(stamp) + 4
        if stored[:header] == stamp + zlib.crc32(stored[header:]).to_bytes(4):
            index: Index = pickle.loads(stored[header:])
            return index
    index = build_index(load_concepts(files))
    pickled = pickle.dumps(index)
    with contextlib.suppress(OSError):  # a read-only home costs time, not answers
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(stamp + zlib.crc32(pickled).to_bytes(4) + pickled)
        Path(draft.name).replace(path)
    return index


def _stamp(files: Sequence[Path]) -> bytes:
    """Changes with the catalogue, and with the code that turns it into an index."""
    engine = Path(__file__).parents[1]
    code = [
        file
        for package in ("annotate", "catalogue", "notation")
        for file in sorted((engine / package).rglob("*.py"))
    ]
    digest = hashlib.sha256(np.__version__.encode())
    for file in (*files, *code):
        digest.update(bytes(file) + file.read_bytes())
    return digest.digest()
