"""The training loop of every model. It resumes from its checkpoint, on a GPU if there is one."""

import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from tools.train.pool import LEVEL_ZERO, LEVELS_PER_UNIT, SamplePool
from tools.train.task import Task

CHECKPOINT_SECONDS = 30


def _share_of_rate(progress: float) -> float:
    return min(progress / 0.02 + 0.01, 1, (1 - progress) / 0.7 + 0.005)


def _recorded(step: Callable[[], None]) -> Callable[[], None]:
    """As one CUDA graph: launching these small kernels one by one takes longer than they do."""
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        step()
    replay: Callable[[], None] = graph.replay
    return replay


class _Learner:
    def __init__(self, task: Task, pool: SamplePool, saved: dict[str, object]) -> None:
        self._task, self._pool, self._has_gpu = task, pool, torch.cuda.is_available()
        device = "cuda" if self._has_gpu else "cpu"
        self.net = task.net().to(device, memory_format=torch.channels_last)
        self._weights = [each for each in self.net.parameters() if each.requires_grad]
        self.optimiser = task.optimiser(self._weights)
        if saved:
            self.net.load_state_dict(saved["net"])
            self.optimiser.load_state_dict(saved["optimiser"])
        self._rate = torch.zeros((), device=device)
        for group in self.optimiser.param_groups:
            group.update(lr=self._rate, capturable=self._has_gpu)
        rows = pool.draw()
        staged = (torch.from_numpy(each[rows]) for each in (pool.views, pool.targets))
        self._staged = [each.pin_memory() if self._has_gpu else each for each in staged]
        self._batch = [each.to(device) for each in self._staged]
        self.losses: dict[str, Tensor] = {}  # running means
        self._step = _recorded(self._descend) if self._has_gpu else self._descend

    def learn(self, rate: float) -> None:
        rows, sources = self._pool.draw(), (self._pool.views, self._pool.targets)
        with self._pool.lock:
            for source, staged in zip(sources, self._staged, strict=True):
                np.take(source, rows, axis=0, out=staged.numpy(), mode="clip")
        for staged, batch in zip(self._staged, self._batch, strict=True):
            batch.copy_(staged)
        self._rate.fill_(rate)
        self._step()

    def _descend(self) -> None:
        levels, targets = (each.permute(0, 3, 1, 2) for each in self._batch)
        with torch.autocast("cuda", torch.bfloat16, self._has_gpu, cache_enabled=False):
            output = self.net((levels.float() - LEVEL_ZERO) / LEVELS_PER_UNIT)[0]
        losses = self._task.losses(output.float(), targets)
        self.optimiser.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(self._weights, 3)
        self.optimiser.step()
        for name, loss in losses.items():
            self.losses.setdefault(name, loss.detach().clone()).lerp_(loss.detach(), 0.01)


def train(task: Task, checkpoint: Path, workers: int, minutes: float | None = None) -> nn.Module:
    """For the task's steps, or else for that many minutes."""
    torch.manual_seed(0)
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high")
    saved = torch.load(checkpoint, map_location="cpu") if checkpoint.exists() else {}
    step, progress = saved.get("step", 0), saved.get("progress", 0.0)
    now = last_saved = time.monotonic()
    with closing(SamplePool(task, workers, seed=step)) as pool:
        learner = _Learner(task, pool, saved)
        while progress < 1:
            learner.learn(task.rate * _share_of_rate(progress))
            step, before, now = step + 1, now, time.monotonic()
            progress += (now - before) / 60 / minutes if minutes else 1 / task.steps
            if now > last_saved + CHECKPOINT_SECONDS or progress >= 1:
                state = {"net": learner.net.state_dict(), "step": step, "progress": progress}
                state["optimiser"] = learner.optimiser.state_dict()
                torch.save(state, checkpoint.with_suffix(".new"))
                checkpoint.with_suffix(".new").replace(checkpoint)
                means = ", ".join(f"{name} {loss:.4f}" for name, loss in learner.losses.items())
                tqdm.write(f"step {step}, {progress:.0%}: {means}")
                last_saved = now
    return learner.net.cpu().eval()
