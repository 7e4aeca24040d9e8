"""An operator's own formulas, and the index's cache. The built-in catalogue is swapped for a small one."""

import pytest

from engine import jobs
from engine.annotate.index import load_index
from engine.catalogue import loader
from engine.errors import CatalogueError, UnknownConceptError

COURSE = r"""
["Rocket drag"]
meaning = "The air's pull on the class rocket."
forms = ['D = k \rho v^2']
letters = { D = "drag [N]", k = "drag area [m^2]", '\rho' = "air density [kg/m^3]", v = "speed [m/s]" }
"""
SHARED_FORM = """
["{}"]
meaning = "A law of the course."
forms = ['Q = W Z^3']
"""


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(loader, "FIELDS", loader.FIELDS / "logic.toml")
    monkeypatch.setenv("FORMULABEL_CACHE", str(tmp_path / "cache"))
    file = tmp_path / "rocketry.toml"
    file.write_text(COURSE, encoding="utf-8")
    return file


def names_after_a_restart(file):
    return {concept.name for concept in load_index.__wrapped__((str(file),)).concepts}


def test_one_more_file_adds_a_formula(course):
    (annotation,) = jobs.annotate((str(course),), r"v = \sqrt{D/(k \rho)}", None)
    assert (annotation.labels[0].name, annotation.labels[0].certainty) == ("Rocket drag", "is")


def test_a_concept_is_explained(course):
    explanation = jobs.explain((str(course),), "rocket DRAG", "dark")
    assert (explanation.field, explanation.letters[0].meaning) == ("rocketry", "drag (N)")
    assert explanation.png.startswith(b"\x89PNG")
    with pytest.raises(UnknownConceptError, match="Warp drive"):
        jobs.explain((str(course),), "Warp drive", None)


def test_words_choose_between_concepts_that_share_a_form(course):
    course.write_text(
        SHARED_FORM.format("Law of pumps") + SHARED_FORM.format("Law of lenses"), encoding="utf-8"
    )

    def names(message):
        return [label.name for label in jobs.annotate((str(course),), message, None)[0].labels]

    assert names("$Q = W Z^3$") == ["Law of pumps", "Law of lenses"]
    assert names("from my notes on lenses: $Q = W Z^3$") == ["Law of lenses"]


@pytest.mark.parametrize("form", [r"D = \frak{k", r"D = \unheardof v"])
def test_a_form_that_cannot_be_read_is_reported_with_its_place(course, form):
    course.write_text(COURSE.replace(r"D = k \rho v^2", form), encoding="utf-8")
    with pytest.raises(CatalogueError, match=r"rocketry.toml:2: Rocket drag"):
        names_after_a_restart(course)


def test_an_unchanged_catalogue_is_not_built_again(course):
    names_after_a_restart(course)
    (cached,) = (course.parent / "cache").iterdir()
    built = cached.stat().st_ino
    assert "Rocket drag" in names_after_a_restart(course)
    assert cached.stat().st_ino == built


def test_a_changed_catalogue_rebuilds(course):
    names_after_a_restart(course)
    course.write_text(COURSE.replace("Rocket drag", "Rocket pull"), encoding="utf-8")
    assert "Rocket pull" in names_after_a_restart(course)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:99] + b"?" + data[100:]]
)
def test_a_damaged_cache_rebuilds(course, damage):
    names_after_a_restart(course)
    (cached,) = (course.parent / "cache").iterdir()
    cached.write_bytes(damage(cached.read_bytes()))
    assert "Rocket drag" in names_after_a_restart(course)
