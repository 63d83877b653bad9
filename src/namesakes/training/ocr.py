"""The shipped OCR networks: PaddleOCR's PP-OCRv6, as RapidOCR converted it, at a third the size."""

from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from namesakes.errors import NamesakesError
from namesakes.ml.weights import save_weights

_NETWORKS = {"detector": "PP-OCRv6_det_small", "recogniser": "PP-OCRv6_rec_small"}
_LARGE = 20_000  # weights in a tensor. The small ones are the sensitive ones, and cost little


def convert_ocr(output: Path) -> None:
    try:
        models = Path(str(distribution("rapidocr").locate_file("rapidocr/models")))
        networks = {role: _quantised(models / f"{name}.onnx") for role, name in _NETWORKS.items()}
    except ModuleNotFoundError as error:
        raise NamesakesError.for_extra("Converting the OCR networks", "train") from error
    save_weights(output, {role: np.frombuffer(it, np.uint8) for role, it in networks.items()})


def _quantised(path: Path) -> bytes:
    """A network that stores its large tensors in 8 bits, and widens them when it is loaded."""
    import onnx
    from onnx.helper import make_node
    from onnx.numpy_helper import from_array, to_array

    model = onnx.load(path)
    for tensor in list(model.graph.initializer):
        weights, name = to_array(tensor), tensor.name
        if weights.size < _LARGE or weights.dtype != np.float32:
            continue
        inputs = (0,) if weights.ndim == 2 else tuple(range(1, weights.ndim))  # of one channel
        scale = np.abs(weights).max(inputs, keepdims=True).clip(1e-12) / np.float32(127)
        tensor.CopyFrom(from_array(np.round(weights / scale).astype(np.int8), f"{name}.bytes"))
        model.graph.initializer.append(from_array(scale, f"{name}.scale"))
        model.graph.node.insert(0, make_node("Mul", [f"{name}.wide", f"{name}.scale"], [name]))
        widen = make_node("Cast", [f"{name}.bytes"], [f"{name}.wide"], to=onnx.TensorProto.FLOAT)
        model.graph.node.insert(0, widen)
    return bytes(model.SerializeToString())
