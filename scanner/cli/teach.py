"""`scanner teach`."""

from __future__ import annotations

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec

from scanner.cli import console
from scanner.cli.console import json_option, kb_option, model_option, say, show
from scanner.cli.inputs import text_argument
from scanner.errors import DataError

if TYPE_CHECKING:
    from scanner.parsers.answer import Alternative
    from scanner.teaching import Taught, Teacher

_USAGE = "give a question, or --word with --means, or --list, --forget or --check"


@click.command()
@text_argument("question")
@click.option("--funql", metavar="FORM", help="The question's right form.")
@click.option(
    "--answer", multiple=True, metavar="ITEM", help="Its right answer: repeat it, or give a JSON list."
)
@click.option("--pick", type=int, metavar="N", help="The number of the right reading.")
@click.option("--word", metavar="TEXT", help="A word or phrase to teach.")
@click.option("--means", metavar="TEXT", help="A class, property, name, other words, or FunQL.")
@click.option("--list", "listing", is_flag=True, help="List the lessons.")
@click.option("--forget", metavar="TEXT", help="A taught word or question.")
@click.option("--check", is_flag=True, help="Check that every lesson still holds.")
@model_option
@kb_option
@json_option
def teach(
    question: str | None,
    funql: str | None,
    answer: tuple[str, ...],
    pick: int | None,
    word: str | None,
    means: str | None,
    listing: bool,
    forget: str | None,
    check: bool,
    model: Path | None,
    kb: tuple[str, ...],
    as_json: bool,
) -> None:
    """Teach a word, a definition, or what a question means. It holds from the next question.

    A QUESTION alone lists the readings to pick from.
    """
    from scanner.teaching import Teacher

    about_question = (funql, answer or None, pick) != (None, None, None)
    jobs = [question is not None, word is not None, listing, forget is not None, check]
    if sum(jobs) != 1 or (word is None) != (means is None) or (about_question and question is None):
        raise DataError(_USAGE)
    if funql is not None and (answer or pick is not None):
        raise DataError("give either --funql, or --answer and --pick")
    teacher = Teacher(console.load_model(model, kb))
    if word is not None and means is not None:
        _show_taught(teacher.word(word, means), as_json)
    elif question is not None:
        funql = _chosen(teacher, question, answer, pick, as_json) if funql is None else funql
        _show_taught(teacher.form(question, funql), as_json)
    elif check:
        _check(teacher, as_json)
    else:
        for lesson in teacher.lessons() if forget is None else teacher.forget(forget):
            line = f"{'' if listing else 'forgot '}{lesson.text}  ->  {lesson.meaning}"
            _put(lesson.to_dict() | {"origin": lesson.origin}, line, as_json)


def _chosen(teacher: Teacher, question: str, answer: Sequence[str], pick: int | None, as_json: bool) -> str:
    from scanner.teaching import is_certain

    options = teacher.fitting(question, _items(answer)) if answer else teacher.readings(question)
    if not options:
        raise DataError("no reading of the question gives that answer: teach a word, or the form")
    if pick is None:
        pick = 1 if answer and is_certain(options) else _ask_which(options, as_json)
    if not 1 <= pick <= len(options):
        raise DataError(f"there is no reading {pick}: pick from 1 to {len(options)}")
    return options[pick - 1].funql


def _items(answer: Sequence[str]) -> list[Any]:
    if len(answer) == 1 and answer[0].lstrip().startswith("["):
        try:
            return json.loads(answer[0])
        except (ValueError, RecursionError):
            pass  # A name may start with a bracket.
    return list(answer)


def _ask_which(options: list[Alternative], as_json: bool) -> int:
    lines = [f"{number}. {other.reading}\n   {other.funql}" for number, other in enumerate(options, start=1)]
    _put({"status": "undecided", "readings": msgspec.to_builtins(options)}, "\n".join(lines), as_json)
    if as_json or not sys.stdin.isatty():
        say("nothing was taught: run it again with --pick N")
        raise SystemExit(console.EXIT_NOT_UNDERSTOOD)
    return click.prompt("Which did you mean?", type=int, err=True)


def _check(teacher: Teacher, as_json: bool) -> None:
    checks = teacher.check()
    for check in checks:
        lesson = check.lesson
        verdict = (
            f"FAILS ({check.fault})" if check.fault else "holds, unaided too" if check.unaided else "holds"
        )
        fields = {"origin": lesson.origin, "fault": check.fault, "unaided": check.unaided}
        _put(lesson.to_dict() | fields, f"{lesson.text}: {verdict}", as_json)
    failed = sum(check.fault is not None for check in checks)
    say(f"{len(checks) - failed} of {len(checks)} lessons hold")
    raise SystemExit(1 if failed else 0)


def _show_taught(taught: Taught, as_json: bool) -> None:
    fields = {"status": "taught", **taught.lesson.to_dict(), "reading": taught.reading, "file": taught.file}
    _put(fields, f'"{taught.lesson.text}" now means: {taught.reading}\nkept in {taught.file}', as_json)


def _put(fields: dict[str, Any], line: str, as_json: bool) -> None:
    if as_json:
        console.show_json(fields)
    else:
        show(line)
