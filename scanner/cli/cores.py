"""Shares a long input among processes, and prints what they give in its order."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import cache
from itertools import islice
from queue import Queue
from typing import TYPE_CHECKING, TextIO

from scanner.cli.printing import Job, Printed
from scanner.errors import ScannerError

if TYPE_CHECKING:
    from scanner.parsers.model import Model

LINES = 128
"""How many are given to a process at a time, at first."""
_MOST_LINES, _PIECE_SECONDS = 1024, 0.3
"""Large batches are faster, so a piece doubles while it takes less than this."""
_ALONE_SECONDS = 1.5
"""A shorter job is not worth starting other processes for."""


def pieces(batches: Iterator[list[str]], size: Callable[[], int] = lambda: LINES) -> Iterator[list[str]]:
    for batch in batches:
        lines = iter(batch)
        while piece := list(islice(lines, size())):
            yield piece


def write(printed: Printed, out: TextIO) -> None:
    out.buffer.write(printed[0])
    out.flush()
    sys.stderr.write(printed[1])


def run(job: Job, model: Model, batches: Iterator[list[str]], workers: int) -> None:
    """Work alone until the others are ready. Only a few pieces are in memory, however long the input is."""
    size, busy = LINES, 0.0
    remaining = pieces(batches, lambda: size)

    def alone(until: Callable[[], bool]) -> bool:
        """Whether it stopped before the end of the input."""
        nonlocal busy, size
        for lines in remaining:
            started = time.monotonic()
            write(job.printed(model, lines), sys.stdout)
            took = time.monotonic() - started
            busy += took if len(lines) >= LINES else 0
            if len(lines) == size < _MOST_LINES and took < _PIECE_SECONDS:
                size *= 2
            if until():
                return True
        return False

    if alone(lambda: workers > 1 and busy >= _ALONE_SECONDS):
        with _pool(workers) as pool:
            loading = [pool.submit(_load, job) for _ in range(workers)]
            if alone(lambda: _is_ready(loading)):
                _share(job, remaining, pool, 2 * workers)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _pool(workers: int) -> Iterator[Executor]:
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start)
    try:
        yield pool
    except BrokenProcessPool:
        advice = "so the output stops here: try --workers 1"
        raise ScannerError(f"a worker died, perhaps for lack of memory, {advice}") from None
    finally:
        for worker in multiprocessing.active_children():
            worker.kill()  # Some may still be loading the model.
        pool.shutdown(cancel_futures=True)


def _is_ready(loading: Sequence[Future[None]]) -> bool:
    return any(future.done() for future in loading)


def _share(job: Job, remaining: Iterator[list[str]], pool: Executor, ahead: int) -> None:
    """A thread reads, so that answers are printed while no more input has come."""
    pending: Queue[Future[Printed] | None] = Queue(ahead)

    def submit() -> None:
        try:
            for lines in remaining:
                pending.put(pool.submit(_printed, job, lines))
        except Exception as problem:
            failed: Future[Printed] = Future()
            failed.set_exception(problem)
            pending.put(failed)
        pending.put(None)

    threading.Thread(target=submit, daemon=True).start()
    while future := pending.get():
        write(future.result(), sys.stdout)


def _start() -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it."""
    import multiprocessing

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


_model = cache(Job.load)


def _load(job: Job) -> None:
    _model(job)


def _printed(job: Job, lines: list[str]) -> Printed:
    return job.printed(_model(job), lines)
