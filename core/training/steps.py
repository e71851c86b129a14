"""How both transformers are tuned: AdamW, with a rate that warms up and then falls to nothing."""

from typing import Any

import torch

_WARM_UP = 0.08


class Steps:
    def __init__(self, groups: list[dict[str, Any]], count: int) -> None:
        self._optimizer = torch.optim.AdamW(groups, weight_decay=0.0, fused=True)
        self._parameters = [parameter for group in self._optimizer.param_groups for parameter in group["params"]]
        self._schedule = torch.optim.lr_scheduler.LambdaLR(
            self._optimizer, lambda step: min((step + 1) / (_WARM_UP * count), 1 - step / count)
        )

    def take(self, loss: torch.Tensor) -> None:
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(self._parameters, 1.0, foreach=True)
        self._optimizer.step()
        self._schedule.step()
        self._optimizer.zero_grad()
