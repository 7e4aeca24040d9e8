"""One step of learning, and the weights that come of it."""

from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from engine.vision.reader.alphabet import Link
from training.reader.examples import Batch
from training.reader.networks import FEATURES, Tensor, build_linker, build_spotter

_GLYPHS_IN_A_BATCH = 250  # a constant divisor, so that a glyph counts the same in any batch


class ConvolutionMuon(keras.optimizers.Muon):  # type: ignore[misc]
    """Keras leaves convolutions to Adam. Taken as matrices, they too learn from far fewer pictures."""

    def _should_use_adamw(self, variable: keras.Variable) -> bool:
        return len(variable.shape) < 2 or "head" in variable.path

    def _muon_update_step(self, gradient: Tensor, variable: keras.Variable, lr: Tensor, m: Tensor) -> None:
        m.assign(self.momentum * m + gradient)
        matrix = tf.reshape(gradient + self.momentum * m, (-1, variable.shape[-1]))
        update = self.lr_adjust(lr * self.zeropower_via_newtonschulz5(matrix, self.ns_steps))
        variable.assign_sub(tf.reshape(update, variable.shape))


class Learner:
    def __init__(self) -> None:
        self.spotter, self.linker = build_spotter(), build_linker()
        self._variables = self.spotter.trainable_variables + self.linker.trainable_variables
        self._optimizer = ConvolutionMuon(
            weight_decay=0.05, adam_weight_decay=None, ns_steps=4, global_clipnorm=3
        )
        self._optimizer.build(self._variables)
        ranks = Batch(pages=3, heat=3, cells=3, places=3, present=2, labels=3, log_scales=1)  # type: ignore[arg-type]
        specs = {name: tf.TensorSpec([None] * rank) for name, rank in ranks._asdict().items()}
        specs["cells"] = specs["labels"] = tf.TensorSpec([None] * 3, tf.int32)
        self._step = tf.function(self._learn, input_signature=list(specs.values()))

    def learn(self, batch: Batch, rate: float) -> dict[str, float]:
        """Returns the losses before the step, for each glyph."""
        self._optimizer.learning_rate = rate
        return {name: float(loss) for name, loss in self._step(*batch).items()}

    def save(self, file: Path, precision: type[np.floating] = np.float32) -> None:
        draft = file.with_suffix(".part.npz")
        np.savez(draft, *(variable.numpy().astype(precision) for variable in self._variables))
        draft.replace(file)

    def load(self, file: Path) -> None:
        with np.load(file) as weights:
            for variable, values in zip(self._variables, weights.values(), strict=True):
                variable.assign(values.astype(np.float32))

    def _learn(self, *tensors: Tensor) -> dict[str, Tensor]:
        with tf.GradientTape() as tape:
            losses = self._losses(Batch(*tensors))
            total = tf.add_n(list(losses.values())) / _GLYPHS_IN_A_BATCH
        gradients = map(tf.convert_to_tensor, tape.gradient(total, self._variables))
        self._optimizer.apply(list(gradients), self._variables)
        return {name: loss / tf.reduce_sum(Batch(*tensors).present) for name, loss in losses.items()}

    def _losses(self, batch: Batch) -> dict[str, Tensor]:
        heat, features = self.spotter(batch.pages)
        count = tf.shape(batch.present)
        patches = tf.gather(tf.reshape(features, (-1, FEATURES)), batch.cells)
        patches = tf.reshape(patches, (count[0], count[1], 9 * FEATURES))
        places = tf.ensure_shape(batch.places, (None, None, 8))
        shapes, fonts, gaps, links, log_scales = self.linker(patches, places, batch.present)
        shape, font, gap, parent, link = tf.unstack(batch.labels, 5, axis=-1)
        real = tf.cast(shape > 0, tf.float32)

        def surprise(labels: Tensor, logits: Tensor, counted: Tensor) -> Tensor:
            return tf.reduce_sum(counted * tf.nn.sparse_softmax_cross_entropy_with_logits(labels, logits))

        links = tf.reshape(links, (count[0], count[1], -1))
        return {
            "spot": 0.4 * tf.reduce_sum(tf.nn.sigmoid_cross_entropy_with_logits(batch.heat, heat)),
            "shape": surprise(shape, shapes, batch.present),
            "style": 0.4 * (surprise(font, fonts, real) + surprise(gap, gaps, real)),
            "link": surprise(parent * len(Link) + link, links, real),
            "scale": 0.5 * tf.reduce_sum(real * tf.abs(log_scales - batch.log_scales[:, None])),
        }
