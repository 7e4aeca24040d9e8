import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from formulabel.cli import main
from tests.formulabel.processes import FORMULABEL, PATIENCE
from tests.formulabel.quadratic import NOTATIONS


@pytest.fixture
def formulabel(monkeypatch, capsys):
    """Run a command in this process, and return its status, output and errors."""
    monkeypatch.setattr("os.environ", os.environ.copy())  # .env is loaded into it

    def run(*words, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["formulabel", *words])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        return main(), *capsys.readouterr()

    return run


@pytest.mark.parametrize("notation", NOTATIONS)
def test_the_quadratic_formula_is_named_in_every_notation(formulabel, notation):
    status, output, _ = formulabel("annotate", NOTATIONS[notation])
    assert status == 0
    assert "Quadratic formula" in output
    assert "Discriminant" in output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_and_standard_input_give_what_the_argument_gives(formulabel, encoding):
    data = f"{NOTATIONS['typed']}\r\n".encode(encoding)
    Path("homework.txt").write_bytes(data)
    expected = formulabel("annotate", NOTATIONS["typed"])
    assert formulabel("annotate", "homework.txt") == expected
    assert formulabel("annotate", "--file", "homework.txt") == expected
    assert formulabel("annotate", stdin=data) == expected


@pytest.mark.parametrize(("words", "latex"), [(["-h^2"], "-h^2"), (["a", "=", "-b"], "a=-b")])
def test_a_formula_may_start_with_a_minus_or_come_in_pieces(formulabel, words, latex):
    _, output, _ = formulabel("annotate", *words, "--json")
    assert json.loads(output)["latex"].translate(str.maketrans("", "", " {}")) == latex


def test_each_formula_of_a_message_gets_a_picture_in_the_theme(formulabel):
    formulabel("annotate", "compare $E=mc^2$ with $F=ma$", "--png", "out.png", "--theme", "dark")
    for name in ("out.png", "out-2.png"):
        with Image.open(name) as picture:
            assert picture.convert("L").getpixel((0, 0)) < 50


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["annotate", "good morning everyone"], 1, "formula"),
        (["annotate", "--file", "nowhere.tex"], 1, "nowhere.tex: No such file"),
        (["annotate", "x=1", "--png", "no/folder.png"], 1, "folder.png: No such file"),
        (["annotate", "x=1", "--file", "a.tex"], 2, "not both"),
        (["annotate", "page.png"], 1, "page.png: No such file"),
        (["annotate", "homework.tex"], 1, "homework.tex: No such file"),
        (["annotate", "--file", "homework.pdf"], 2, "screenshot"),
        (["formulas", "entropy", "--pages", "nope"], 1, "nope"),
        (["serve"], 2, "DISCORD_TOKEN or TELEGRAM_TOKEN"),
        (["worker"], 2, "FORMULABEL_REDIS_URL"),
    ],
)
def test_a_failure_names_its_cause(formulabel, words, status, cause):
    result = formulabel(*words)
    assert result[:2] == (status, "")
    assert cause in result[2]


def test_settings_come_from_a_dotenv_file_as_notepad_saves_it(formulabel):
    Path(".env").write_bytes("FORMULABEL_WORKERS=many\r\n".encode("utf-8-sig"))
    status, _, errors = formulabel("annotate", "x=1")
    assert status == 2
    assert "FORMULABEL_WORKERS" in errors


def test_a_file_that_is_no_picture_costs_only_itself(formulabel):
    Path("notes.png").write_text("not a picture")
    Image.new("L", (300, 100), "white").save("blank.png")
    status, output, errors = formulabel("image", "notes.png", "blank.png", "--json")
    assert status == 1
    assert "notes.png" in errors
    assert json.loads(output).items() >= {"path": "blank.png", "meaningful": False}.items()


def test_annotate_reads_a_picture_as_the_bot_does(formulabel):
    formulabel("annotate", "a^2+b^2=c^2", "--png", "snip.png")
    assert formulabel("annotate", "snip.png") == formulabel("image", "snip.png")


def test_several_formulas_are_told_apart(formulabel):
    _, output, _ = formulabel("annotate", "compare $E=mc^2$ with $F=ma$")
    assert "2. F = ma\nNewton" in output


@pytest.mark.parametrize(("words", "said"), [(["--version"], "formulabel 0."), ([], "Try: formulabel")])
def test_it_tells_its_version_and_its_commands(formulabel, capsys, words, said):
    with pytest.raises(SystemExit):
        formulabel(*words)
    assert said in capsys.readouterr().out


def test_a_term_finds_formulas_and_their_pictures(formulabel):
    _, output, _ = formulabel("formulas", "quadratic", "formula", "--png", "found.png")
    assert "Quadratic formula" in output
    assert Path("found.png").read_bytes().startswith(b"\x89PNG")


def test_chat_answers_without_a_token():
    chat = subprocess.run(
        [FORMULABEL, "chat", "--pictures", "pictures"],
        input=NOTATIONS["latex"],
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
        check=True,
    )
    assert "Quadratic formula" in chat.stdout
    assert list(Path("pictures").glob("*.png"))


def test_reading_a_picture_leaves_no_telemetry(formulabel, tmp_path):
    formulabel("annotate", "a^2+b^2=c^2", "--png", "snip.png")
    home = {"HOME": str(tmp_path / "home"), "FORMULABEL_CACHE": os.environ["FORMULABEL_CACHE"]}
    subprocess.run([FORMULABEL, "image", "snip.png"], env=home, capture_output=True, check=True)
    assert not Path("home").exists()


def test_annotate_imports_nothing_heavy():
    program = "import sys; from formulabel.cli import main; main(); print(*sys.modules, file=sys.stderr)"
    result = subprocess.run(
        [sys.executable, "-c", program, "annotate", "E=mc^2", "--png", "out.png"],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    heavy = {"aiohttp", "discord", "onnxruntime", "PIL", "pydantic", "redis", "taskiq", "telegram"}
    assert not heavy & set(result.stderr.split())
