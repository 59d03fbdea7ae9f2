"""`scanner ask` and `scanner parse`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from scanner.cli import console
from scanner.cli.console import input_option, json_option, kb_option, model_option, say
from scanner.cli.printing import Job
from scanner.errors import ScannerError

_EXITS = {"not_understood": console.EXIT_NOT_UNDERSTOOD, "error": console.EXIT_ERROR}


_options = console.options(
    model_option,
    kb_option,
    input_option,
    json_option,
    click.option("--svg", type=Path, metavar="FILE", help="Draw the structure in this SVG file."),
    click.option(
        "--workers",
        type=click.IntRange(1, 1024),
        metavar="N",
        help="Processes for a long input; by default one a core.",
    ),
    click.option("--ray", metavar="ADDRESS", help="Run the input on this Ray cluster."),
)


@click.command()
@click.argument("question", required=False)
@_options
def ask(question: str | None, **options: Any) -> None:
    """Answer a QUESTION, or those typed at a prompt.

    With neither --model nor --kb, it is about the countries and cities of the world.
    """
    _run(question, execute=True, **options)


@click.command()
@click.argument("text", required=False)
@_options
def parse(text: str | None, **options: Any) -> None:
    """Give a text's structure alone: its form, slots or graph."""
    _run(text, execute=False, **options)


def _run(
    text: str | None,
    execute: bool,
    model: Path | None,
    kb: tuple[str, ...],
    source: str | None,
    as_json: bool,
    svg: Path | None,
    workers: int | None,
    ray: str | None,
) -> None:
    if svg and (text is None or svg.suffix.lower() != ".svg"):
        raise ScannerError("--svg needs one question, and a file name that ends in .svg")
    if ray is not None and source is None:
        raise ScannerError("--ray needs --input FILE")
    batches = batches_of(text, source)
    echo = text is not None or source is not None or not sys.stdin.isatty()
    job, loaded = Job(model, kb, execute, as_json, echo, sys.stdout.encoding), console.load_model(model, kb)
    if ray is not None:
        from scanner.cli import cluster

        cluster.run(job, batches, ray, workers)
    elif text is None:
        from scanner.cli import cores
        from scanner.kb.backend import LocalBackend

        # An endpoint is asked at one process's pace, unless the user says otherwise.
        usual = cores.cores() if isinstance(loaded.kb.backend, LocalBackend) else 1
        cores.run(job, loaded, batches, workers or usual)
    else:
        (result,) = job.results(loaded, [text])
        if job.as_json or result.status != "error":
            job.show(result)
        if result.status == "error":
            raise ScannerError(result.message)
        if svg and (drawing := result.to_svg()):
            svg.write_text(drawing, encoding="utf-8")
        elif svg:
            say(f"note: there is no tree or graph to draw, so {svg} was not written")
        raise exit_for(result.status)


def exit_for(status: str) -> SystemExit:
    return SystemExit(_EXITS.get(status, 0))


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
