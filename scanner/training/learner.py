"""A network in training, with all that must be kept to go on later."""

from __future__ import annotations

import copy
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn

from scanner.config import TrainingConfig
from scanner.training.run import Check

_WARM_UP = 0.05
_MAX_GRADIENT_NORM = 5.0


class Learner:
    def __init__(self, network: nn.Module, config: TrainingConfig, steps: int, device: torch.device) -> None:
        self.network, self.config, self.steps, self.step = network.to(device).train(), config, steps, 0
        self.average = copy.deepcopy(network).to(device).eval()
        """A moving average of the weights that the optimiser visits."""
        self._weights: list[Tensor] = list(network.parameters())
        self._averaged: list[Tensor] = list(self.average.parameters())
        self.optimiser = torch.optim.AdamW(
            _groups(network, config), betas=config.betas, weight_decay=config.weight_decay, fused=True
        )
        self.best: Check | None = None
        self._best_weights: dict[str, Tensor] = {}

    def learn(self, loss: Tensor) -> None:
        self.step = step = self.step + 1
        if self.config.decay:
            rate = min(step / _WARM_UP, (self.steps - step + 1) / (1 - _WARM_UP), self.steps) / self.steps
            for group in self.optimiser.param_groups:
                group["lr"] = group["peak"] * rate
        self.optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(self._weights, _MAX_GRADIENT_NORM, foreach=True)
        self.optimiser.step()
        with torch.no_grad():
            kept = min(self.config.averaging, step / (step + 10))
            torch._foreach_lerp_(self._averaged, self._weights, 1 - kept)

    def keep_if_best(self, check: Check) -> None:
        if self.best is None or check >= self.best:
            self.best, self._best_weights = check, copy.deepcopy(self.average.state_dict())

    def finish(self) -> None:
        """Leave in the network the average that did best, or else the last."""
        self.network.load_state_dict(self._best_weights or self.average.state_dict())
        self.network.cpu().eval()

    def saved(self) -> bytes:
        moments = self.optimiser.state_dict()["state"]
        parts = {
            "network": self.network.state_dict(),
            "average": self.average.state_dict(),
            "best": self._best_weights,
            "optimiser": {f"{at}.{name}": moments[at][name] for at in moments for name in moments[at]},
            "loop": {
                "step": torch.tensor(self.step),
                "best": torch.tensor(self.best or (), dtype=torch.float64),
                "random": torch.get_rng_state(),
            },
        }
        return safetensors.torch.save(
            {
                f"{part}/{name}": tensor.to("cpu", copy=True).contiguous()
                for part, tensors in parts.items()
                for name, tensor in tensors.items()
            }
        )

    def restore(self, saved: bytes) -> Tensor:
        """Go back to what `saved` gave. Returns the state of the random numbers then."""
        parts: dict[str, dict[str, Tensor]] = {"best": {}, "optimiser": {}}
        for key, tensor in safetensors.torch.load(saved).items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = tensor
        moments: dict[int, dict[str, Tensor]] = {}
        for key, tensor in parts["optimiser"].items():
            at, _, name = key.partition(".")
            moments.setdefault(int(at), {})[name] = tensor
        self.network.load_state_dict(parts["network"])
        self.average.load_state_dict(parts["average"])
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})
        self.step, self._best_weights = int(parts["loop"]["step"]), parts["best"]
        self.best = Check(*parts["loop"]["best"].tolist()) if self._best_weights else None
        return parts["loop"]["random"]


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
