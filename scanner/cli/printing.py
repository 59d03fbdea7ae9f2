"""Answers and parses as `ask` and `parse` print them."""

from __future__ import annotations

import io
import re
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from scanner.cli import console
from scanner.cli.console import say, show

if TYPE_CHECKING:
    from scanner.parsers.answer import Answer, Parse
    from scanner.parsers.model import Model

_WORTH_SHOWING = 0.05
_NOT_UTF8 = re.compile("[\ufffd\0]")
_REFUSALS = {"not_understood": "Not understood", "error": "Error"}

Printed = tuple[bytes, str]
"""For standard output and for standard error."""


class Job(NamedTuple):
    """All that another process needs to print a part of the input as this one would."""

    model: Path | None
    kb: Sequence[str] | None
    execute: bool
    as_json: bool
    echo: bool
    encoding: str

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

    def show(self, result: Answer | Parse) -> None:
        from scanner.parsers.answer import Answer

        if self.as_json:
            console.show_json(result.to_dict())
        elif isinstance(result, Answer):
            show_full(result, self.echo)
        else:
            _show_parse(result)

    def printed(self, model: Model, lines: Sequence[str]) -> Printed:
        content = io.BytesIO()
        out = io.TextIOWrapper(content, self.encoding, "backslashreplace", write_through=True)
        with redirect_stdout(out), redirect_stderr(io.StringIO()) as err:
            for result in self.results(model, lines):
                self.show(result)
        return content.getvalue(), err.getvalue()

    def load(self) -> Model:
        from scanner import api

        return api.load(self.model, console.kb_source(self.kb))


def not_text(line: str) -> str | None:
    return "this line is not UTF-8 text" if _NOT_UTF8.search(line) else None


def show_full(answer: Answer, echo: bool) -> None:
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


def _show_parse(parsed: Parse) -> None:
    """One line, which is empty if there is no parse."""
    if parsed.graph and not (parsed.funql or parsed.form):
        from scanner.graphs import mrp, pgn, pgn_text

        show(pgn_text.spell(pgn.linearise(mrp.from_mrp(parsed.graph))))
    else:
        show(parsed.funql or parsed.form or console.frame_text(parsed.frame))
    if parsed.message:
        say(f"{_REFUSALS.get(parsed.status, 'note').lower()}: {parsed.message}")
