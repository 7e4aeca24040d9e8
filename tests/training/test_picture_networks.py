import subprocess
import sys

import numpy as np
import pytest

from engine.vision.conditions import Verdict
from engine.vision.network import network_input, open_model

pytest.importorskip("tensorflow")


@pytest.mark.parametrize(("name", "shape"), [("classifier", (1, len(Verdict))), ("layout", (1, 16, 32, 3))])
def test_a_few_steps_of_training_give_a_model_that_the_engine_can_run(name, shape, tmp_path):
    output = tmp_path / "model.onnx"
    command = [sys.executable, "-m", f"training.{name}", "--quick", "--steps=2", f"--runs={tmp_path}"]
    subprocess.run([*command, f"--output={output}"], check=True)
    [chances] = open_model(output).run(None, {"ink": network_input(np.eye(40, 100, dtype=np.uint8) * 255)})
    assert chances.shape == shape
    assert chances.sum(axis=-1) == pytest.approx(1, abs=1e-4)
    assert (tmp_path / name / "checkpoint").exists()
