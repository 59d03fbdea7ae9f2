"""Carries out a request to train, alone or as one of several processes, and saves the model."""

import os
import re
import time
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from pkgutil import resolve_name

import msgspec

from scanner.config import changed, record
from scanner.parsers import folder
from scanner.parsers.model import Model
from scanner.parsers.structure import StructureModel
from scanner.training.jobs import TRAINERS
from scanner.training.request import Request
from scanner.training.run import Check, Run, running

CHECKPOINTS = "checkpoints"
_OURS = re.compile(r"\.?stage-\d+-[0-9a-f]{8}\.checkpoint(\.[0-9a-f]{8})?")


def launch(
    request: Request, alone: bool = False, watch: Callable[[float, Check], None] | None = None
) -> Model:
    """Under `torchrun`, unless it is to train `alone`, every process calls this, and the first one saves."""
    request.config.kernels.check(request.parser, request.config.rerank.beam)
    run = Run(identity=identity_of(request), watch=watch)
    if not alone and "TORCHELASTIC_RUN_ID" in os.environ:
        run.rank, run.processes = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    out = request.out if run.rank == 0 else None
    if out:
        folder.prepare(out)
        run.checkpoints = out / CHECKPOINTS
    with running(run), ExitStack() as stack:
        if run.processes > 1:
            from scanner.training.distributed import joined
            from scanner.training.loop import device_of

            stack.enter_context(joined(device_of(request.config.training)))
        model: Model = resolve_name(TRAINERS[request.parser])(_share_of(request, run))
    model.training |= {"data": request.data, "seconds": round(time.monotonic() - run.started, 1)}
    if run.processes > 1:
        model.training["processes"] = run.processes
    if not isinstance(model, StructureModel):
        model.lessons = request.lessons()
    if out:
        model.save(out)
        _clear(out / CHECKPOINTS)
    return model


def _share_of(request: Request, run: Run) -> Request:
    """The processes divide each batch, so that they take the steps that one alone would."""
    size = max(request.config.training.batch_size // run.processes, 1)
    config = changed(request.config, [{"training": {"batch_size": size}}])
    return request._replace(config=config, progress=request.progress if run.rank == 0 else False)


def identity_of(request: Request) -> int:
    """A checksum of what decides the model, but for the facts of the KB."""
    settings = record(changed(request.config, [{"training": {"checkpoint_seconds": 0}}]))
    checksum = zlib.crc32(msgspec.json.encode([settings, request.data, request.supervision, request.seed]))
    if isinstance(request.examples, str | os.PathLike) and Path(request.examples).is_file():
        with suppress(OSError):  # Its reader says why it cannot be read.
            return zlib.crc32(Path(request.examples).read_bytes(), checksum)
    elif isinstance(request.examples, list):
        return zlib.crc32(ascii(request.examples).encode(), checksum)
    return checksum


def _clear(checkpoints: Path) -> None:
    for path in checkpoints.glob("*"):
        if _OURS.fullmatch(path.name):
            path.unlink(missing_ok=True)
    with suppress(OSError):
        checkpoints.rmdir()
