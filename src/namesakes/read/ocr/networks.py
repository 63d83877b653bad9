"""PP-OCR's two networks: one marks the pixels of lines of text, and one reads a line."""

import os
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from namesakes.ml.weights import WEIGHTS, load_weights

LINE_HEIGHT = 48  # pixels
_STRIDE = 32  # the detector's sides are multiples of it
_SPACE = 0.2  # the probability from which a gap between two characters is a space


def text_pixels(picture: Image.Image, side: int) -> NDArray[np.float32]:
    """For the picture with its longer side near `side`: that each pixel is in a line's core."""
    scale = side / max(picture.size) / _STRIDE
    width, height = (max(1, round(length * scale)) * _STRIDE for length in picture.size)
    return _run("detector", picture.resize((width, height), Image.Resampling.BILINEAR)).squeeze(0)


def read_line(line: Image.Image) -> tuple[str, float]:
    """The text in a picture of `LINE_HEIGHT`, and its characters' mean probability."""
    steps, alphabet = _run("recogniser", line), _alphabet()
    best = steps.argmax(1)
    best[(best == 0) & (steps[:, -1] > _SPACE)] = len(alphabet) - 1
    kept = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0))  # CTC's decoding
    text = " ".join("".join(alphabet[index] for index in best[kept]).split())
    return text, float(steps[kept].max(1).mean()) if text else 0.0


def _run(network: str, picture: Image.Image) -> NDArray[np.float32]:
    grey = np.asarray(picture, np.float32) / 127.5 - 1
    session = _sessions()[network]
    (output,) = session.run(None, {session.get_inputs()[0].name: np.stack([grey] * 3)[None]})
    return np.asarray(output[0])


@cache
def _alphabet() -> list[str]:
    characters = _sessions()["recogniser"].get_modelmeta().custom_metadata_map["character"]
    return ["", *characters.split("\n"), " "]


@cache
def _sessions() -> dict[str, Any]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports to its maker, once imported
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # no two lines have one width
    return {
        name: onnxruntime.InferenceSession(network.tobytes(), options, ["CPUExecutionProvider"])
        for name, network in load_weights(WEIGHTS / "ocr.npz").items()
    }
