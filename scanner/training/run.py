"""What surrounds the training loop in one call of `train`: where it saves its place, and who watches it."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Check(NamedTuple):
    """How a network does on the held-out examples. The greater is the better."""

    accuracy: float
    negated_loss: float


@dataclass
class Run:
    checkpoints: Path | None = None
    identity: int = 0
    """A checksum of the request. A checkpoint of another request is not resumed."""
    processes: int = 1
    rank: int = 0
    watch: Callable[[float, Check], None] | None = None
    """Called with the share of the steps done and the check, also early on. Raising stops the run."""
    started: float = field(default_factory=time.monotonic)
    fits: int = 0
    """How many times the loop has been entered. A parser may train in stages."""


_CURRENT: ContextVar[Run | None] = ContextVar("run", default=None)


def current() -> Run:
    return _CURRENT.get() or Run()


@contextmanager
def running(run: Run) -> Iterator[Run]:
    token = _CURRENT.set(run)
    try:
        yield run
    finally:
        _CURRENT.reset(token)
