"""The training loop of every model. It resumes from its checkpoint, on a GPU if there is one."""

import os
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from edge.arrays import Floats
from tools.train.task import Task

CHECKPOINT_STEPS = 200


class _Samples(Dataset):
    """Each sample is seeded by its number, so a resumed run sees what an unbroken one would."""

    def __init__(self, task: Task) -> None:
        self._task = task

    def __getitem__(self, index: int) -> tuple[Floats, Floats]:
        return self._task.sample(np.random.default_rng(index))


def _rate(progress: float) -> float:
    return 2e-3 * min(progress / 0.02 + 0.01, 1, (1 - progress) / 0.7 + 0.005)


def train(task: Task, checkpoint: Path, steps: int) -> nn.Module:
    """A finished run that is given more steps goes on at a higher rate again."""
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    net = task.net().to(device, memory_format=torch.channels_last)
    weights = [each for each in net.parameters() if each.requires_grad]
    optimiser = task.optimiser(weights)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        net.load_state_dict(saved["net"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
    numbers = range(done * task.batch, steps * task.batch)
    workers = (os.cpu_count() or 1) - 1 if device == "cuda" else 0
    batches = DataLoader(_Samples(task), task.batch, sampler=numbers, num_workers=workers)
    totals: Counter[str] = Counter()
    for step, batch in enumerate(tqdm(batches, "training", disable=None), done + 1):
        views, targets = (each.to(device).permute(0, 3, 1, 2) for each in batch)
        for group in optimiser.param_groups:
            group["lr"] = _rate(step / steps)
        losses = task.losses(net(views)[0], targets)
        optimiser.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(weights, 3)
        optimiser.step()
        totals.update({name: loss.item() for name, loss in losses.items()})
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            state = {"net": net.state_dict(), "optimiser": optimiser.state_dict(), "step": step}
            torch.save(state, checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            means = (f"{name} {total / CHECKPOINT_STEPS:.4f}" for name, total in totals.items())
            tqdm.write(f"step {step}: {', '.join(means)}")
            totals.clear()
    return net.cpu().eval()
