"""Finding a page's displayed formulas, beside rapid-layout; and how the time grows with their number."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean, median

import numpy as np
import typst
from rapid_layout import RapidLayout

from benchmarks.picture_sets import Screenshot, load_screenshots, make_screenshots, run_side_by_side
from engine import jobs
from engine.values import Box
from engine.vision.intake import take_in
from engine.vision.page import find_formulas
from training.layout.crops import tight_boxes

PEER = "rapid-layout"
_PASSAGE = "#lorem(25) $ x_#N = (-b plus.minus sqrt(b^2 - 4 a c)) / (2 a) $\n"


def find(file: bytes) -> list[Box]:
    sheet = take_in(file)
    return [sheet.in_file(box) for box in find_formulas(sheet).displayed] if sheet else []


def read_and_label(file: bytes) -> list[Box]:
    return [formula.box for formula in jobs.inspect((), file, None, "").formulas]


def peer() -> Callable[[bytes], list[Box]]:
    model = RapidLayout(engine_cfg={"intra_op_num_threads": 1, "inter_op_num_threads": 1})

    def find_equations(file: bytes) -> list[Box]:
        found = model(file)
        return [box for box, name in zip(found.boxes, found.class_names, strict=True) if name == "equation"]

    return find_equations


def shrunk_to_ink(file: bytes, boxes: Sequence[Box]) -> list[Box]:
    sheet = take_in(file)
    return [sheet.in_file(box) for box in tight_boxes(sheet, boxes)] if sheet else []


def _shared_area(a: Box, b: Box) -> float:
    return float((np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2])).clip(0).prod())


def _match(a: Box, b: Box) -> bool:
    """Their intersection is at least 0.6 of their union."""
    return _shared_area(a, b) >= 0.6 * (_shared_area(a, a) + _shared_area(b, b) - _shared_area(a, b))


def f1(screenshots: Sequence[Screenshot], found: Sequence[Sequence[Box]]) -> float:
    right = wrong = 0
    for screenshot, boxes in zip(screenshots, found, strict=True):
        missed = list(screenshot.formulas)
        for box in boxes:
            if truth := next((truth for truth in missed if _match(truth, box)), None):
                missed.remove(truth)
                right += 1
            else:
                wrong += (
                    sum(_shared_area(box, region) for region in screenshot.ignored)
                    < _shared_area(box, box) / 2
                )
        wrong += len(missed)
    return 2 * right / (2 * right + wrong)


def report_growth() -> None:
    print("\n| formulas on the page | found | ms to read and label | ms each |\n|---|---|---|---|")
    for count in (2, 4, 8, 16, 32):
        passages = "".join(_PASSAGE.replace("N", str(number)) for number in range(count))
        source = f"#set page(width: 480pt, height: auto, margin: 20pt)\n{passages}"
        png = typst.compile(source.encode(), format="png", ppi=110)
        assert isinstance(png, bytes)
        answers, times = run_side_by_side({"ours": read_and_label}, [png] * 5)
        taken = median(times["ours"])
        print(f"| {count} | {len(answers['ours'][0])} | {taken:.0f} | {taken / count:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, help="a folder of boxes.jsonl (file, formulas, ignore) and files/"
    )
    arguments = parser.parse_args()
    screenshots = load_screenshots(arguments.data) if arguments.data else list(make_screenshots(seed=1))
    files = [screenshot.file for screenshot in screenshots]
    methods = {PEER: peer(), "ours: found": find, "ours: found, read and labelled": read_and_label}
    answers, times = run_side_by_side(methods, files)
    # The peer's boxes are loose by design, which tight labels would hold against it.
    kinder = f"{PEER}, its boxes shrunk to the ink"
    answers[kinder], times[kinder] = list(map(shrunk_to_ink, files, answers[PEER])), times[PEER]

    print(f"{len(files)} pages, {sum(len(each.formulas) for each in screenshots)} formulas\n")
    print("| method | F1 | mean ms |\n|---|---|---|")
    for name, found in answers.items():
        print(f"| {name} | {f1(screenshots, found):.3f} | {fmean(times[name]):.0f} |")
    print(
        f"\nFinding them is {fmean(times[PEER]) / fmean(times['ours: found']):.1f} times as fast as {PEER}."
    )
    report_growth()


if __name__ == "__main__":
    main()
