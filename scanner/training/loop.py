"""The training loop of every neural parser."""

from __future__ import annotations

import logging
import math
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count, islice
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import tqdm

from scanner.config import Progress, TrainingConfig
from scanner.errors import DataError
from scanner.training import distributed
from scanner.training.checkpoints import Checkpoint
from scanner.training.learner import Learner
from scanner.training.logs import logs
from scanner.training.run import Check, current

__all__ = ["Batch", "Check", "device_of", "fit", "reporter", "seeded"]

Batch = dict[str, Tensor]
"""A network maps a batch to its mean loss and, for each example, whether it gets it right."""
Pending = Batch | Callable[[], Batch]
"""A batch, or what makes it: then one that this process skips costs nothing."""

_CHECKS = (0.7, 0.8, 0.9, 1.0)
"""When the weights are chosen on the held-out examples. Earlier, a good score is mostly luck."""
_EARLY_CHECKS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6)
"""For the logs, and for pruning."""


def device_of(config: TrainingConfig) -> torch.device:
    if config.device == "cuda" and not torch.cuda.is_available():
        raise DataError("the config asks for CUDA, which is not available")
    return torch.device("cuda" if config.device != "cpu" and torch.cuda.is_available() else "cpu")


@contextmanager
def seeded(seed: int, threads: int) -> Iterator[None]:
    """Set PyTorch's seed and threads for a while, and then give the caller's back."""
    before = torch.get_num_threads()
    with torch.random.fork_rng(devices=range(torch.cuda.device_count())):
        torch.manual_seed(seed)
        torch.set_num_threads(threads)
        try:
            yield
        finally:
            torch.set_num_threads(before)


@contextmanager
def reporter(progress: Progress, steps: int) -> Iterator[Callable[[Check | None], None]]:
    """What `fit` calls after each step."""
    done = count(1)
    # Where standard error is a file, the bar is written seldom, since every update stays there.
    seconds = 0.1 if sys.stderr.isatty() else 10
    with tqdm(
        total=steps, desc="training", unit="batch", mininterval=seconds, disable=progress is not True
    ) as bar:

        def report(check: Check | None) -> None:
            if check:
                bar.set_postfix_str(f"held out: {check.accuracy:.1%}", refresh=False)
            bar.update()
            if callable(progress):
                progress(min(next(done), steps), steps)

        yield report


def fit(
    network: nn.Module,
    epoch: Callable[[], Iterable[Pending]],
    steps: int,
    held_out: Sequence[Batch],
    config: TrainingConfig,
    report: Callable[[Check | None], None],
) -> Check | None:
    """Train on `steps` batches, and leave in `network` the weights that did best on `held_out`.

    Those are a moving average of what the optimiser visits; with nothing held out, its last value.
    With several processes, all draw the same batches and take them in turn.
    """
    run, device = current(), device_of(config)
    run.fits += 1
    batches: Iterator[Pending] = (batch for _ in range(steps + run.processes) for batch in epoch())
    first = _made(next(batches))
    identity = _checksum(zlib.crc32(b"%d" % steps, run.identity), first.values())
    checkpoint = Checkpoint(run, _checksum(identity, network.parameters()), config.checkpoint_seconds)
    learner = Learner(network, config, math.ceil(steps / run.processes), device)
    random = torch.get_rng_state()
    saved = checkpoint.read()
    if run.processes > 1:
        network, saved = distributed.parallel(network, identity), distributed.from_first(saved)
    if saved:
        random = learner.restore(saved)
        logging.getLogger("scanner").warning(f"resuming from step {learner.step} of {learner.steps}")
    own = islice(chain([first], batches), run.rank, learner.steps * run.processes, run.processes)
    for _ in islice(own, learner.step):
        for _ in range(run.processes):
            report(None)
    torch.set_rng_state(random)

    folder = Path(config.logs) / f"stage-{run.fits}" if config.logs and run.rank == 0 else None
    deciding = {max(round(share * learner.steps), 1) for share in _CHECKS}
    early = {round(share * learner.steps) for share in _EARLY_CHECKS} if folder or run.watch else set()
    with logs(folder, learner.step + 1) as log, _own_random_numbers(run.rank, run.processes):
        for batch in own:
            loss, _ = network(_moved(_made(batch), device))
            learner.learn(loss)
            step, check = learner.step, None
            log(step, {"loss": loss.item(), "learning rate": learner.optimiser.param_groups[0]["lr"]})
            if held_out and (step in deciding or step in early):
                check = _check(learner.average, held_out, device)
                log(step, {"held out/accuracy": check.accuracy, "held out/loss": -check.negated_loss})
                if step in deciding:
                    learner.keep_if_best(check)
                if run.watch:
                    run.watch(step / learner.steps, check)
            if checkpoint.is_due(finished=step == learner.steps):
                checkpoint.write(learner.saved())
            for _ in range(run.processes):
                report(check)
    learner.finish()
    return learner.best


@contextmanager
def _own_random_numbers(rank: int, processes: int) -> Iterator[None]:
    """Each process drops out other units; afterwards they all draw the same numbers again."""
    if processes == 1:
        yield
        return
    seed = int(torch.randint(1 << 62, ()))
    torch.manual_seed(seed + 1 + rank)
    yield
    torch.manual_seed(seed)


def _made(batch: Pending) -> Batch:
    return batch() if callable(batch) else batch


def _checksum(start: int, tensors: Iterable[Tensor]) -> int:
    """Of whole numbers, and of the shapes of the rest: those may round otherwise on another machine."""
    for tensor in tensors:
        start = zlib.crc32(repr(tuple(tensor.shape)).encode(), start)
        if not tensor.is_floating_point():
            start = zlib.crc32(tensor.cpu().numpy().tobytes(), start)
    return start


@torch.no_grad()
def _check(network: nn.Module, batches: Sequence[Batch], device: torch.device) -> Check:
    results = [network(_moved(batch, device)) for batch in batches]
    right = torch.cat([right for _, right in results])
    return Check(right.float().mean().item(), -sum(loss.item() * len(r) for loss, r in results) / len(right))


def _moved(batch: Batch, device: torch.device) -> Batch:
    return batch if device.type == "cpu" else {name: tensor.to(device) for name, tensor in batch.items()}
