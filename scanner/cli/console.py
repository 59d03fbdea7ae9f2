"""What the subcommands share: options, input lines, output and exit statuses."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from scanner.kb.denotation import QueryResult
    from scanner.kb.knowledge_base import KnowledgeBase

EXIT_NOT_UNDERSTOOD, EXIT_ERROR = 1, 2

KBOption = Annotated[
    list[str] | None,
    typer.Option(
        "--kb",
        metavar="KB",
        help="A file, folder, domain file, SPARQL endpoint or data set. Repeat it to join files.",
    ),
]
InputOption = Annotated[
    str | None, typer.Option("--input", metavar="FILE", help="Read one item a line; - is standard input.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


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


def show_answer(result: QueryResult) -> None:
    """An item a line, or a table under its headings."""
    if not result.columns:
        for item in result.answer:
            show(cell_text(item))
        return
    rows = [result.columns, *([cell_text(cell) for cell in row] for row in result.answer)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        show("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "" if cell is None else f"{cell:.10g}" if isinstance(cell, float) else str(cell)


def input_lines(source: str) -> Iterator[str]:
    """The lines of a file or of standard input. Bytes that are not UTF-8 become U+FFFD."""
    if source == "-":
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace", newline=None)  # type: ignore[union-attr]
    with (
        nullcontext(sys.stdin)
        if source == "-"
        else open(source, encoding="utf-8-sig", errors="replace") as file
    ):
        for line in file:
            yield line.rstrip("\n")


def kb_source(values: Sequence[str] | None) -> str | Sequence[str] | None:
    return values[0] if values and len(values) == 1 else values or None


def open_kb_option(values: Sequence[str] | None) -> KnowledgeBase:
    from scanner.data.knowledge_bases import open_kb

    kb = open_kb(kb_source(values))
    for note in kb.notes:
        say(f"note: {note}")
    return kb
