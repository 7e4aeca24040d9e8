import asyncio
import contextlib
import io
from pathlib import Path

import pytest

from adapters.console.adapter import ConsoleAdapter
from adapters.console.markup import for_terminal
from bot.conversation import Conversation
from bot.store import Store
from bot.text import Bold
from engine.facade import Engine
from tests.adapters.stage import QUADRATIC


@pytest.fixture
def chat(tmp_path, monkeypatch, capsys):
    async def chat(*lines):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
        with contextlib.closing(Store(Path(":memory:"))) as store:
            await ConsoleAdapter(Conversation(Engine(), store), tmp_path / "out").run(asyncio.Event(), print)
        return capsys.readouterr().out

    return chat


async def test_a_formula_is_answered_and_a_number_presses_its_button(chat, tmp_path):
    said = await chat(QUADRATIC, "", "2")
    assert "[2] Explain ① Discriminant" in said
    assert "Discriminant (algebra)" in said
    pictures = list((tmp_path / "out").glob("*.png"))
    assert len(pictures) == 2
    assert all(str(picture) in said for picture in pictures)


async def test_a_dragged_in_path_is_an_attachment(chat, tmp_path):
    file = tmp_path / "my homework.tex"
    file.write_text(QUADRATIC)
    assert "Quadratic formula" in await chat(f"'{file}'")
    assert "Quadratic formula" in await chat(str(file).replace(" ", "\\ "))


async def test_a_mistyped_command_is_shown_the_right_ones(chat):
    assert "/formulas" in await chat("/formula entropy")


async def test_a_word_is_not_explained_by_itself(chat):
    said = await chat("density = mass / V")
    assert "• V: volume" in said
    assert "mass: mass" not in said


async def test_text_that_no_file_could_be_named_is_still_read(chat):
    assert "Quadratic formula" in await chat("~x", QUADRATIC + r"\," * 200)


def test_users_text_cannot_steer_the_terminal():
    text = ((Bold("a\x1b[2Jb"), "\x9b1m"),)
    assert for_terminal(text, colour=False) == "a[2Jb1m"
    assert for_terminal(text, colour=True) == "\x1b[1ma[2Jb\x1b[0m1m"
