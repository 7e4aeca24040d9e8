"""Real pages and figures, from Debian's documentation packages. docs/pictures.md credits each."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

MANUALS = (
    "python-scipy-doc",
    "python-sklearn-doc",
    "python-dipy-doc",
    "ceres-solver-doc",
    "libeigen3-doc",
    "libvigraimpex-doc",
    "libvisp-doc",
    "quantlib-refman-html",
    "maxima-doc",
)
# What the pages link to.
_ASSETS = ("libjs-katex", "fonts-katex", "libjs-bootstrap4")


def unpack_manuals(folder: Path, packages: Sequence[str] = (*MANUALS, *_ASSETS)) -> Path:
    """Unpack the packages into one tree, without installing them, unless that has been done."""
    done = folder / "unpacked"
    if not done.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as downloads:
            subprocess.run(["apt-get", "download", "-qq", *packages], cwd=downloads, check=True)
            for package in Path(downloads).iterdir():
                subprocess.run(["dpkg", "--extract", package, folder], check=True)
        done.touch()
    return folder.resolve()


def files_by_manual(root: Path, *suffixes: str) -> list[list[Path]]:
    manuals = sorted((root / "usr/share/doc").iterdir())
    found = (sorted(file for file in manual.rglob("*") if file.suffix in suffixes) for manual in manuals)
    return [[file for file in files if file.is_file()] for files in found if len(files) > 10]
