"""TensorBoard logs."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from scanner.extras import require

Log = Callable[[int, Mapping[str, float]], None]
"""Takes a step and its figures."""


@contextmanager
def logs(folder: Path | None, first_step: int) -> Iterator[Log]:
    """What an interrupted run logged from `first_step` on is superseded."""
    if folder is None:
        yield lambda step, figures: None
        return
    require("tune", "tensorboard")
    from torch.utils.tensorboard import SummaryWriter

    with SummaryWriter(str(folder), purge_step=first_step, flush_secs=10) as writer:

        def log(step: int, figures: Mapping[str, float]) -> None:
            for name, value in figures.items():
                writer.add_scalar(name, value, step)

        yield log
