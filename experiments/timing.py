"""How long a job takes: on the clock, or in processor time, which a busy machine does not distort."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def timed(job: Callable[[], T], clock: Callable[[], float] = time.perf_counter) -> tuple[T, float]:
    started = clock()
    return job(), clock() - started


def seconds(job: Callable[[], object]) -> float:
    return timed(job)[1]


def cpu_seconds(job: Callable[[], object]) -> float:
    return timed(job, time.process_time)[1]


def cpu_milliseconds_each(job: Callable[[T], object], items: Sequence[T]) -> float:
    return 1000 * cpu_seconds(lambda: list(map(job, items))) / len(items)
