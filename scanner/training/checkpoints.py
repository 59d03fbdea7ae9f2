"""Saves a learner's place now and then, so that an interrupted run goes on from there."""

import logging
import time
import zlib

from scanner.errors import ModelError
from scanner.files import write_atomically
from scanner.training.run import Run

_CHECKSUM = 4
"""A checkpoint is a safetensors file followed by this many bytes of its checksum."""


class Checkpoint:
    """The file of one stage of a run. Only the first process has one."""

    def __init__(self, run: Run, identity: int, seconds: float) -> None:
        wanted = run.checkpoints if seconds and run.rank == 0 else None
        self._path = wanted and wanted / f"stage-{run.fits}-{identity:08x}.checkpoint"
        self._seconds, self._began, self._last = seconds, run.started, time.monotonic()

    def read(self) -> bytes:
        if not (self._path and self._path.is_file()):
            return b""
        content = self._path.read_bytes()
        if content[-_CHECKSUM:] == _checksum(content[:-_CHECKSUM]):
            return content[:-_CHECKSUM]
        logging.getLogger("scanner").warning(f"{self._path} is damaged: this stage starts again")
        return b""

    def is_due(self, finished: bool) -> bool:
        """A finished stage is kept unless the whole run has been too short to be worth resuming."""
        since = self._began if finished else self._last
        return self._path is not None and time.monotonic() - since >= self._seconds

    def write(self, content: bytes) -> None:
        assert self._path
        try:
            self._path.parent.mkdir(exist_ok=True)
            write_atomically(self._path, content + _checksum(content))
        except OSError as problem:
            raise ModelError(
                f"cannot write a checkpoint to {self._path.parent}: {problem.strerror}"
            ) from None
        self._last = time.monotonic()


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_CHECKSUM)
