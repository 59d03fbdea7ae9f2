"""Kills Scanner at random moments while it trains, saves, teaches and caches, and checks what it stored.

python -m experiments.kills [--times 50]
"""

import argparse
import multiprocessing
import os
import random
import time
from collections.abc import Callable
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import scanner
from scanner.config import Config, NetworkConfig, TrainingConfig

QUICK = Config(
    network=NetworkConfig(word_size=8, buffer_size=8, stack_size=8, symbol_size=8),
    training=TrainingConfig(synthesised=0, epochs=2, nested=0, swapped=0, checkpoint_seconds=1e-9),
)
EXAMPLES = [
    {"question": f"area of {name}", "funql": f"area_1(islandid('{name}'))"} for name in ("Arra", "Brel")
]
ROWS = 300


class Job(NamedTuple):
    """Both take a folder that has `kb` and `model`, and the number of a step."""

    step: Callable[[Path, int], object]
    check: Callable[[Path, int], None]
    """Gets the last step that was finished; the next may have been finished too."""


def train(folder: Path, number: int) -> None:
    options = {"examples": EXAMPLES, "parser": "two-stage", "config": QUICK, "progress": False}
    scanner.train(folder / "model", kb=folder / "kb", seed=number, **options)


def save(folder: Path, number: int) -> None:
    model = scanner.load(folder / "model")
    model.training["seed"] = number
    model.save(folder / "model")


def check_model(folder: Path, number: int) -> None:
    assert scanner.load(folder / "model").training["seed"] in (number, number + 1)


def word(number: int) -> str:
    return "zq" + "".join("abcdefghij"[int(digit)] for digit in str(number)) + "x"


def teach(folder: Path, number: int) -> None:
    scanner.Teacher(scanner.load(folder / "model")).word(word(number), "island")


def check_lessons(folder: Path, number: int) -> None:
    taught = {lesson.text for lesson in scanner.Teacher(scanner.load(folder / "model")).lessons()}
    assert taught >= set(map(word, range(number + 1)))


def cache(folder: Path, number: int) -> None:
    """Each step has a file of its own, so that it misses the cache."""
    if not (path := folder / str(number) / "items.csv").exists():
        path.parent.mkdir(exist_ok=True)
        draft = path.with_suffix(".draft")
        draft.write_text("name,weight\n" + "".join(f"Item {row},{number}\n" for row in range(ROWS)))
        draft.rename(path)
    assert scanner.open_kb(path).query("sum(weight_1(item(all)))").answer == [ROWS * number]


def check_cache(folder: Path, number: int) -> None:
    cache(folder, number)
    cache(folder, number + 1)


JOBS = {
    "train": Job(train, check_model),
    "save": Job(save, check_model),
    "teach": Job(teach, check_lessons),
    "cache": Job(cache, check_cache),
}


def kill_repeatedly(job: Job, folder: Path, times: int) -> None:
    """The job is checked after each kill, and each new process takes up the step that was cut short."""
    processes, draw, last = multiprocessing.get_context("forkserver"), random.Random(0), -1
    processes.set_forkserver_preload(
        [__name__, "scanner.teaching", "scanner.training.train", "torch._dynamo"]
    )
    for _ in range(times):
        reports, sender = processes.Pipe(duplex=False)
        process = processes.Process(target=_repeat, args=[job, folder, last + 1, sender, dict(os.environ)])
        process.start()
        sender.close()
        try:
            last, started = reports.recv(), time.monotonic()
            last = reports.recv()
            time.sleep(draw.random() * (time.monotonic() - started))
        finally:
            process.kill()
            process.join()
        with reports:
            while True:
                try:
                    last = reports.recv()
                except EOFError:
                    break
        job.check(folder, last)


def _repeat(job: Job, folder: Path, first: int, reports: Connection, environment: dict[str, str]) -> None:
    os.environ.update(environment)
    for number in count(first):
        job.step(folder, number)
        reports.send(number)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--times", type=int, default=50)
    times = parser.parse_args().times
    for name, job in JOBS.items():
        with TemporaryDirectory() as scratch:
            folder, os.environ["SCANNER_CACHE"] = Path(scratch), f"{scratch}/cache"
            (folder / "kb").mkdir()
            (folder / "kb" / "islands.csv").write_text("name,area\nArra,10\nBrel,20\n")
            train(folder, 0)
            kill_repeatedly(job, folder, times)
            print(f"{name}: nothing was lost in {times} kills")


if __name__ == "__main__":
    main()
