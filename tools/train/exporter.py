"""From a trained net to a fully int8 TFLite file."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import litert_torch
import numpy as np
import torch
from ai_edge_quantizer import quantizer, recipe
from torch import nn

from edge.arrays import Floats


def export(net: nn.Module, views: Sequence[Floats], path: Path) -> None:
    """The views set the range of each tensor."""
    example = torch.from_numpy(views[0][None])
    net = net.to(memory_format=torch.contiguous_format).eval()
    outputs = list(range(len(net(example.permute(0, 3, 1, 2)))))
    wrapped = litert_torch.to_channel_last_io(net, args=[0], outputs=outputs).eval()
    with TemporaryDirectory() as folder:
        float_model = f"{folder}/float.tflite"
        litert_torch.convert(wrapped, (example,)).export(float_model)
        quantiser = quantizer.Quantizer(float_model, recipe.static_wi8_ai8())
        # One call over all views would keep a moving average of the ranges and clip the peaks.
        seen = [
            quantiser.calibrate({"serving_default": [{"args_0": view[None]}]}, num_threads=1)
            for view in views
        ]
        ranges = {
            tensor: {
                "min": np.quantile([each[tensor]["min"] for each in seen], 0.05, axis=0),
                "max": np.quantile([each[tensor]["max"] for each in seen], 0.95, axis=0),
            }
            for tensor in seen[0]
        }
        path.parent.mkdir(exist_ok=True)
        quantiser.quantize(ranges).export_model(str(path), overwrite=True)
