"""What the subcommands share: options, input lines, output and exit statuses."""

from __future__ import annotations

import codecs
import io
import json
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from scanner.kb.denotation import QueryResult
    from scanner.kb.knowledge_base import KnowledgeBase
    from scanner.parsers.model import Model

EXIT_NOT_UNDERSTOOD, EXIT_ERROR = 1, 2
F = TypeVar("F", bound=Callable[..., Any])

kb_option = click.option(
    "--kb",
    multiple=True,
    metavar="KB",
    help="A file, folder, domain file, SPARQL endpoint or data set. Repeat it to join files.",
)
input_option = click.option(
    "--input", "source", metavar="FILE", help="Read one item a line; - is standard input."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")

model_option = click.option("--model", type=Path, metavar="DIR", help="A model folder or zip.")
data_option = click.option("--data", metavar="NAME[:SPLIT]", help="A data set; `scanner data` lists them.")
examples_option = click.option(
    "--examples", type=Path, metavar="FILE", help="JSON Lines, CSV or TSV with question, and funql or answer."
)


_CHUNK = 1 << 16
_LONGEST_LINE = 1 << 18
"""Only so much of a line is kept. That is past every parser's limit, so it is refused for its length."""
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def options(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    """Several options as one decorator, in the order of the help."""
    return lambda command: reduce(lambda inner, decorator: decorator(inner), reversed(decorators), command)


def printable(text: str) -> str:
    """Users' text with its control characters spelled out, so that it cannot drive the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def show(text: str = "") -> None:
    """Print a result."""
    print(printable(text))


def say(message: str) -> None:
    """Print progress or a problem."""
    print(printable(message), file=sys.stderr)


def show_json(value: Any) -> None:
    sys.stdout.buffer.write(json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")


def show_fields(fields: Mapping[str, Sequence[str]]) -> None:
    """Lines under their titles. A title with no lines is left out."""
    for title, lines in fields.items():
        for number, line in enumerate(filter(None, lines)):
            show(f"{'' if number else title + ':':11} {line}")


def show_answer(result: QueryResult) -> None:
    for line in answer_lines(result):
        show(line)


def answer_lines(result: QueryResult) -> list[str]:
    """An item a line, or a table under its headings."""
    if not (result.columns and result.answer):
        return [cell_text(item) for item in result.answer]
    rows = [result.columns, *([cell_text(cell) for cell in row] for row in result.answer)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def frame_text(frame: Mapping[str, Sequence[str]]) -> str:
    return "; ".join(f"{name}: {', '.join(terms)}" for name, terms in frame.items())


def cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "" if cell is None else f"{cell:.10g}" if isinstance(cell, float) else str(cell)


def input_batches(source: str) -> Iterator[list[str]]:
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


def load_model(model: Path | None, kb: Sequence[str] | None) -> Model:
    from scanner import api

    loaded = api.load(model, kb_source(kb))
    for note in loaded.kb.notes if kb else ():
        say(f"note: {note}")
    return loaded


def kb_source(values: Sequence[str] | None) -> str | Sequence[str] | None:
    return values[0] if values and len(values) == 1 else values or None


def open_kb_option(values: Sequence[str] | None) -> KnowledgeBase:
    from scanner.data.places import open_kb

    kb = open_kb(kb_source(values))
    for note in kb.notes:
        say(f"note: {note}")
    return kb
