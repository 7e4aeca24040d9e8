import pytest

from engine.catalogue.loader import catalogue_files, load_concepts
from engine.errors import CatalogueError

COURSE = r"""
["Drag on the class rocket"]
meaning = "The air's pull on the rocket."
forms = ['D = k v^2']
letters = { 'D, F_d' = "drag [N]", k = "drag constant [kg/m]", v = "speed [m/s]" }
"""


def load(tmp_path, source):
    file = tmp_path / "my_course.toml"
    file.write_bytes(source.encode())
    return load_concepts([file])


@pytest.mark.parametrize("source", [COURSE, "\ufeff" + COURSE.replace("\n", "\r\n")])
def test_a_file_gives_its_concepts(tmp_path, source):
    (concept,) = load(tmp_path, source)
    drag = concept.letters[0]
    assert (concept.field, concept.forms) == ("my course", ("D = k v^2",))
    assert (drag.spellings, drag.meaning, drag.unit) == (("D", "F_d"), "drag", "N")


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (COURSE.replace("forms", "froms"), r"my_course.toml:2: Drag.*unknown key `froms`"),
        (COURSE.replace("'D = k v^2'", r'"D = \frac{k}{v}"'), r"my_course.toml:2: .*single quotes"),
        (COURSE.replace("']", "]"), r"my_course.toml: .*line \d"),
        (COURSE + COURSE.replace("Drag", "drag"), r"my_course.toml:7: .*already at .*:2"),
    ],
)
def test_a_mistake_is_reported_with_its_place(tmp_path, source, complaint):
    with pytest.raises(CatalogueError, match=complaint):
        load(tmp_path, source)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CatalogueError, match="no such catalogue"):
        catalogue_files([str(tmp_path / "absent.toml")])
