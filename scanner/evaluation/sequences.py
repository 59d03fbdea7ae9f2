"""Scores the parsers of lambda and lambda-DCS forms."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from scanner.data import registry
from scanner.data.examples import Example, Examples
from scanner.data.form_files import read_form_file
from scanner.data.form_sets import NOTATION_OF, read_form_set
from scanner.data.overnight import World
from scanner.errors import DataError, ScannerError
from scanner.evaluation.report import percentages
from scanner.evaluation.simple_world import SimpleWorld, Value, same_denotation
from scanner.notations import NOTATIONS, Notation, Tree
from scanner.parsers.answer import Parse
from scanner.parsers.model import Model
from scanner.parsers.sequences.forms import FormModel


class Prediction(Struct, frozen=True):
    question: str
    expected: str
    got: str | None
    exact: bool
    correct: bool | None = None
    """Whether the answer is right; None where there are no facts."""
    empty: bool = False
    """Whether the right answer is empty, which many wrong forms give too."""


class Report(Struct, frozen=True):
    predictions: list[Prediction]

    @property
    def scores(self) -> dict[str, float]:
        executed = [p for p in self.predictions if p.correct is not None]
        measures = {
            "exact_match": [p.exact for p in self.predictions],
            "denotation_accuracy": [bool(p.correct) for p in executed],
            "non_empty_accuracy": [bool(p.correct) for p in executed if not p.empty],
            "coverage": [p.got is not None for p in self.predictions],
        }
        return {"examples": len(self.predictions), **percentages(measures)}

    @property
    def errors(self) -> list[Prediction]:
        return [p for p in self.predictions if not (p.exact or p.correct)]


def evaluate(model: Model, data: str | None, examples: Examples | None, part: str) -> Report:
    """`examples` is a file like the data set's own, with a question, a tab and a form on each line."""
    trained_on = model.training.get("data") or ""
    name, split = registry.name_and_split(data or trained_on)
    if name not in NOTATION_OF or trained_on.partition(":")[0] not in ("", name):
        raise DataError(f"this model gives the forms of {trained_on}, and cannot be scored on {name}")
    notation = NOTATIONS[NOTATION_OF[name]]
    if data is not None:
        form_set = read_form_set(data)
        given = form_set.test if part == "test" else form_set.dev
    elif isinstance(examples, str | os.PathLike):
        given = read_form_file(Path(examples), notation.read)
    else:
        raise DataError("give a file with a question, a tab and a form on each line")
    answers = _answers(split) if name == "overnight" else None
    model = model.in_domain(split) if isinstance(model, FormModel) else model
    parses = model.parse_many([example.question for example in given])
    return Report([_judged(notation, answers, *pair) for pair in zip(given, parses, strict=True)])


def _answers(domain: str) -> Callable[[Tree], list[Value]] | None:
    folder = registry.find("overnight")
    if folder is None or not (world := World(folder, domain)).has_facts:
        logging.getLogger("scanner").warning("Overnight's facts are not here, so only forms are compared")
        return None
    return SimpleWorld(world.facts()).denotation


def _judged(
    notation: Notation, answers: Callable[[Tree], list[Value]] | None, example: Example, parse: Parse
) -> Prediction:
    """A form that cannot be read or executed is wrong, even where the right answer is empty."""
    gold = example.form
    assert isinstance(gold, Tree)
    try:
        wanted = answers(gold) if answers else None
    except ScannerError as problem:
        raise DataError(f"{example.origin}: {problem}") from None
    exact = correct = False
    if parse.form is not None:
        with suppress(ScannerError):
            tree = notation.read(parse.form)
            exact = notation.same(tree, gold)
            correct = answers is not None and same_denotation(answers(tree), wanted or ())
    return Prediction(
        example.question, notation.write(gold), parse.form, exact, correct if answers else None, wanted == []
    )
