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
from typing import Any, TypeVar

from scanner.cli.job import Job, Piece, Printed
from scanner.errors import ScannerError

T = TypeVar("T")
_FEWEST_LINES, _MOST_LINES, _PIECE_SECONDS = 4, 1024, 0.3
"""Large pieces are faster, so a piece doubles while it takes less than this. That also bounds its output."""
_ALONE_SECONDS = 1.5
"""A shorter job is not worth starting other processes for."""


def pieces(batches: Iterator[list[str]], size: Callable[[], int]) -> Iterator[Piece]:
    first = 1
    for batch in batches:
        remaining = iter(batch)
        while lines := list(islice(remaining, size())):
            yield Piece(lines, first)
            first += len(lines)


def run(job: Job[T], loaded: T, batches: Iterator[list[str]], workers: int) -> None:
    """Work alone until the others are ready. Only a few pieces are in memory, however long the input is."""
    size, busy = _FEWEST_LINES, 0.0
    remaining = pieces(batches, lambda: size)

    def alone(until: Callable[[], bool]) -> bool:
        """Whether it stopped before the end of the input."""
        nonlocal busy, size
        for piece in remaining:
            started = time.monotonic()
            job.show_piece(loaded, piece)
            sys.stdout.flush()
            took = time.monotonic() - started
            busy += took if len(piece.lines) >= _FEWEST_LINES else 0  # Not where each answer is waited for.
            if len(piece.lines) == size < _MOST_LINES and took < _PIECE_SECONDS:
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


def _share(job: Job[Any], remaining: Iterator[Piece], pool: Executor, ahead: int) -> None:
    """A thread reads, so that answers are printed while no more input has come."""
    pending: Queue[Future[Printed] | None] = Queue(ahead)

    def submit() -> None:
        try:
            for piece in remaining:
                pending.put(pool.submit(_printed, job, piece))
        except Exception as problem:
            failed: Future[Printed] = Future()
            failed.set_exception(problem)
            pending.put(failed)
        pending.put(None)

    threading.Thread(target=submit, daemon=True).start()
    while future := pending.get():
        future.result().write(sys.stdout)


def _start() -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it."""
    import multiprocessing

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


@cache
def _loaded(job: Job[Any]) -> Any:
    return job.load()


def _load(job: Job[Any]) -> None:
    _loaded(job)


def _printed(job: Job[Any], piece: Piece) -> Printed:
    return job.printed(_loaded(job), piece)
