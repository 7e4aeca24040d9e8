"""Draws a formula as the LaTeX chat bots do: one run of `latex` and one of `dvipng`."""

import subprocess
import tempfile
from pathlib import Path

_DOCUMENT = r"""\documentclass{article}
\usepackage{amsmath,amssymb}
\pagestyle{empty}
\begin{document}
$\displaystyle FORMULA$
\end{document}
"""
_STEPS = (
    ("latex", "-interaction=batchmode", "-halt-on-error", "-no-shell-escape", "formula.tex"),
    ("dvipng", "-q", "-D", "400", "-T", "tight", "-o", "formula.png", "formula.dvi"),  # our size of glyph
)


def draw_with_tex(latex: str) -> bytes | None:
    """A PNG, or None if TeX refuses the formula."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "formula.tex").write_text(_DOCUMENT.replace("FORMULA", latex), encoding="utf-8")
        for step in _STEPS:
            if subprocess.run(step, cwd=folder, capture_output=True, check=False).returncode:
                return None
        return Path(folder, "formula.png").read_bytes()
