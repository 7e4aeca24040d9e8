import subprocess
import sys
from pathlib import Path

import pytest

import training.reader
from engine.vision.ink import ink_of
from engine.vision.reader import read_formulas
from tests.engine.vision.pictures import typeset

pytest.importorskip("tensorflow")


def test_training_goes_on_from_the_committed_weights_and_exports_a_reader(tmp_path):
    committed = Path(training.reader.__file__).with_name("weights.npz")
    options = [f"--runs={tmp_path}", f"--output={tmp_path}", f"--weights={tmp_path / 'weights.npz'}"]
    command = [sys.executable, "-m", "training.reader", "--quick", "--rounds=2", "--rate=1e-4", *options]
    subprocess.run([*command, f"--start={committed}"], check=True)

    assert [file.name for file in tmp_path.glob("reader/round-*")] == ["round-0002.npz"]
    assert (tmp_path / "weights.npz").stat().st_size == committed.stat().st_size
    [reading] = read_formulas([ink_of(typeset("$ E = m c^2 $"))], tmp_path)
    assert reading.latex == "E = mc^2"
