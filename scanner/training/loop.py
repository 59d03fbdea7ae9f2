"""The training loop of every neural parser."""

from __future__ import annotations

import copy
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from tqdm import tqdm

from scanner.config import Progress, TrainingConfig
from scanner.errors import DataError

Batch = dict[str, Tensor]
"""A network maps a batch to its mean loss and, for each example, whether it gets it right."""

_WARM_UP = 0.05
_MAX_GRADIENT_NORM = 5.0
_CHECKS = (0.7, 0.8, 0.9, 1.0)
"""When the held-out examples are scored. While the learning rate is high, a good score is mostly luck."""


class Check(NamedTuple):
    """How a network does on the held-out examples. The greater is the better."""

    accuracy: float
    negated_loss: float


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
                progress(next(done), steps)

        yield report


def fit(
    network: nn.Module,
    epoch: Callable[[], Iterator[Batch]],
    steps: int,
    held_out: Sequence[Batch],
    config: TrainingConfig,
    report: Callable[[Check | None], None],
) -> Check | None:
    """Train for `steps` batches, and leave in `network` the weights that did best on `held_out`.

    Those are a moving average of what the optimiser visits; with nothing held out, its last value.
    """
    device = device_of(config)
    network.to(device).train()
    average = copy.deepcopy(network).to(device).eval()
    weights: list[Tensor] = list(network.parameters())
    averaged: list[Tensor] = list(average.parameters())
    optimiser = torch.optim.AdamW(
        _groups(network, config), betas=config.betas, weight_decay=config.weight_decay, fused=True
    )
    best: tuple[Check, dict[str, Tensor]] | None = None
    checks = {max(round(share * steps), 1) for share in _CHECKS}
    batches = (batch for _ in range(steps) for batch in epoch())
    for step, batch in zip(range(1, steps + 1), batches, strict=False):
        if config.decay:
            rate = min(step / (_WARM_UP * steps), (steps - step + 1) / ((1 - _WARM_UP) * steps), 1)
            for group in optimiser.param_groups:
                group["lr"] = group["peak"] * rate
        loss, _ = network(_moved(batch, device))
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(weights, _MAX_GRADIENT_NORM, foreach=True)
        optimiser.step()
        with torch.no_grad():
            torch._foreach_lerp_(averaged, weights, 1 - min(config.averaging, step / (step + 10)))
        check = _check(average, held_out, device) if held_out and step in checks else None
        if check and (best is None or check >= best[0]):
            best = (check, copy.deepcopy(average.state_dict()))
        report(check)
    network.load_state_dict(best[1] if best else average.state_dict())
    network.cpu().eval()
    return best[0] if best else None


def _groups(network: nn.Module, config: TrainingConfig) -> list[dict[str, Any]]:
    """The weights by learning rate. A part of the network may have a `learning_rate` of its own."""
    rates = dict.fromkeys(network.parameters(), config.learning_rate)
    for part in network.modules():
        if isinstance(own := getattr(part, "learning_rate", None), float):
            rates |= dict.fromkeys(part.parameters(), own)
    return [
        {"params": [weight for weight in rates if rates[weight] == rate], "lr": rate, "peak": rate}
        for rate in dict.fromkeys(rates.values())
    ]


@torch.no_grad()
def _check(network: nn.Module, batches: Sequence[Batch], device: torch.device) -> Check:
    results = [network(_moved(batch, device)) for batch in batches]
    right = torch.cat([right for _, right in results])
    return Check(right.float().mean().item(), -sum(loss.item() * len(r) for loss, r in results) / len(right))


def _moved(batch: Batch, device: torch.device) -> Batch:
    return batch if device.type == "cpu" else {name: tensor.to(device) for name, tensor in batch.items()}
