"""Runs a long input on a Ray cluster, with Ray Data."""

import logging
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from scanner.cli.cores import pieces
from scanner.cli.job import Job, Piece, Printed
from scanner.errors import ScannerError
from scanner.extras import require

LINES = 128
"""How many are given to a worker at a time."""


class _Worker:
    """Ray makes one in each of its processes, and again in place of one that dies."""

    def __init__(self, job: Job[Any]) -> None:
        self._job, self._loaded = job, job.load()

    def __call__(self, batch: Any) -> Any:
        import pyarrow

        out, err = self._job.printed(self._loaded, Piece(**batch.to_pylist()[0]))
        return pyarrow.table({"out": [out], "err": [err]})


def run(job: Job[Any], batches: Iterator[list[str]], address: str, workers: int | None) -> None:
    """The input goes to the cluster's object store, which spills to disk, so only this machine needs it."""
    require("ray", "ray", "pyarrow")
    if address in ("", "local"):
        raise ScannerError("--ray takes a running cluster's address, or auto; one machine needs no Ray")
    sources = [str(Path(source).resolve()) if Path(source).exists() else source for source in job.kb]
    job = replace(job, models=tuple(model.resolve() for model in job.models), kb=tuple(sources))
    out = sys.stdout
    with redirect_stdout(sys.stderr):  # Ray prints its news, such as a worker's death, to standard output.
        for printed in _printed(job, batches, address, workers):
            printed.write(out)


def _printed(
    job: Job[Any], batches: Iterator[list[str]], address: str, workers: int | None
) -> Iterator[Printed]:
    import pyarrow
    import ray

    try:
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
    except (ConnectionError, ValueError) as problem:
        raise ScannerError(f"cannot reach the Ray cluster {address}: {_last_line(problem)}") from None
    try:
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order, context.enable_progress_bars = True, False
        rows = (piece._asdict() for piece in pieces(batches, lambda: LINES))
        blocks: Any = [ray.put(pyarrow.Table.from_pylist([row])) for row in rows]
        if not blocks:
            return
        most = min(workers or int(ray.cluster_resources().get("CPU", 1)), len(blocks))
        printed = ray.data.from_arrow_refs(blocks).map_batches(
            _Worker,
            fn_constructor_args=[job],
            batch_size=None,
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(min_size=1, initial_size=most, max_size=most),
        )
        for row in printed.iter_rows():
            yield Printed(row["out"], row["err"])
    except ray.exceptions.RayError as problem:
        raise ScannerError(f"the job failed on the cluster: {_last_line(problem)}") from None
    finally:
        ray.shutdown()


def _last_line(problem: Exception) -> str:
    return str(problem).strip().rpartition("\n")[2]
