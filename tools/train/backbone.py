"""MobileNetV4-conv-small, assembled from the shapes of its ImageNet weights."""

from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

REPOSITORY = "timm/mobilenetv4_conv_small.e2400_r224_in1k"
CHANNELS = (32, 64, 96, 128)  # at strides 4, 8, 16 and 32


def conv(
    inputs: int, outputs: int, kernel: int, stride: int = 1, groups: int = 1, relu: bool = True
) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(True) if relu else nn.Identity())


class Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)


class Backbone(nn.Module):
    """Takes blue-green-red input. The first two stages stay fixed, which saves a third."""

    channels = CHANNELS

    def __init__(self, stages: int = 4) -> None:
        super().__init__()
        self._weights = load_file(hf_hub_download(REPOSITORY, "model.safetensors"))
        self._weights["conv_stem.weight"] = self._weights["conv_stem.weight"].flip(1)
        early = [self._layer("conv_stem", "bn1", 2), *self._plain_stage(0)]
        fused = [(fuse_conv_bn_eval(each[0].eval(), each[1].eval()), each[2]) for each in early]
        fixed = nn.Sequential(*(part for layer in fused for part in layer)).requires_grad_(False)
        later = [nn.Sequential(*(self._block(stage, at) for at in range(6))) for stage in (2, 3)]
        self.stages = nn.ModuleList([fixed, self._plain_stage(1), *later][:stages])

    def forward(self, features: Tensor) -> list[Tensor]:
        levels = []
        for stage in self.stages:
            features = stage(features)
            levels.append(features)
        return levels

    def _layer(self, name: str, norm: str, stride: int = 1, relu: bool = True) -> nn.Sequential:
        weight = self._weights[f"{name}.weight"]
        outputs, inputs, kernel, _ = weight.shape
        groups = outputs if inputs == 1 else 1
        layer = conv(inputs * groups, outputs, kernel, stride, groups, relu)
        layer[0].load_state_dict({"weight": weight})
        statistics = {key: self._weights[f"{norm}.{key}"] for key in layer[1].state_dict()}
        layer[1].load_state_dict(statistics)
        return layer

    def _plain_stage(self, stage: int) -> nn.Sequential:
        strides = {f"blocks.{stage}.0": 2, f"blocks.{stage}.1": 1}
        return nn.Sequential(*(self._layer(f"{b}.conv", f"{b}.bn1", s) for b, s in strides.items()))

    def _block(self, stage: int, index: int) -> nn.Sequential:
        layers = []
        for part in ("dw_start", "pw_exp", "dw_mid", "pw_proj"):
            name = f"blocks.{stage}.{index}.{part}"
            if f"{name}.conv.weight" in self._weights:
                stride = 2 if (index, part) == (0, "dw_mid") else 1
                relu = part in ("pw_exp", "dw_mid")
                layers.append(self._layer(f"{name}.conv", f"{name}.bn", stride, relu))
        return Residual(*layers) if index else nn.Sequential(*layers)
