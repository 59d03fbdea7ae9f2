"""`scanner ask` and `scanner parse`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from scanner.cli import console
from scanner.cli.console import InputOption, JsonOption, KBOption, ModelOption, say
from scanner.cli.printing import Job
from scanner.errors import ScannerError

_EXITS = {"not_understood": console.EXIT_NOT_UNDERSTOOD, "error": console.EXIT_ERROR}

TextArgument = Annotated[str | None, typer.Argument(help="Leave it out for a prompt.")]
SvgOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the structure in this SVG file.")]
WorkersOption = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, max=1024, help="Processes for a long input; by default one a core."),
]
RayOption = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run the input on this Ray cluster.")]


def ask(
    question: TextArgument = None,
    model: ModelOption = None,
    kb: KBOption = None,
    source: InputOption = None,
    as_json: JsonOption = False,
    svg: SvgOption = None,
    workers: WorkersOption = None,
    ray: RayOption = None,
) -> None:
    """Answer a question. With neither --model nor --kb, it is about the countries and cities of the world."""
    echo = question is not None or source is not None or not sys.stdin.isatty()
    _run(
        Job(model, tuple(kb or ()), True, as_json, echo, sys.stdout.encoding),
        question,
        source,
        svg,
        workers,
        ray,
    )


def parse(
    text: TextArgument = None,
    model: ModelOption = None,
    kb: KBOption = None,
    source: InputOption = None,
    as_json: JsonOption = False,
    svg: SvgOption = None,
    workers: WorkersOption = None,
    ray: RayOption = None,
) -> None:
    """Give a text's structure alone: its form, slots or graph."""
    _run(
        Job(model, tuple(kb or ()), False, as_json, False, sys.stdout.encoding),
        text,
        source,
        svg,
        workers,
        ray,
    )


def _run(
    job: Job, text: str | None, source: str | None, svg: Path | None, workers: int | None, ray: str | None
) -> None:
    if svg and (text is None or svg.suffix.lower() != ".svg"):
        raise ScannerError("--svg needs one question, and a file name that ends in .svg")
    if ray is not None and source is None:
        raise ScannerError("--ray needs --input FILE")
    batches = batches_of(text, source)
    model = console.load_model(job.model, job.kb)
    if ray is not None:
        from scanner.cli import cluster

        cluster.run(job, batches, ray, workers)
    elif text is None:
        from scanner.cli import cores
        from scanner.kb.backend import LocalBackend

        # An endpoint is asked at one process's pace, unless the user says otherwise.
        usual = cores.cores() if isinstance(model.kb.backend, LocalBackend) else 1
        cores.run(job, model, batches, workers or usual)
    else:
        (result,) = job.results(model, [text])
        if job.as_json or result.status != "error":
            job.show(result)
        if result.status == "error":
            raise ScannerError(result.message)
        if svg and (drawing := result.to_svg()):
            svg.write_text(drawing, encoding="utf-8")
        raise exit_for(result.status)


def exit_for(status: str) -> typer.Exit:
    return typer.Exit(_EXITS.get(status, 0))


def batches_of(question: str | None, source: str | None) -> Iterator[list[str]]:
    if question is not None and source is not None:
        raise ScannerError("give either a question or --input FILE")
    if question is not None:
        return iter([[question]])
    return _prompt() if source is None and sys.stdin.isatty() else console.input_batches(source or "-")


def _prompt() -> Iterator[list[str]]:
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` editing and history)

    say("Ask a question. Type quit, or Ctrl-D, to leave.")
    with suppress(EOFError, KeyboardInterrupt):
        while (line := input("? ").strip()).lower() not in ("quit", "exit"):
            if line:
                yield [line]
