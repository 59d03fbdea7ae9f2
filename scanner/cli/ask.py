"""`scanner ask` and `scanner parse`."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scanner.cli import console
from scanner.cli.console import InputOption, JsonOption, KBOption, ModelOption, say, show
from scanner.errors import ScannerError

if TYPE_CHECKING:
    from scanner.parsers.answer import Answer

_EXITS = {"not_understood": console.EXIT_NOT_UNDERSTOOD, "error": console.EXIT_ERROR}
_WORTH_SHOWING = 0.05
_NOT_UTF8 = re.compile("[\ufffd\0]")


def ask(
    question: Annotated[str | None, typer.Argument(help="Leave it out for a prompt.")] = None,
    model: ModelOption = None,
    kb: KBOption = None,
    source: InputOption = None,
    as_json: JsonOption = False,
    svg: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the trees in this SVG file.")] = None,
) -> None:
    """Answer a question. With neither --model nor --kb, it is about the countries and cities of the world."""
    from scanner.parsers.answer import Answer

    if svg and (question is None or svg.suffix.lower() != ".svg"):
        raise ScannerError("--svg needs one question, and a file name that ends in .svg")
    batches = batches_of(question, source)
    loaded = console.load_model(model, kb)
    for batch in batches:
        for line, answer in zip(batch, loaded.ask_many(batch), strict=True):
            if problem := not_text(line):
                answer = Answer(question=line, status="error", message=problem)
            if as_json:
                console.show_json(answer.to_dict())
            if question is not None and answer.status == "error":
                raise ScannerError(answer.message)
            if not as_json:
                show_full(answer, echo=question is not None or source is not None or not sys.stdin.isatty())
        sys.stdout.flush()
    if question is not None:
        if svg and (drawing := answer.to_svg()):
            svg.write_text(drawing, encoding="utf-8")
        raise exit_for(answer.status)


def parse(
    text: Annotated[str | None, typer.Argument(help="Leave it out for a prompt.")] = None,
    model: ModelOption = None,
    kb: KBOption = None,
    source: InputOption = None,
    as_json: JsonOption = False,
) -> None:
    """Give a question's form, without executing it."""
    from scanner.parsers.answer import Parse

    batches = batches_of(text, source)
    loaded = console.load_model(model, kb)
    for batch in batches:
        for line, parsed in zip(batch, loaded.parse_many(batch), strict=True):
            if problem := not_text(line):
                parsed = Parse(text=line, status="error", message=problem)
            if as_json:
                console.show_json(parsed.to_dict())
            else:
                show(parsed.funql or parsed.form or console.frame_text(parsed.frame))
                if parsed.message:
                    say(f"not understood: {parsed.message}")
        sys.stdout.flush()
    if text is not None:
        raise exit_for(parsed.status)


def not_text(line: str) -> str | None:
    return "this line is not UTF-8 text" if _NOT_UTF8.search(line) else None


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


def show_full(answer: Answer, echo: bool) -> None:
    fields = {"Question": [answer.question] if echo else []}
    if answer.status in _EXITS:
        fields["Not understood" if answer.status == "not_understood" else "Error"] = [answer.message or ""]
    else:
        fields |= {
            "Ungrounded": [answer.ungrounded or ""],
            "Grounded": [answer.funql or ""],
            "Words": [",  ".join(f"{link.word} -> {link.symbol}" for link in answer.links if link.span)],
            "Reading": [f"{answer.reading}  (confidence {answer.confidence:.0%})"],
            "Or": [other.reading for other in answer.alternatives if other.confidence >= _WORTH_SHOWING],
            "Note": [answer.message or ""],
            "Answer": console.answer_lines(answer) or ["nothing matches"],
        }
    console.show_fields(fields)
    show()
