"""A command's input: one argument, or the lines of a file, a pipe or a prompt, and where those are run."""

from __future__ import annotations

import codecs
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

import click

from scanner.cli import console
from scanner.cli.console import F
from scanner.cli.job import Job
from scanner.errors import ScannerError

T = TypeVar("T")
_CHUNK = 1 << 16
_LONGEST_LINE = 1 << 18
"""Only so much of a line is kept. That is past every parser's limit, so it is refused for its length."""

input_options = console.options(
    click.option("--input", "source", metavar="FILE", help="Read one item a line; - is standard input."),
    click.option(
        "--workers",
        type=click.IntRange(1, 1024),
        metavar="N",
        help="Processes for a long input; by default one a core.",
    ),
    click.option("--ray", metavar="ADDRESS", help="Run the input on this Ray cluster."),
)


def text_argument(name: str) -> Callable[[F], F]:
    """An optional argument. Several are a question without its quotes, or the files of a pattern."""

    def one(context: click.Context, parameter: click.Parameter, words: tuple[str, ...]) -> str | None:
        if len(words) > 1:
            raise click.UsageError(f"put the {name} in quotes, and --kb before each file")
        return words[0] if words else None

    return click.argument(name, nargs=-1, callback=one, metavar=f"[{name.upper()}]")


def check_input(text: str | None, source: str | None, ray: str | None) -> None:
    if text is not None and source is not None:
        raise ScannerError("give either an argument or --input FILE")
    if ray is not None and source is None:
        raise ScannerError("--ray needs --input FILE")


def is_prompt(source: str | None) -> bool:
    return source is None and sys.stdin.isatty()


def load(job: Job[T]) -> T:
    """In the command's own process, which alone tells how the user's files were read."""
    loaded = job.load()
    for kb in job.knowledge_bases(loaded) if job.kb else ():
        console.say_notes(kb)
    return loaded


def run_lines(job: Job[T], source: str | None, workers: int | None, ray: str | None) -> None:
    from scanner.cli import cluster, cores
    from scanner.kb.backend import LocalBackend

    loaded = load(job)
    batches = _prompt() if is_prompt(source) else _batches(source or "-")
    if ray is not None:
        cluster.run(job, batches, ray, workers)
        return
    # An endpoint is asked at one process's pace, unless the user says otherwise.
    is_local = all(isinstance(kb.backend, LocalBackend) for kb in job.knowledge_bases(loaded))
    cores.run(job, loaded, batches, workers or (cores.cores() if is_local else 1))


def _batches(source: str) -> Iterator[list[str]]:
    """The lines of a file or of standard input, as many at a time as have arrived.

    So a file is answered in batches, and a program that waits for each answer is not kept waiting.
    Bytes that are not UTF-8 become U+FFFD.
    """
    decoder = io.IncrementalNewlineDecoder(
        codecs.getincrementaldecoder("utf-8-sig")("replace"), translate=True
    )
    unfinished = ""
    with open(
        sys.stdin.fileno() if source == "-" else source, "rb", buffering=0, closefd=source != "-"
    ) as file:
        while chunk := file.read(_CHUNK):
            *lines, unfinished = (unfinished + decoder.decode(chunk)).split("\n")
            unfinished = unfinished[:_LONGEST_LINE]
            if lines:
                yield [line[:_LONGEST_LINE] for line in lines]
    if last := unfinished + decoder.decode(b"", final=True):
        yield [last.removesuffix("\n")]


def _prompt() -> Iterator[list[str]]:
    with suppress(ImportError):
        import readline  # noqa: F401  (gives `input` editing and history)

    console.say("Ask a question. Type quit, or Ctrl-D, to leave.")
    with suppress(EOFError, KeyboardInterrupt):
        while (line := input("? ").strip()).lower() not in ("quit", "exit"):
            if line:
                yield [line]
