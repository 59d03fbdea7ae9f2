"""Scores any model: chooses the examples and the evaluator, and says when a figure would mislead."""

import logging
from pkgutil import resolve_name

from scanner.config.parsers import SEQUENCE_PARSERS
from scanner.data.datasets import read_data_set
from scanner.data.examples import Examples, examples_of, links_of
from scanner.data.freebase import SLICE_WARNING, SLICES
from scanner.errors import DataError
from scanner.evaluation.report import Scores, score
from scanner.grounding.ranked_linker import linker_of
from scanner.parsers.model import Model
from scanner.parsers.structure import StructureModel

_EVALUATORS = {
    **dict.fromkeys(SEQUENCE_PARSERS, "scanner.evaluation.sequences:evaluate"),
    "slots": "scanner.evaluation.slots:evaluate",
    "graph": "scanner.evaluation.graph:evaluate",
}
"""For models that give no FunQL: functions from the model, a data set, examples and a part to `Scores`."""


def evaluate(model: Model, data: str | None, examples: Examples | None, part: str, links: bool) -> Scores:
    """As `scanner.evaluate`."""
    if (data is None) == (examples is None):
        raise DataError("give either a data set or examples to evaluate on")
    if part not in ("dev", "test"):
        raise DataError(f"there is no part {part!r}: choose dev or test")
    if isinstance(model, StructureModel) and model.parser.name in _EVALUATORS:
        report: Scores = resolve_name(_EVALUATORS[model.parser.name])(model, data, examples, part)
        if data and part == "dev":
            _warn_if_refitted(model)
        return report
    return score(model, examples_of(examples or [])) if data is None else _on_part(model, data, part, links)


def _on_part(model: Model, data: str, part: str, links: bool) -> Scores:
    data_set = read_data_set(data)
    if not (questions := data_set.part(part)):
        raise DataError(f"{data_set.name} has no {part} part")
    # A parser of FunQL never learns from a dev part that is the data set's own.
    if part == "dev" and not data_set.dev:
        _warn_if_refitted(model)
    if data_set.name in SLICES:
        logging.getLogger("scanner").warning(SLICE_WARNING)
    model = Model(model.parser, model.kb, model.training)  # A lesson may be one of the test questions.
    if links and (given := links_of(questions)):
        model.linker = linker_of(model.kb, model.parser.files(), given)
    return score(model, questions)


def _warn_if_refitted(model: Model) -> None:
    if model.training.get("refitted"):
        logging.getLogger("scanner").warning("this model has learned its dev part, so the figure is too high")
