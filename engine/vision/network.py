"""Runs the classifier's and the page layout's networks, which take an ink of any size."""

from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from engine.vision.ink import Ink

MODELS = Path(__file__).parent / "models"
MARGIN = 8
COARSEST_STRIDE = 32


@cache
def open_model(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # workers are processes, one to a core
    # The arena would keep the buffers of the largest page for good, about 200 MB in each worker.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def padded_size(size: int) -> int:
    """A side with its margins, rounded up so that every level of a network halves it evenly."""
    return -(-(size + 2 * MARGIN) // COARSEST_STRIDE) * COARSEST_STRIDE


def network_input(ink: Ink) -> NDArray[np.float32]:
    height, width = ink.shape
    batch = np.zeros((1, padded_size(height), padded_size(width), 1), np.float32)
    batch[0, MARGIN : MARGIN + height, MARGIN : MARGIN + width, 0] = ink
    return batch


def run_network(name: str, ink: Ink) -> NDArray[np.float32]:
    session = open_model(MODELS / f"{name}.onnx")
    output: NDArray[np.float32] = session.run(None, {session.get_inputs()[0].name: network_input(ink)})[0][0]
    return output
