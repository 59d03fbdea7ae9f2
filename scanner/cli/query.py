"""`scanner query`."""

from __future__ import annotations

import json
import sys
from typing import TYPE_CHECKING

import click

from scanner.cli import console
from scanner.cli.console import input_option, json_option, kb_option
from scanner.errors import ScannerError

if TYPE_CHECKING:
    from scanner.kb.knowledge_base import KnowledgeBase


@click.command()
@click.argument("funql", required=False)
@kb_option
@input_option
@click.option("--to", metavar="FORMAT", help="Translate to sparql, sql, prolog, lambda, frame or english.")
@click.option("--facts", is_flag=True, help="Print the facts that the programs of --to prolog run on.")
@json_option
def query(
    funql: str | None, kb: tuple[str, ...], source: str | None, to: str | None, facts: bool, as_json: bool
) -> None:
    """Execute a FunQL form, or translate it."""
    from scanner.export.formats import check_format

    if [funql is not None, source is not None, facts].count(True) != 1:
        raise ScannerError("give one of a form, --input FILE and --facts")
    if facts and (as_json or to not in (None, "prolog")):
        raise ScannerError("--facts are printed only as Prolog")
    if to is not None:
        check_format(to)
    opened = console.open_kb_option(kb)
    if funql is not None:
        _run(opened, funql, to, as_json)
    elif source is not None:
        _run_batch(opened, source, to, as_json)
    else:
        _show_facts(opened)


def _run_batch(kb: KnowledgeBase, source: str, to: str | None, as_json: bool) -> None:
    """Without --json, a blank line ends what each form gave."""
    number = 0
    for forms in console.input_batches(source):
        for form in forms:
            number += 1
            try:
                _run(kb, form, to, as_json, f"line {number}: ")
            except ScannerError as problem:
                console.say(f"error: line {number}: {problem}")
            if not as_json:
                console.show()
        sys.stdout.flush()


def _run(kb: KnowledgeBase, form: str, to: str | None, as_json: bool, where: str = "") -> None:
    try:
        if to is None:
            _execute(kb, form, as_json, where)
        else:
            _translate(kb, form, to, as_json)
    except ScannerError as problem:
        if as_json:
            console.show_json({"funql": form, "status": "error", "answer": [], "message": str(problem)})
        raise


def _execute(kb: KnowledgeBase, form: str, as_json: bool, where: str) -> None:
    result = kb.query(form)
    if as_json:
        console.show_json(result.to_dict())
        return
    console.show_answer(result)
    if result.message or not result.answer:
        console.say(where + (result.message or "nothing matches"))


def _translate(kb: KnowledgeBase, form: str, to: str, as_json: bool) -> None:
    from scanner.funql.reader import parse

    tree = parse(form)
    text = kb.translate(tree, to)
    if as_json:
        translation = json.loads(text) if to == "frame" else text
        console.show_json({"funql": str(tree), "status": "translated", "answer": [], to: translation})
    else:
        console.show(text)


def _show_facts(kb: KnowledgeBase) -> None:
    from scanner.kb.backend import LocalBackend
    from scanner.kb.clauses import clauses

    if not isinstance(kb.backend, LocalBackend):
        raise ScannerError("--facts needs a knowledge base in files, not an endpoint")
    for clause in clauses(kb.schema, kb.backend.store):
        console.show(clause)
