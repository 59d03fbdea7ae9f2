"""`[tune]`: what `scanner tune` searches."""

from typing import Annotated

from msgspec import Meta

from scanner.config.base import Section


class Range(Section, frozen=True):
    """Whole numbers, if both ends are."""

    low: int | float
    high: int | float
    log: bool = False

    def __post_init__(self) -> None:
        if not self.low <= self.high or (self.log and self.low <= 0):
            raise ValueError("low must be at most high, and with log = true above 0")


Choices = Annotated[tuple[bool | int | float | str, ...], Meta(min_length=1)]
Space = dict[str, dict[str, Range | Choices]]


class TuneConfig(Section, frozen=True):
    trials: Annotated[int, Meta(ge=1, le=100_000)] = 20
    metric: str = ""
    """A score of `scanner evaluate`. By default it is the task's main one."""
    prune: bool = True
    """Stop a trial that is doing worse than the median of those before it."""
    space: Space = {}
    """For each setting, a range or a list, as in space.training.batch_size = [32, 64] or
    space.training.learning_rate = { low = 0.001, high = 0.01, log = true }.
    By default: the learning rate, the weight decay and the dropout."""
