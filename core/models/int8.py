"""A linear layer in integers. Each row has its own scale and the sums are exact, so no row affects another."""

import platform

import torch
from torch import Tensor, nn

# 7 bits: without VNNI, x86 adds two products in 16 bits, which 8-bit weights would overflow.
_WEIGHT_RANGE = 63
_INPUT_RANGE = 127
_INPUT_ZERO = 128
# The weights are laid out for inputs of this size.
_USUAL_ROWS = 512

HAS_INTEGER_KERNEL = platform.machine().lower() in {"x86_64", "amd64"} and torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, kernel: bool = HAS_INTEGER_KERNEL) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self._bias = linear.bias.detach().clone()
        self._scales = weight.abs().amax(dim=1).clamp_min(1e-8) / _WEIGHT_RANGE
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._kernel = kernel
        whole = (weight / self._scales[:, None]).round()
        shape = [_USUAL_ROWS, weight.shape[1]]
        self._weight = torch.ops.onednn.qlinear_prepack(whole.to(torch.int8), shape) if kernel else whole

    def forward(self, rows: Tensor) -> Tensor:
        steps = rows.abs().amax(dim=1, keepdim=True).clamp_min_(1e-8).div_(_INPUT_RANGE)
        if self._kernel:
            whole = (rows / steps).add_(_INPUT_ZERO + 0.5).to(torch.uint8)
            sums: Tensor = torch.ops.onednn.qlinear_pointwise(
                whole, 1.0, _INPUT_ZERO, self._weight, self._scales, self._zeros,
                None, 1.0, 0, torch.float32, "none", [], "",
            )  # fmt: skip
        else:
            # Whole numbers this small add up exactly in floats too.
            whole = (rows / steps).add_(_INPUT_ZERO + 0.5).floor_().sub_(_INPUT_ZERO)
            sums = (whole @ self._weight.T).mul_(self._scales)
        return sums.mul_(steps).add_(self._bias)
