"""The reader's two networks. The spotter finds where glyphs are; the linker names them and joins them."""

from collections.abc import Callable
from typing import Any, TypeAlias

import keras
import tensorflow as tf
from keras import layers

from engine.vision.reader.alphabet import FONTS, SHAPES, Gap, Link

Tensor: TypeAlias = Any

FEATURES = 64
_COARSE_FEATURES = 112
_WIDTH, _HEADS, _DEPTH = 160, 4, 3
_PAIR_WIDTH = 32
_NEVER = -1e4


def _start(gain: float) -> keras.Initializer:
    return keras.initializers.VarianceScaling(gain)


@tf.custom_gradient  # type: ignore[untyped-decorator]
def _convolve_3x3(x: Tensor, kernel: Tensor) -> tuple[Tensor, Callable[[Tensor], tuple[Tensor, Tensor]]]:
    """The kernel's gradient is itself a convolution, which a CPU runs in half the time of the usual op."""

    def gradients(after: Tensor) -> tuple[Tensor, Tensor]:
        swapped = tf.transpose(x, (3, 1, 2, 0)), tf.transpose(after, (1, 2, 0, 3))
        of_kernel = tf.nn.conv2d(*swapped, 1, [[0, 0], [1, 1], [1, 1], [0, 0]])
        of_x = tf.nn.conv2d_transpose(after, kernel, tf.shape(x), 1, "SAME")
        return of_x, tf.ensure_shape(tf.transpose(of_kernel, (1, 2, 0, 3)), kernel.shape)

    return tf.nn.conv2d(x, kernel, 1, "SAME"), gradients


class QuickConv2D(layers.Conv2D):  # type: ignore[misc]
    def convolution_op(self, inputs: Tensor, kernel: Tensor) -> Tensor:
        return _convolve_3x3(inputs, tf.convert_to_tensor(kernel))


def build_spotter() -> keras.Model:
    """Pages of ink -> the logit of a glyph's spot at every second pixel, and features at every fourth.

    It has no normalisation, which on a CPU costs a fifth of a step: residual branches start small instead.
    """

    def convolve(x: Tensor, filters: int, size: int = 3, stride: int = 1, gain: float = 2) -> Tensor:
        kind = QuickConv2D if (size, stride) == (3, 1) else layers.Conv2D
        return kind(filters, size, stride, "same", kernel_initializer=_start(gain))(x)

    def residual(x: Tensor) -> Tensor:
        inner = layers.ReLU()(convolve(x, x.shape[-1]))
        return layers.ReLU()(x + convolve(inner, x.shape[-1], gain=0.3))

    def doubled(x: Tensor, filters: int, **options: object) -> Tensor:
        return layers.Conv2DTranspose(filters, 2, 2, **options)(x)

    pages = keras.Input((None, None))
    x = layers.ReLU()(convolve(keras.ops.expand_dims(pages, -1) / 128, 24, 4, 2))
    fine = residual(layers.ReLU()(convolve(x, FEATURES, 4, 2)))
    coarse = residual(residual(layers.ReLU()(convolve(fine, _COARSE_FEATURES, 2, 2))))
    merged = layers.ReLU()(fine + doubled(coarse, FEATURES, kernel_initializer=_start(1)))
    features = layers.ReLU()(merged + convolve(merged, FEATURES, gain=1))
    rare = keras.initializers.Constant(-3)
    heat = doubled(layers.ReLU()(convolve(features, 16)), 1, bias_initializer=rare, name="heat_head")
    return keras.Model(pages, [keras.ops.squeeze(heat, -1), features], name="spotter")


