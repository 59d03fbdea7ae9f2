"""A log-linear choice among readings, each of which is a bag of named features."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

Features = Mapping[str, float]

PARSER = "parser"
"""The feature that holds the parser's own score."""
_STEPS = 40
_RATE = 0.3
_NEGLIGIBLE = 0.003


class Beam(NamedTuple):
    readings: Sequence[Features]
    rewards: Sequence[float]
    """How good each reading's answer is, from 0 to 1."""


def dot(weights: Features, features: Features) -> float:
    return sum([weights[name] * value for name, value in features.items() if name in weights])


def fit(beams: Iterable[Beam], penalty: float, prior: Features | None = None) -> dict[str, float]:
    """Maximise the log of each beam's expected reward.

    A beam counts as much as its best reading is right. The L2 `penalty` pulls the weights to `prior`.
    """
    prior = prior or {}
    numbers = {name: number for number, name in enumerate(prior)}
    names: list[int] = []
    amounts: list[float] = []
    sizes, beam_of, gains = [], [], []
    worth: list[float] = []
    for readings, rewards in beams:
        if len(set(rewards)) > 1:
            for features, reward in zip(readings, rewards, strict=True):
                names += [numbers.setdefault(name, len(numbers)) for name in features]
                amounts += features.values()
                sizes.append(len(features))
                beam_of.append(len(worth))
                gains.append(math.log(reward) if reward else -math.inf)
            worth.append(max(rewards))
    if not worth:
        return dict(prior)
    columns, values, owners, log_rewards = map(np.array, (names, amounts, beam_of, gains))
    rows, shares = np.repeat(np.arange(len(sizes)), sizes), np.array(worth)[owners]
    starts = np.flatnonzero(np.diff(owners, prepend=-1))

    def softmax(scores: np.ndarray) -> np.ndarray:
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owners])
        return odds / np.bincount(owners, odds)[owners]

    centre = np.pad(np.array(list(prior.values()), float), (0, len(numbers) - len(prior)))
    weights, squares = centre.copy(), np.full(len(numbers), 1.0)
    for _ in range(_STEPS):  # AdaGrad
        scores = np.bincount(rows, weights[columns] * values, len(sizes))
        errors = (softmax(scores) - softmax(scores + log_rewards)) * shares
        gradient = np.bincount(columns, errors[rows] * values, len(numbers)) + penalty * (weights - centre)
        squares += gradient**2
        weights -= _RATE * gradient / np.sqrt(squares)
    kept = zip(numbers, weights.round(4).tolist(), strict=True)
    return {name: weight for name, weight in kept if abs(weight) > _NEGLIGIBLE}
