"""A small U-shaped network: fine layers tell fonts apart, and coarse ones see the surroundings."""

import keras
import tensorflow as tf
from keras.layers import Add, Conv2D, Rescaling, UpSampling2D

from training.fitting import convolve


def build() -> keras.Model:
    ink = keras.Input((None, None, 1))
    by_2 = convolve(Rescaling(1 / 128)(ink), 16, 4, 2, plain=True)
    by_4 = convolve(by_2, 32, 3, 2, plain=True)
    by_8 = convolve(convolve(by_4, 48, 3, 2), 48, 3)
    by_16 = convolve(convolve(by_8, 64, 3, 2), 64, 3)
    by_32 = convolve(convolve(convolve(by_16, 64, 3, 2), 64, (1, 9)), 64, (3, 5))
    by_16 = convolve(Add()([by_16, UpSampling2D()(by_32)]), 48, 3)
    by_8 = convolve(Add()([by_8, UpSampling2D()(by_16)]), 32, 3)
    by_4 = convolve(Add()([by_4, UpSampling2D()(by_8)]), 16, 1, plain=True)
    return keras.Model(ink, Conv2D(3, 1, activation="softmax")(by_4))


def loss(targets: tf.Tensor, chances: tf.Tensor) -> tf.Tensor:
    """Cross-entropy. A target holds its cell's weight in its class's channel."""
    return -10 * tf.reduce_mean(targets * tf.math.log(chances + 1e-7))