class Block(layers.Layer):  # type: ignore[misc]
    """A transformer layer in which glyphs attend to each other by where they stand, and learn where."""

    def __init__(self) -> None:
        super().__init__()
        self.norms = [layers.LayerNormalization(epsilon=1e-5) for _ in range(2)]
        self.query, self.key, self.value = (layers.Dense(_WIDTH, use_bias=False) for _ in range(3))
        self.lean = layers.Dense(_HEADS, use_bias=False, name="lean_head")
        self.gather = layers.Dense(_WIDTH, kernel_initializer=_start(0.2))
        self.widen = layers.Dense(2 * _WIDTH, "relu")
        self.narrow = layers.Dense(_WIDTH, kernel_initializer=_start(0.2))

    def call(self, x: Tensor, pairs: Tensor, absent: Tensor) -> Tensor:
        batch, count = tf.shape(x)[0], tf.shape(x)[1]
        normal, size = self.norms[0](x), _WIDTH // _HEADS
        query, key, value = (
            tf.transpose(tf.reshape(layer(normal), (batch, count, _HEADS, size)), (0, 2, 1, 3))
            for layer in (self.query, self.key, self.value)
        )
        scores = tf.matmul(query, key, transpose_b=True) * size**-0.5
        attention = tf.nn.softmax(
            scores + tf.transpose(self.lean(pairs), (0, 3, 1, 2)) + absent[:, None, None]
        )
        what = tf.transpose(tf.matmul(attention, value), (0, 2, 1, 3))
        where = tf.matmul(tf.transpose(attention, (0, 2, 1, 3)), pairs)
        seen = tf.reshape(tf.concat([what, where], -1), (batch, count, _WIDTH + _HEADS * _PAIR_WIDTH))
        x += self.gather(seen)
        return x + self.narrow(self.widen(self.norms[1](x)))


class Linker(keras.Model):  # type: ignore[misc]
    """Spots -> logits of each one's shape, font, gap and (parent, link), and the log of the scale."""

    def __init__(self) -> None:
        super().__init__(name="linker")
        self.look = layers.Dense(2 * _WIDTH, "relu")
        self.embed = layers.Dense(_WIDTH)
        self.pair = layers.Dense(_PAIR_WIDTH, "relu", name="pair_head")
        self.blocks = [Block() for _ in range(_DEPTH)]
        self.norm = layers.LayerNormalization(epsilon=1e-5)
        self.describe = layers.Dense(len(SHAPES) + len(FONTS) + len(Gap) + 1, name="describe_head")
        self.as_child, self.as_parent, self.as_pair = (layers.Dense(2 * _PAIR_WIDTH) for _ in range(3))
        self.link = layers.Dense(len(Link), name="link_head")

    def call(self, patches: Tensor, places: Tensor, present: Tensor) -> tuple[Tensor, ...]:
        """`patches` are the features around each spot, and `places` come from `geometry.places_of`."""
        own = tf.concat(
            [_squash(places[..., 2:6] - tf.tile(places[..., :2], (1, 1, 2))), places[..., 6:]], -1
        )
        x = self.embed(self.look(tf.concat([patches, 3 * own], -1)))
        offsets = _offsets(places)
        pairs, absent = self.pair(offsets), (1 - present) * _NEVER
        for block in self.blocks:
            x = block(x, pairs, absent)
        x = self.norm(x)
        shapes, fonts, gaps, scales = tf.split(self.describe(x), (len(SHAPES), len(FONTS), len(Gap), 1), -1)
        both = self.as_child(x)[:, :, None] + self.as_parent(x)[:, None]
        links = self.link(tf.nn.relu(both + self.as_pair(tf.concat([pairs, offsets], -1))))
        return shapes, fonts, gaps, links + absent[:, None, :, None], 0.1 * scales[..., 0]


def _offsets(places: Tensor) -> Tensor:
    """How each glyph stands from each other: spot from spot, and edge from edge."""
    x, y, left, top, right, bottom = range(6)
    own, other = zip(
        (x, x), (y, y), (left, left), (left, right), (right, right), (x, right), (right, left),
        (top, top), (top, bottom), (bottom, top), (bottom, bottom),
        strict=True,
    )  # fmt: skip
    apart = tf.gather(places, own, axis=2)[:, :, None] - tf.gather(places, other, axis=2)[:, None]
    return tf.concat([_squash(apart), 2 * tf.tanh(3 * apart[..., :2])], -1)


def _squash(ems: Tensor) -> Tensor:
    """Fine near zero and coarse far off."""
    return tf.sign(ems) * tf.math.log(1 + 3 * tf.abs(ems))


def build_linker() -> Linker:
    linker = Linker()
    linker(tf.zeros((1, 1, 9 * FEATURES)), tf.zeros((1, 1, 8)), tf.ones((1, 1)))
    return linker
