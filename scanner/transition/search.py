"""Beam search for a batch of inputs. It knows nothing of trees or networks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Generic, Protocol, TypeVar

from msgspec import Struct


class Finishable(Protocol):
    @property
    def finished(self) -> bool: ...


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


Choices = tuple[Sequence[Sequence[Sequence[float]]], Sequence[Sequence[Sequence[int]]]]
"""Log-probabilities, and their actions, by input and hypothesis, best first. Spare rows are ignored."""


class Scorer(Protocol[S]):
    def score(self, inputs: Sequence[int], beams: Sequence[Sequence[Hypothesis[S]]], count: int) -> Choices:
        """The `count` best next actions of each hypothesis."""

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
        live, live_beams = [], []
        for source, beam, scores, actions in zip(
            inputs, beams, *scorer.score(inputs, beams, width), strict=True
        ):
            lowest, choices = floors[source], []
            for row, parent in enumerate(beam):
                for score, action in zip(scores[row], actions[row], strict=True):
                    if (total := parent.score + score) < lowest:
                        break
                    choices.append((-total, row, action))
            extended = []
            for cost, row, action in sorted(choices)[:width]:
                if -cost < lowest:
                    break
                if (state := advance(source, beam[row].state, action)) is None:
                    continue
                hypothesis = Hypothesis(state, -cost, beam[row], action)
                if state.finished:
                    finished[source].append(hypothesis)
                    best = sorted([other.score for other in finished[source]], reverse=True)
                    floors[source] = lowest = max(floor, best[0] - margin, *best[width - 1 : width])
                else:
                    extended.append(hypothesis)
            if extended:
                live.append(source)
                live_beams.append(extended)
        inputs, beams = live, live_beams
    return [sorted(found, key=lambda hypothesis: -hypothesis.score)[:width] for found in finished]
