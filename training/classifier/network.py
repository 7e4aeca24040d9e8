"""A small CNN over a picture of any size, which looks for signs and adds up characters."""

from functools import partial

import keras
import tensorflow as tf
from keras import ops
from keras.layers import Add, Dense, MaxPooling2D, Rescaling

from engine.vision.conditions import Verdict
from training.fitting import convolve

STRIDE = 8


def build() -> keras.Model:
    # A batch holds pictures of one size, so its statistics would give their class away.
    layer = partial(convolve, plain=True)
    ink = keras.Input((None, None, 1))
    scaled = Rescaling(1 / 128)(ink)
    by_4 = layer(layer(scaled, 16, 4, 2), 32, 3, 2)
    by_8 = layer(layer(by_4, 56, 3, 2), 56, 3)
    by_8 = Add()([by_8, layer(by_8, 56, (1, 7))])
    # Blank cells are left out, so that the answer does not depend on how much padding there is.
    columns = ops.max(by_8 * ops.minimum(2 * MaxPooling2D(STRIDE)(scaled), 1), axis=1)
    summary = ops.concatenate([ops.max(columns, axis=1), ops.log(1 + ops.sum(columns, axis=1) / 8)], axis=1)
    return keras.Model(ink, Dense(len(Verdict), "softmax")(Dense(96, "relu")(summary)))


def loss(targets: tf.Tensor, chances: tf.Tensor) -> tf.Tensor:
    """A target marks every verdict that would be right: some examples are only known to be maths."""
    return -tf.reduce_mean(tf.math.log(tf.reduce_sum(targets * chances, axis=1) + 1e-7))
