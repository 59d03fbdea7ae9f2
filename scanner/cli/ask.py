"""`scanner ask` and `scanner parse`."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scanner.cli import console, inputs
from scanner.cli.console import json_option, kb_option, model_option, say, show
from scanner.cli.job import Job, Piece, not_text
from scanner.errors import ScannerError

if TYPE_CHECKING:
    from scanner.kb.knowledge_base import KnowledgeBase
    from scanner.parsers.answer import Answer, Parse
    from scanner.parsers.model import Model

_WORTH_SHOWING = 0.05
_REFUSALS = {"not_understood": "Not understood", "error": "Error"}

_options = console.options(
    model_option,
    kb_option,
    json_option,
    click.option("--svg", type=Path, metavar="FILE", help="Draw the structure in this SVG file."),
    inputs.input_options,
)


@click.command()
@inputs.text_argument("question")
@_options
def ask(question: str | None, **options: Any) -> None:
    """Answer a question, or those typed at a prompt.

    With neither --model nor --kb, it is about the countries and cities of the world.
    The exit status is 1 if the question is not understood, and 2 for an error.
    """
    _run(question, execute=True, **options)


@click.command()
@inputs.text_argument("text")
@_options
def parse(text: str | None, **options: Any) -> None:
    """Give a text's structure alone: its form, slots or graph."""
    _run(text, execute=False, **options)


def _run(
    text: str | None,
    execute: bool,
    model: Path | None,
    kb: tuple[str, ...],
    as_json: bool,
    svg: Path | None,
    source: str | None,
    workers: int | None,
    ray: str | None,
) -> None:
    if svg and (text is None or svg.suffix.lower() != ".svg"):
        raise ScannerError("--svg needs one question, and a file name that ends in .svg")
    inputs.check_input(text, source, ray)
    echo = text is not None or not inputs.is_prompt(source)
    job = _Asking((model,) if model else (), kb, as_json, execute, echo)
    if text is None:
        inputs.run_lines(job, source, workers, ray)
        return
    (result,) = job.results(inputs.load(job), [text])
    if as_json or result.status != "error":
        job.show(result)
    if result.status == "error":
        raise ScannerError(result.message)
    if svg and (drawing := result.to_svg()):
        svg.write_text(drawing, encoding="utf-8")
    elif svg:
        say(f"note: there is no tree or graph to draw, so {svg} was not written")
    raise console.exit_for(result.status)


@dataclass(frozen=True)
class _Asking(Job["Model"]):
    execute: bool
    echo: bool

    def load(self) -> Model:
        from scanner import api

        return api.load(next(iter(self.models), None), console.kb_source(self.kb))

    def knowledge_bases(self, loaded: Model) -> list[KnowledgeBase]:
        return [loaded.kb]

    def show_piece(self, loaded: Model, piece: Piece) -> None:
        for number, result in enumerate(self.results(loaded, piece.lines), piece.first):
            self.show(result, f"line {number}: " if self.echo else "")

    def results(self, model: Model, lines: Sequence[str]) -> Sequence[Answer | Parse]:
        from scanner.parsers.answer import Answer, Parse

        results: list[Answer | Parse] = [*(model.ask_many if self.execute else model.parse_many)(lines)]
        for number, line in enumerate(lines):
            if problem := not_text(line):
                results[number] = (
                    Answer(question=line, status="error", message=problem)
                    if self.execute
                    else Parse(text=line, status="error", message=problem)
                )
        return results

    def show(self, result: Answer | Parse, where: str = "") -> None:
        from scanner.parsers.answer import Answer

        if self.as_json:
            console.show_json(result.to_dict())
        elif isinstance(result, Answer):
            show_answer(result, self.echo)
            if result.unplaced and not (where or result.segments) and sys.stderr.isatty():
                say(f"To teach it: {self._lesson(result.unplaced[0])} --means ...\n")
        else:
            _show_parse(result, where)

    def _lesson(self, word: str) -> str:
        given = [*(("--model", str(model)) for model in self.models), *(("--kb", kb) for kb in self.kb)]
        return shlex.join(["scanner", "teach", *(part for pair in given for part in pair), "--word", word])


def show_answer(answer: Answer, echo: bool) -> None:
    fields = {"Question": [answer.question] if echo else [], "Slots": [console.frame_text(answer.frame)]}
    if answer.status in _REFUSALS:
        fields[_REFUSALS[answer.status]] = [answer.message or ""]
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


def _show_parse(parsed: Parse, where: str) -> None:
    """One line, which is empty if there is no parse."""
    if parsed.graph and not (parsed.funql or parsed.form):
        from scanner.graphs import mrp, pgn, pgn_text

        show(pgn_text.spell(pgn.linearise(mrp.from_mrp(parsed.graph))))
    else:
        show(parsed.funql or parsed.form or console.frame_text(parsed.frame))
    if parsed.message:
        say(f"{_REFUSALS.get(parsed.status, 'note').lower()}: {where}{parsed.message}")
