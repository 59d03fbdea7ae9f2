"""Beam search for a batch of inputs. It knows nothing of trees or networks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray


class Finishable(Protocol):
    finished: bool


S = TypeVar("S", bound=Finishable)


class Hypothesis(Struct, Generic[S], gc=False):
    state: S
    score: float = 0.0
    parent: Hypothesis[S] | None = None
    action: int = -1
    memory: Any = None
    """What the scorer computed for this hypothesis."""

    def history(self) -> list[Hypothesis[S]]:
        """The hypotheses that led here, from the first action on."""
        steps, step = [], self
        while step.parent is not None:
            steps.append(step)
            step = step.parent
        return steps[::-1]


class Scorer(Protocol[S]):
    def score(self, inputs: Sequence[int], beams: Sequence[Sequence[Hypothesis[S]]]) -> NDArray[np.float32]:
        """Log-probabilities [inputs, widest beam, actions] of the next action. Padding is ignored."""

    def advance(self, source: int, state: S, action: int) -> S | None:
        """The state after an action on input number `source`; None at a dead end."""


def beam_search(
    starts: Sequence[S], scorer: Scorer[S], width: int, margin: float, floor: float
) -> list[list[Hypothesis[S]]]:
    """Up to `width` finished hypotheses for each input, best first.

    A hypothesis is given up when it scores under `floor`, `margin` less than a finished one, or less
    than `width` finished ones.
    """
    finished: list[list[Hypothesis[S]]] = [[] for _ in starts]
    floors = [floor] * len(starts)
    inputs, beams = list(range(len(starts))), [[Hypothesis(start)] for start in starts]
    advance = scorer.advance
    while inputs:
        scores = scorer.score(inputs, beams)
        _, rows, actions = scores.shape
        padding = [-np.inf] * rows
        so_far = np.array([[h.score for h in beam] + padding[len(beam) :] for beam in beams], np.float32)
        costs = (-so_far[:, :, None] - scores).reshape(len(inputs), -1)
        best = costs.argpartition(min(width, costs.shape[1]) - 1)[:, :width]
        best_costs = costs[np.arange(len(inputs))[:, None], best].tolist()

        live, live_beams = [], []
        for source, beam, choices, choice_costs in zip(inputs, beams, best.tolist(), best_costs, strict=True):
            extended = []
            for cost, choice in sorted(zip(choice_costs, choices, strict=True)):
                if -cost < floors[source]:
                    break
                parent, action = beam[choice // actions], choice % actions
                if (state := advance(source, parent.state, action)) is None:
                    continue
                hypothesis = Hypothesis(state, -cost, parent, action)
                if state.finished:
                    finished[source].append(hypothesis)
                    scores_so_far = sorted([other.score for other in finished[source]], reverse=True)
                    floors[source] = max(floor, scores_so_far[0] - margin, *scores_so_far[width - 1 : width])
                else:
                    extended.append(hypothesis)
            if extended := [hypothesis for hypothesis in extended if hypothesis.score >= floors[source]]:
                live.append(source)
                live_beams.append(extended)
        inputs, beams = live, live_beams
    return [sorted(found, key=lambda hypothesis: -hypothesis.score)[:width] for found in finished]
