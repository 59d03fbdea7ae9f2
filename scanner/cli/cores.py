"""Shares a long input among processes, and prints what they give in its order."""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, TextIO

from scanner.cli.printing import Job, Printed
from scanner.errors import ScannerError

if TYPE_CHECKING:
    from concurrent.futures import Future

    from scanner.parsers.model import Model

LINES = 128
"""How many are given to a process at a time."""
_ALONE_SECONDS = 0.5
"""Other processes take about this long to start, so a shorter job is not worth sharing."""


def pieces(batches: Iterator[list[str]]) -> Iterator[list[str]]:
    return (batch[start : start + LINES] for batch in batches for start in range(0, len(batch), LINES))


def write(printed: Printed, out: TextIO) -> None:
    out.buffer.write(printed[0])
    out.flush()
    sys.stderr.write(printed[1])


def run(job: Job, model: Model, batches: Iterator[list[str]], workers: int) -> None:
    """Start alone. Only a few pieces are in memory at a time, however long the input is."""
    remaining, busy = pieces(batches), 0.0
    for lines in remaining:
        started = time.monotonic()
        write(job.printed(model, lines), sys.stdout)
        busy += time.monotonic() - started if len(lines) == LINES else 0
        if workers > 1 and busy >= _ALONE_SECONDS:
            _share(job, remaining, workers)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _share(job: Job, remaining: Iterator[list[str]], workers: int) -> None:
    """A thread reads, so that answers are printed while no more input has come."""
    import multiprocessing
    from concurrent.futures import Future, ProcessPoolExecutor
    from concurrent.futures.process import BrokenProcessPool
    from queue import Queue

    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start)
    pending: Queue[Future[Printed] | None] = Queue(2 * workers)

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
    try:
        while future := pending.get():
            write(future.result(), sys.stdout)
    except BrokenProcessPool:
        raise ScannerError(
            "a worker died, perhaps for lack of memory, so the output stops here: try --workers 1"
        ) from None
    finally:
        for worker in multiprocessing.active_children():
            worker.kill()  # A pool that broke while it started a worker would wait for that one for ever.
        pool.shutdown(cancel_futures=True)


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


def _printed(job: Job, lines: list[str]) -> Printed:
    return job.printed(_model(job), lines)
