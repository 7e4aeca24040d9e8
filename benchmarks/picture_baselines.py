"""Yamada and Murakami's three classifiers, trained on the spot. Each gives a judge of a file's bytes."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import keras
import numpy as np
import onnx
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from safetensors.numpy import load_file
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.picture_sets import Picture
from engine.vision.decode import decode
from engine.vision.network import open_model
from training.fitting import export

CACHE = Path(__file__).parent / "cache"
_IMAGENET_MEAN, _IMAGENET_SPREAD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
# The numbers of VGG16's convolutions in the published weights, by stage.
_VGG_STAGES = ((0, 2), (5, 7), (10, 12, 14), (17, 19, 21), (24, 26, 28))


@dataclass(frozen=True)
class Baseline:
    judge: Callable[[bytes], bool]
    size: int


def _labels(pictures: Sequence[Picture]) -> NDArray[np.bool_]:
    return np.array([picture.meaningful for picture in pictures])


def svm(pictures: Sequence[Picture]) -> Baseline:
    def features(file: bytes) -> NDArray[np.float64]:
        width, height = decode(file).size
        return np.log([len(file), width, height, len(file) / (width * height)])

    model = make_pipeline(StandardScaler(), SVC(C=10, class_weight="balanced"))
    model.fit([features(picture.file) for picture in pictures], _labels(pictures))
    return Baseline(lambda file: bool(model.predict([features(file)])[0]), len(pickle.dumps(model)))


def four_layer_cnn(pictures: Sequence[Picture]) -> Baseline:
    def squeezed(file: bytes) -> NDArray[np.float32]:
        grey = np.asarray(decode(file).image.convert("L").resize((128, 32)))
        return np.asarray(1 - grey[..., None] / 255, np.float32)

    keras.utils.set_random_seed(0)
    layers = [keras.Input((32, 128, 1))]
    for channels in (16, 32, 32, 64):
        layers += [
            keras.layers.Conv2D(channels, 3, padding="same", activation="relu"),
            keras.layers.MaxPool2D(),
        ]
    model = keras.Sequential([*layers, keras.layers.Flatten(), keras.layers.Dense(1, "sigmoid")])
    model.compile("adam", "binary_crossentropy")
    model.fit(
        np.stack([squeezed(picture.file) for picture in pictures]), _labels(pictures), epochs=10, verbose=0
    )
    file = CACHE / "four-layers.onnx"
    export(model, file)
    session = open_model(file)
    return Baseline(
        lambda data: session.run(None, {"ink": squeezed(data)[None]})[0].item() > 0.5, file.stat().st_size
    )


def vgg16(pictures: Sequence[Picture]) -> Baseline:
    """Only a new last layer is trained. The fifteen below it keep their ImageNet weights."""
    file = CACHE / "vgg16.onnx"
    if not file.exists():
        onnx.save(_vgg16_graph(load_file(hf_hub_download("timm/vgg16.tv_in1k", "model.safetensors"))), file)
    session = open_model(file)

    def features(data: bytes) -> NDArray[np.float32]:
        pixels = np.asarray(decode(data).image.convert("RGB").resize((224, 224))) / 255
        batch = ((pixels - _IMAGENET_MEAN) / _IMAGENET_SPREAD).transpose(2, 0, 1)[None].astype(np.float32)
        return np.ravel(session.run(None, {"picture": batch})[0])

    head = LogisticRegression(C=0.05, max_iter=500)
    head.fit([features(picture.file) for picture in pictures], _labels(pictures))
    return Baseline(lambda data: bool(head.predict([features(data)])[0]), file.stat().st_size)


def _vgg16_graph(weights: dict[str, NDArray[np.float32]]) -> onnx.ModelProto:
    nodes: list[onnx.NodeProto] = []
    tensors: list[onnx.TensorProto] = []

    def add(operator: str, layer: str = "", **attributes: int | list[int]) -> None:
        names = [f"{layer}.weight", f"{layer}.bias"] if layer else []
        for name in names:
            flat = operator == "Gemm" and weights[name].ndim > 1
            tensors.append(
                numpy_helper.from_array(weights[name].reshape(4096, -1) if flat else weights[name], name)
            )
        node = helper.make_node(
            operator, [nodes[-1].output[0] if nodes else "picture", *names], [str(len(nodes))]
        )
        node.attribute.extend(helper.make_attribute(*attribute) for attribute in attributes.items())
        nodes.append(node)

    for stage in _VGG_STAGES:
        for number in stage:
            add("Conv", f"features.{number}", pads=[1] * 4)
            add("Relu")
        add("MaxPool", kernel_shape=[2, 2], strides=[2, 2])
    add("Flatten")
    for layer in ("pre_logits.fc1", "pre_logits.fc2"):
        add("Gemm", layer, transB=1)
        add("Relu")
    picture = helper.make_tensor_value_info("picture", onnx.TensorProto.FLOAT, (1, 3, 224, 224))
    features = helper.make_tensor_value_info(nodes[-1].output[0], onnx.TensorProto.FLOAT, (1, 4096))
    graph = helper.make_graph(nodes, "vgg16", [picture], [features], tensors)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
