"""`scanner query`."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

import click

from scanner.cli import console, inputs
from scanner.cli.console import json_option, kb_option
from scanner.cli.job import Job, Piece, not_text
from scanner.errors import ScannerError

if TYPE_CHECKING:
    from scanner.kb.knowledge_base import KnowledgeBase


@click.command()
@inputs.text_argument("funql")
@kb_option
@click.option("--to", metavar="FORMAT", help="Translate to sparql, sql, prolog, lambda, frame or english.")
@click.option("--facts", is_flag=True, help="Print the facts that the programs of --to prolog run on.")
@json_option
@inputs.input_options
def query(
    funql: str | None,
    kb: tuple[str, ...],
    to: str | None,
    facts: bool,
    as_json: bool,
    source: str | None,
    workers: int | None,
    ray: str | None,
) -> None:
    """Execute a FunQL form, or translate it."""
    from scanner.export.formats import check_format

    if [funql is not None, source is not None, facts].count(True) != 1:
        raise ScannerError("give one of a form, --input FILE and --facts")
    if facts and (as_json or to not in (None, "prolog")):
        raise ScannerError("--facts are printed only as Prolog")
    inputs.check_input(funql, source, ray)
    if to is not None:
        check_format(to)
    job = _Querying((), kb, as_json, to)
    if funql is not None:
        job.show(inputs.load(job), funql)
    elif source is not None:
        inputs.run_lines(job, source, workers, ray)
    else:
        _show_facts(inputs.load(job))


@dataclass(frozen=True)
class _Querying(Job["KnowledgeBase"]):
    to: str | None

    def load(self) -> KnowledgeBase:
        from scanner.data.knowledge_bases import open_kb

        return open_kb(console.kb_source(self.kb))

    def knowledge_bases(self, loaded: KnowledgeBase) -> list[KnowledgeBase]:
        return [loaded]

    def show_piece(self, loaded: KnowledgeBase, piece: Piece) -> None:
        """Without --json, a blank line ends what each form gave."""
        for number, form in enumerate(piece.lines, piece.first):
            try:
                self.show(loaded, form, f"line {number}: ")
            except ScannerError as problem:
                console.say(f"error: line {number}: {problem}")
            if not self.as_json:
                console.show()

    def show(self, kb: KnowledgeBase, form: str, where: str = "") -> None:
        try:
            if where and (fault := not_text(form)):
                raise ScannerError(fault)
            if self.to is None:
                _execute(kb, form, self.as_json, where)
            else:
                _translate(kb, form, self.to, self.as_json)
        except ScannerError as problem:
            if self.as_json:
                console.show_json({"funql": form, "status": "error", "answer": [], "message": str(problem)})
            raise


def _execute(kb: KnowledgeBase, form: str, as_json: bool, where: str) -> None:
    result = kb.query(form)
    if as_json:
        console.show_json(result.to_dict())
        return
    if result.answer:
        console.show("\n".join(console.answer_lines(result)))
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
