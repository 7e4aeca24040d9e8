"""A seeded, resumable training loop for networks that take an ink of any size, and their export to ONNX."""

import argparse
from collections.abc import Callable
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
import tf2onnx
from numpy.typing import NDArray
from tqdm import tqdm

from engine.vision.network import MODELS

Batch = tuple[NDArray[np.float32], NDArray[np.float32]]
_INKS = tf.TensorSpec((None, None, None, 1), name="ink")
_CHECKPOINT_EVERY = 200


def options(name: str, *, steps: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m training.{name}")
    parser.add_argument("--runs", type=Path, default=Path("training/runs"), help="keeps data and checkpoints")
    parser.add_argument("--output", type=Path, default=MODELS / f"{name}.onnx")
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--quick", action="store_true", help="a little data from Typst alone, with no downloads"
    )
    return parser


def convolve(
    layer: keras.KerasTensor,
    channels: int,
    kernel: int | tuple[int, int],
    stride: int = 1,
    *,
    plain: bool = False,
) -> keras.KerasTensor:
    """A `plain` layer goes without batch normalisation, which at a fine stride costs more than the rest."""
    convolution = keras.layers.Conv2D(
        channels, kernel, stride, "same", use_bias=plain, kernel_initializer="he_normal"
    )
    layer = (
        convolution(layer) if plain else keras.layers.BatchNormalization(momentum=0.95)(convolution(layer))
    )
    return keras.layers.ReLU()(layer)


def fit(
    build: Callable[[], keras.Model],
    loss: Callable[[tf.Tensor, tf.Tensor], tf.Tensor],
    batch: Callable[[np.random.Generator], Batch],
    folder: Path,
    arguments: argparse.Namespace,
) -> None:
    """Train on from any checkpoint in `folder`, and export. `loss` takes targets and chances."""
    # With networks this small, threads spend more on waiting for each other than they save.
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    keras.utils.set_random_seed(arguments.seed)
    model = build()
    rate = keras.optimizers.schedules.CosineDecay(
        1e-4,
        arguments.steps - arguments.steps // 30,
        0.01,
        warmup_target=4e-3,
        warmup_steps=arguments.steps // 30,
    )
    optimizer = keras.optimizers.AdamW(rate, weight_decay=0.03, beta_2=0.99, global_clipnorm=2.0)
    optimizer.build(model.trainable_variables)
    checkpoints = tf.train.CheckpointManager(tf.train.Checkpoint(model=model, optimizer=optimizer), folder, 1)
    checkpoints.restore_or_initialize()

    def descend(inks: tf.Tensor, targets: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            value = loss(targets, model(inks, training=True))
        optimizer.apply(tape.gradient(value, model.trainable_variables), model.trainable_variables)
        return value

    compiled = tf.function(descend, input_signature=[_INKS, tf.TensorSpec(None)])
    done = int(optimizer.iterations.numpy())
    losses = []
    with tqdm(
        range(done, arguments.steps), "training", arguments.steps, initial=done, mininterval=2
    ) as steps:
        for step in steps:
            losses.append(float(compiled(*batch(np.random.default_rng((arguments.seed, step))))))
            steps.set_postfix(loss=f"{np.mean(losses[-100:]):.4f}", refresh=False)
            if (step + 1) % _CHECKPOINT_EVERY == 0 or step + 1 == arguments.steps:
                checkpoints.save()
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    export(model, arguments.output)


def export(model: keras.Model, file: Path) -> None:
    signature = [tf.TensorSpec(model.input_shape, name="ink")]
    tf2onnx.convert.from_function(
        tf.function(lambda ink: model(ink), autograph=False), signature, opset=17, output_path=str(file)
    )
