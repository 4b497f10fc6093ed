"""Walks the pieces through the queued positions, slowly enough for a client to follow."""

import time
from collections import deque

import chess

from firmware_bridge.dgt.positions import Step, steps

MAX_BACKLOG = 32  # beyond it the oldest positions are skipped


class Playback:
    def __init__(self, position: chess.BaseBoard, spacing: float, dwell: float) -> None:
        self.position, self._spacing, self._dwell = position, spacing, dwell
        self._targets: deque[chess.BaseBoard] = deque(maxlen=MAX_BACKLOG)
        self._steps: deque[Step] = deque()
        self._last_target, self._due_at = position.copy(), 0.0

    @property
    def is_idle(self) -> bool:
        return not (self._targets or self._steps) and time.monotonic() >= self._due_at

    @property
    def wait(self) -> float:
        return self._due_at - time.monotonic() if self._targets or self._steps else float("inf")

    def queue(self, target: chess.BaseBoard) -> None:
        if target != self._last_target:
            self._targets.append(target)
            self._last_target = target

    def due(self) -> Step | None:
        """The next step if its time has come. It stays next until `take` is called."""
        if self.wait > 0:
            return None
        if not self._steps:
            self._steps.extend(steps(self.position, self._targets.popleft()))
        return self._steps[0] if self._steps else None

    def take(self) -> None:
        self.position.set_piece_at(*self._steps.popleft())
        self.pause(self._spacing if self._steps else self._dwell)

    def pause(self, seconds: float) -> None:
        self._due_at = time.monotonic() + seconds
