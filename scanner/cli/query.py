"""`scanner query`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from scanner.cli import console
from scanner.cli.console import InputOption, JsonOption, KBOption
from scanner.errors import ScannerError

if TYPE_CHECKING:
    from scanner.kb.knowledge_base import KnowledgeBase


def query(
    funql: Annotated[str | None, typer.Argument(help="A FunQL form.")] = None,
    kb: KBOption = None,
    source: InputOption = None,
    to: Annotated[
        str | None,
        typer.Option(metavar="FORMAT", help="Translate to sparql, sql, prolog, lambda, frame or english."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Execute a FunQL form, or translate it."""
    if (funql is None) == (source is None):
        raise ScannerError("give either a form or --input FILE")
    opened = console.open_kb_option(kb)
    forms = [funql or ""] if source is None else console.input_lines(source)
    for number, form in enumerate(forms, start=1):
        try:
            _run(opened, form, to, as_json)
        except ScannerError as problem:
            if as_json:
                console.show_json({"funql": form, "status": "error", "answer": [], "message": str(problem)})
            if source is None:
                raise
            console.say(f"error: line {number}: {problem}")


def _run(kb: KnowledgeBase, form: str, to: str | None, as_json: bool) -> None:
    translation = {} if to is None else {to: kb.translate(form, to)}
    if as_json:
        console.show_json(kb.query(form).to_dict() | translation)
    elif to is not None:
        console.show(translation[to])
    else:
        result = kb.query(form)
        console.show_answer(result)
        if result.message or not result.answer:
            console.say(result.message or "nothing matches")
