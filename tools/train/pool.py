"""The latest samples of a task, which other processes keep renewing.

A GPU learns faster than samples are made, so each may be drawn a few times. The
losses then look better than they are, until the rate has fallen too low to learn a sample by heart.
"""

import mmap
import time
from itertools import count
from multiprocessing import get_context

import cv2
import numpy as np
from numpy.typing import DTypeLike, NDArray

from edge.vision.model import INPUT_LIMIT
from tools.train.task import Task

BATCHES = 96
MOST_DRAWS = 4  # of a sample, on average
LEVEL_ZERO, LEVELS_PER_UNIT = 127, 127 / INPUT_LIMIT  # views are kept as bytes


def _shared(shape: tuple[int, ...], kind: DTypeLike) -> NDArray[np.generic]:
    memory = mmap.mmap(-1, int(np.prod(shape)) * np.dtype(kind).itemsize)
    return np.frombuffer(memory, kind).reshape(shape)


class SamplePool:
    def __init__(self, task: Task, workers: int, seed: int) -> None:
        self._task, self._rng = task, np.random.default_rng(seed)
        view, target = task.sample(self._rng)
        self._size = BATCHES * task.batch
        self.views = _shared((self._size, *view.shape), np.uint8)
        self.targets = _shared((self._size, *target.shape), np.float32)
        context = get_context("fork")
        self._made, self._drawn = context.Value("q", 0), context.RawValue("q", 0)
        self.lock = self._made.get_lock()  # held while a row is written
        self._workers = [
            context.Process(target=self._fill, args=([seed, index],), daemon=True)
            for index in range(workers)
        ]
        for worker in self._workers:
            worker.start()

    def draw(self) -> NDArray[np.int64]:
        """The rows of a batch."""
        self._drawn.value += self._task.batch
        while self._made.value < max(self._drawn.value / MOST_DRAWS, 4 * self._task.batch):
            time.sleep(0.002)
            self._check()
        return self._rng.choice(min(self._made.value, self._size), self._task.batch, replace=False)

    def close(self) -> None:
        self._check()
        for worker in self._workers:
            worker.terminate()

    def _check(self) -> None:
        if not all(worker.is_alive() for worker in self._workers):
            raise RuntimeError("a process that makes samples has failed")

    def _fill(self, seed: list[int]) -> None:
        for number in count():
            while self._made.value > self._drawn.value + self._size:  # a CPU learns more slowly
                time.sleep(0.01)
            view, target = self._task.sample(np.random.default_rng([*seed, number]))
            levels = cv2.convertScaleAbs(view, alpha=LEVELS_PER_UNIT, beta=LEVEL_ZERO)
            with self.lock:
                row = self._made.value % self._size
                self.views[row], self.targets[row] = levels, target
                self._made.value += 1
