"""Is a picture a meaningful formula? Our verdict beside the published baselines': accuracy, time and size."""

import argparse
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median

from sklearn.metrics import f1_score, matthews_corrcoef

from benchmarks import picture_baselines as baselines
from benchmarks.picture_sets import load_pictures, make_pictures, run_side_by_side
from engine import jobs
from engine.vision import network
from engine.vision.classifier import classify
from engine.vision.conditions import Verdict
from engine.vision.intake import take_in

VGG16, CNN, WHOLE = "VGG16", "ours: CNN alone", "ours: read and labelled"


def cnn_verdict(file: bytes) -> bool:
    sheet = take_in(file)
    return sheet is not None and classify(sheet.ink, sheet.glyph_size)[Verdict.MEANINGFUL] > 0.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="a folder of labels.jsonl (file, meaningful) and files/")
    parser.add_argument("--train", type=int, default=2000, help="pictures for the SVM and the four-layer CNN")
    parser.add_argument("--train-vgg", type=int, default=200, help="pictures for VGG16's last layer")
    arguments = parser.parse_args()
    pictures = load_pictures(arguments.data) if arguments.data else make_pictures(400, seed=2)
    lessons = make_pictures(arguments.train, seed=1)
    baselines.CACHE.mkdir(exist_ok=True)
    trained = {
        "RBF SVM": baselines.svm(lessons),
        "four-layer CNN": baselines.four_layer_cnn(lessons),
        VGG16: baselines.vgg16(lessons[: arguments.train_vgg]),
    }
    methods: dict[str, Callable[[bytes], bool]] = {name: each.judge for name, each in trained.items()}
    methods |= {CNN: cnn_verdict, WHOLE: lambda file: jobs.inspect((), file, None, "").meaningful}
    sizes = {name: each.size for name, each in trained.items()} | {
        CNN: (network.MODELS / "classifier.onnx").stat().st_size,
        WHOLE: sum(file.stat().st_size for file in network.MODELS.parent.rglob("*.onnx")),
    }
    answers, times = run_side_by_side(methods, (picture.file for picture in pictures))

    truth = [picture.meaningful for picture in pictures]
    print(f"{len(truth)} pictures, {sum(truth)} meaningful\n")
    print("| method | MCC | F | median ms | mean ms | MB |\n|---|---|---|---|---|---|")
    for name, said in answers.items():
        print(
            f"| {name} | {matthews_corrcoef(truth, said):.3f} | {f1_score(truth, said):.3f} "
            f"| {median(times[name]):.1f} | {fmean(times[name]):.1f} | {sizes[name] / 1e6:.2f} |"
        )
    typical = {
        name: median(t for t, yes in zip(times[name], truth, strict=True) if yes) for name in (VGG16, WHOLE)
    }
    speed_up = fmean(times[VGG16]) / fmean(times[CNN])
    print(f"\nThe CNN's verdict is {speed_up:.0f} times as fast as VGG16's (means).")
    print(
        f"Reading and labelling a meaningful formula takes {typical[WHOLE]:.1f} ms, "
        f"{typical[WHOLE] / typical[VGG16]:.2f} of VGG16's time to classify it (medians)."
    )


if __name__ == "__main__":
    main()
