"""Real LaTeX: the maths in the docstrings of openly licensed Python packages, and the catalogue's forms."""

import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from engine.catalogue.loader import catalogue_files, load_concepts
from engine.errors import EngineError
from engine.notation.latex import read_latex
from engine.notation.layout import Row
from training.data.spelling import printable

# docs/reader.md gives each one's licence.
PACKAGES = (
    "chemicals==1.5.2", "fluids==1.3.1", "ht==1.2.0", "metpy==1.7.1", "networkx==3.6.1", "numpy==2.4.6",
    "pennylane==0.45.1", "plasmapy==2025.8.0", "pvlib==0.16.1", "pymc==5.28.5", "quantecon==0.11.4",
    "qutip==5.3.1", "scikit-learn==1.9.1", "scipy==1.17.1", "statsmodels==0.15.0", "thermo==0.6.1",
)  # fmt: skip
_INLINE = re.compile(r":math:`([^`]+)`")
_DISPLAYED = re.compile(r"^( *)\.\. math::(.*(?:\n+\1 +\S.*)*)", re.MULTILINE)


def real_formulas(folder: Path | None) -> list[Row]:
    """Printable rows. Without a folder to keep the packages in, the catalogue's alone."""
    forms = (form for concept in load_concepts(catalogue_files()) for form in concept.forms)
    # The catalogue is the smaller source, and the nearer to what students bring.
    return 2 * _rows(forms) + (_docstring_formulas(folder) if folder else [])


def _docstring_formulas(folder: Path) -> list[Row]:
    """The packages are unpacked into `folder` on first use. None of their code is run."""
    if not folder.exists():
        install = ["pip", "install", "-q", "--no-deps", "--only-binary", ":all:", "--target"]
        subprocess.run([sys.executable, "-m", *install, folder, *PACKAGES], check=True)
    texts = (file.read_text(encoding="utf-8", errors="replace") for file in sorted(folder.rglob("*.py")))
    return _rows(latex for text in texts for latex in maths_in(text))


def maths_in(restructured_text: str) -> Iterator[str]:
    displayed = (part for _, block in _DISPLAYED.findall(restructured_text) for part in block.split("\n\n"))
    for latex in (*_INLINE.findall(restructured_text), *displayed):
        # A docstring that is not a raw string doubles its backslashes.
        doubled = re.search(r"\\\\[a-zA-Z]{2}", latex) and not re.search(r"(?<!\\)\\[a-zA-Z]", latex)
        yield " ".join((latex.replace("\\\\", "\\") if doubled else latex).split())


def _rows(sources: Iterable[str]) -> list[Row]:
    rows = []
    for latex in dict.fromkeys(sources):
        with suppress(EngineError):
            rows.append(read_latex(latex))
    return list(filter(printable, rows))
