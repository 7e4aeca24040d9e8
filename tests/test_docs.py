"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from engine.annotate.annotation import annotate_with
from engine.annotate.index import build_index
from engine.catalogue.loader import FIELDS, load_concepts
from engine.notation.message import read_message

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)[1]


def test_the_engine_example_names_the_formula():
    code = example("docs/architecture.md", "python")
    printed = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", code], check=True, capture_output=True, cwd=ROOT
    ).stdout
    assert "Discriminant is b² − 4ac" in printed.decode()


def test_the_catalogue_example_is_found(tmp_path):
    file = tmp_path / "rocketry.toml"
    file.write_text(example("docs/adding-formulas.md", "toml"), encoding="utf-8")
    index = build_index(load_concepts([FIELDS / "logic.toml", file]))
    formula = re.search(r"annotate '(.*)'", example("docs/adding-formulas.md", "sh"))[1]
    assert (
        annotate_with(index, read_message(formula).formulas[0]).labels[0].name == "Drag on the class rocket"
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_within_the_project_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./-]*\.\w+|[\w./-]+/\w+)(?:#[\w-]+)?\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
