"""How every network is tuned: AdamW, a rate that warms up and then falls to nothing, and checkpoints."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

Batch = TypeVar("Batch")
Report = Callable[[str], None]

SEED = 7
_WARM_UP = 0.06
_CHECKPOINT_SECONDS = 180


def of_like_length(lengths: Sequence[int], size: int, spread: float, rng: random.Random) -> list[list[int]]:
    """Batches of places, shortest first. Texts up to `spread` times as long as each other may change places."""
    order = sorted(range(len(lengths)), key=lambda n: lengths[n] * rng.uniform(1, spread))
    return [order[start : start + size] for start in range(0, len(order), size)]


def tune(
    network: nn.Module,
    groups: list[dict[str, Any]],
    batches: Sequence[Batch],
    loss_of: Callable[[Batch], Tensor],
    checkpoint: Path,
    report: Report,
) -> None:
    """One step a batch. Goes on from the checkpoint, if there is one."""
    optimizer = torch.optim.AdamW(groups, weight_decay=0.0, fused=True)
    rates, done = [group["lr"] for group in optimizer.param_groups], 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]
    network.train()
    last_saved, losses = time.monotonic(), []
    for step in range(done, len(batches)):
        torch.manual_seed(SEED + step)
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * min((step + 1) / (_WARM_UP * len(batches)), 1 - step / len(batches))
        loss = loss_of(batches[step])
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if time.monotonic() - last_saved > _CHECKPOINT_SECONDS or step + 1 == len(batches):
            state = {"network": network.state_dict(), "optimizer": optimizer.state_dict(), "done": step + 1}
            torch.save(state, unfinished := checkpoint.with_suffix(".partial"))
            unfinished.replace(checkpoint)
            report(f"{checkpoint.stem}: step {step + 1:,} of {len(batches):,}, loss {sum(losses) / len(losses):.3f}")
            last_saved, losses = time.monotonic(), []
    network.eval()
