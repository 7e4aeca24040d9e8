"""A whole training run, in rounds. It can be stopped at any time and goes on from its last round."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import keras
import numpy as np
import tensorflow as tf
import tf2onnx
from tqdm import tqdm

from engine.notation.layout import Row
from training.reader.examples import Example, batches, shard
from training.reader.learner import Learner
from training.reader.networks import FEATURES, Tensor

_SHOWINGS = 3  # of each typeset picture, damaged differently: typesetting would else take a third of the time
_WARM_UP_STEPS = 60
_COOLING = 0.6  # the share of the run over which the rate falls to nothing


@dataclass(frozen=True)
class Plan:
    """A round shows `round_size` pictures. `folder` holds the run's shards and checkpoints."""

    folder: Path
    rounds: int
    round_size: int
    rate: float
    seed: int
    start: Path | None = None


def train(plan: Plan, real: Sequence[Row]) -> Learner:
    keras.utils.set_random_seed(plan.seed)
    learner = Learner()
    plan.folder.mkdir(parents=True, exist_ok=True)
    checkpoint = max(plan.folder.glob("round-????.npz"), default=None)
    done = int(checkpoint.stem[-4:]) if checkpoint else 0
    if weights := checkpoint or plan.start:
        learner.load(weights)
    shards: list[list[Example]] = []
    steps = 0
    for number in (progress := tqdm(range(done, plan.rounds), initial=done, total=plan.rounds, unit="round")):
        while len(shards) <= number:
            name = f"{plan.seed}-{len(shards):04}"
            shards.append(shard(plan.folder / "shards" / name, real, name, plan.round_size // _SHOWINGS))
        random = Random(f"{plan.seed} round {number}")
        # A new shard, and two older ones of which the recent are likelier, as they have been shown less.
        older = (shards[round(number * random.random() ** 0.5)] for _ in range(_SHOWINGS - 1))
        losses = []
        for batch in batches([*shards[number], *(example for old in older for example in old)], random):
            steps += 1
            share = min(steps / _WARM_UP_STEPS, 1, (1 - (number + 0.5) / plan.rounds) / _COOLING)
            losses.append(learner.learn(batch, plan.rate * share))
        progress.set_postfix(
            {name: np.mean([loss[name] for loss in losses]) for name in losses[0]}, refresh=False
        )
        learner.save(latest := plan.folder / f"round-{number + 1:04}.npz")
        if checkpoint:
            checkpoint.unlink()
        checkpoint = latest
    return learner


def export(learner: Learner, folder: Path) -> None:
    """Each network takes one formula at a time."""

    def link(patches: Tensor, places: Tensor) -> Tensor:
        return learner.linker(patches, places, tf.ones_like(places[..., 0]))

    folder.mkdir(parents=True, exist_ok=True)
    for name, network, inputs in (
        ("spotter", lambda page: learner.spotter(page), {"page": None}),
        ("linker", link, {"patches": 9 * FEATURES, "places": 8}),
    ):
        specs = [tf.TensorSpec((1, None, width), name=input_name) for input_name, width in inputs.items()]
        tf2onnx.convert.from_function(
            tf.function(network), specs, opset=17, output_path=folder / f"{name}.onnx"
        )
