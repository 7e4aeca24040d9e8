"""Makes the data, trains the reader and exports it. Run it again to go on from the last round."""

import argparse
from pathlib import Path

import numpy as np
import tensorflow as tf

from engine.vision.network import MODELS
from training.data.corpus import real_formulas
from training.reader.calibration import calibrate
from training.reader.schedule import Plan, export, train

COMMITTED_WEIGHTS = Path(__file__).with_name("weights.npz")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.reader", description=__doc__)
    parser.add_argument("--runs", type=Path, default=Path("training/runs"), help="keeps data and checkpoints")
    parser.add_argument("--output", type=Path, default=MODELS, help="the folder for the ONNX files")
    parser.add_argument("--weights", type=Path, default=COMMITTED_WEIGHTS, help="where to save the weights")
    parser.add_argument("--start", type=Path, help="weights to start from, such as the committed ones")
    parser.add_argument("--rounds", type=int, default=47)
    parser.add_argument("--rate", type=float, default=2.5e-3, help="the highest learning rate")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true", help="tiny rounds, and no downloads")
    options = parser.parse_args()

    # With networks this small, threads spend more on waiting for each other than they save.
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    size = 12 if options.quick else 3000
    plan = Plan(options.runs / "reader", options.rounds, size, options.rate, options.seed, options.start)
    real = real_formulas(None if options.quick else options.runs / "corpus")
    learner = train(plan, real)
    learner.save(options.weights, np.float16)
    export(learner, options.output)
    calibrate(options.output, real, size, options.seed)


if __name__ == "__main__":
    main()
