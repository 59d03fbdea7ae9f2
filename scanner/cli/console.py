"""What the subcommands share: options, output and exit statuses."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from unicodedata import east_asian_width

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
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")

model_option = click.option("--model", type=Path, metavar="DIR", help="A model folder or zip.")
data_option = click.option("--data", metavar="NAME[:SPLIT]", help="A data set; `scanner data` lists them.")
examples_option = click.option(
    "--examples", type=Path, metavar="FILE", help="JSON Lines, CSV or TSV with question, and funql or answer."
)


_WIDEST_PADDED = 80
"""One long cell does not widen every row."""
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


def show_scores(scores: Mapping[str, float]) -> None:
    for name, value in scores.items():
        show(f"{name.replace('_', ' '):20} {value:g}")


def answer_lines(result: QueryResult) -> list[str]:
    """An item a line, or a table under its headings."""
    if not (result.columns and result.answer):
        return [cell_text(item) for item in result.answer]
    return aligned([[cell_text(cell) for cell in row] for row in (result.columns, *result.answer)])


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [min(max(map(_width, column)), _WIDEST_PADDED) for column in zip(*rows, strict=True)]
    return ["  ".join(map(_padded, row, widths)).rstrip() for row in rows]


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))


def _width(text: str) -> int:
    """On a terminal, a Chinese character takes two columns."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def frame_text(frame: Mapping[str, Sequence[str]]) -> str:
    return "; ".join(f"{name}: {', '.join(terms)}" for name, terms in frame.items())


def cell_text(cell: object) -> str:
    """On one line. A number has ten digits, or more if its hundredths need them."""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return f"{round(cell, 2):.15g}" if abs(cell) >= 1e8 else f"{cell:.10g}"
    return "" if cell is None else str(cell).replace("\n", "\\n")


def exit_for(status: str) -> SystemExit:
    return SystemExit({"not_understood": EXIT_NOT_UNDERSTOOD, "error": EXIT_ERROR}.get(status, 0))


def say_notes(kb: KnowledgeBase) -> None:
    """In full when the files have just been read. After that they are no news, but a person is reminded."""
    if kb.is_fresh:
        for note in kb.notes:
            say(f"note: {note}")
    elif kb.notes and sys.stderr.isatty():
        say(f"note: `scanner inspect` has notes on how this knowledge base was read ({len(kb.notes)})")


def load_model(model: Path | None, kb: Sequence[str] | None) -> Model:
    from scanner import api

    loaded = api.load(model, kb_source(kb))
    if kb:
        say_notes(loaded.kb)
    return loaded


def kb_source(values: Sequence[str] | None) -> str | Sequence[str] | None:
    return values[0] if values and len(values) == 1 else values or None


def open_kb_option(values: Sequence[str] | None) -> KnowledgeBase:
    from scanner.data.places import open_kb

    say_notes(kb := open_kb(kb_source(values)))
    return kb
