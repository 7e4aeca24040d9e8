import pickle
from argparse import Namespace
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random

import numpy as np
from tqdm import tqdm

from engine.vision.classifier import classifier_input
from engine.vision.conditions import Verdict
from engine.vision.decode import Pixels
from engine.vision.ink import Ink
from engine.vision.intake import sheet_of
from engine.vision.network import MARGIN
from training.classifier import network
from training.classifier.examples import Example, figure_examples, page_examples, typeset_examples
from training.data.corpus import real_formulas
from training.fitting import Batch, fit, options
from training.layout.pages import gather_pages, real_figures

BATCH_SIZE = 32
Prepared = tuple[Ink, list[bool]]


def main() -> None:
    arguments = options("classifier", steps=4000).parse_args()
    folder = arguments.runs / "classifier"
    folder.mkdir(parents=True, exist_ok=True)
    prepared: list[Prepared] = []
    for name, source in {"figures": _figures, "snips": _snips, "formulas": _formulas}.items():
        kept = folder / f"{name}-{arguments.seed}.pickle"
        if not kept.exists():
            random = Random(f"{name} {arguments.seed}")
            examples = tqdm(source(arguments, random), name, mininterval=2)
            kept.write_bytes(pickle.dumps([ready for each in examples if (ready := _prepare(each, random))]))
        prepared += pickle.loads(kept.read_bytes())
    # Neighbours in this order are about the same size, so a batch of them needs little padding.
    prepared.sort(key=lambda each: (band := len(each[0]) // 24, (-1) ** band * each[0].shape[1]))
    fit(network.build, network.loss, partial(_batch, prepared), folder, arguments)


def _figures(arguments: Namespace, random: Random) -> Iterator[Example]:
    for file in [] if arguments.quick else real_figures(arguments.runs, 1400, random):
        yield from figure_examples(file, random)


def _snips(arguments: Namespace, random: Random) -> Iterator[Example]:
    for page in gather_pages(arguments.runs, arguments.seed, quick=arguments.quick, share=0.25):
        yield from page_examples(page, random)


def _formulas(arguments: Namespace, random: Random) -> Iterator[Example]:
    real = real_formulas(None if arguments.quick else arguments.runs / "corpus")
    return typeset_examples(real, 40 if arguments.quick else 13_000, 2, random)


def _prepare(example: Example, random: Random) -> Prepared | None:
    if not (sheet := sheet_of(Pixels(example.image, example.image.size))):
        return None
    ink = classifier_input(sheet.ink, sheet.glyph_size * random.uniform(0.92, 1.08))
    return ink, [verdict in example.verdicts for verdict in Verdict]


def _batch(ordered: Sequence[Prepared], random: np.random.Generator) -> Batch:
    """Each ink gets a place of its own on a shared canvas, and a slightly different weight."""
    last = len(ordered) - 1
    window = max(BATCH_SIZE, len(ordered) // 25)
    picks = random.integers(len(ordered)) + random.integers(-window // 2, window // 2, BATCH_SIZE)
    inks, targets = zip(*(ordered[pick] for pick in last - np.abs(last - np.abs(picks))), strict=True)
    size = -(-(np.max([ink.shape for ink in inks], axis=0) + 2 * MARGIN) // network.STRIDE) * network.STRIDE
    canvas = np.zeros((BATCH_SIZE, *size, 1), np.float32)
    for place, ink in zip(canvas, inks, strict=True):
        top, left = random.integers(MARGIN // 2, MARGIN * 3 // 2, 2)
        place[top : top + ink.shape[0], left : left + ink.shape[1], 0] = ink * random.uniform(0.8, 1.15)
    return canvas, np.array(targets, np.float32)


main()
