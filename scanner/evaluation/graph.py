"""Scores a graph parser, by the measure that is usual for the gold graphs' framework."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from scanner.data.examples import Examples
from scanner.data.graphs import graphs_of, read_graphs
from scanner.errors import DataError
from scanner.evaluation.graph_metrics import Counts, attachment_counts, mrp_counts, smatch_counts, total
from scanner.graphs import arithmetic, conllu
from scanner.graphs.graph import Graph, located
from scanner.graphs.mrp import from_mrp, to_mrp
from scanner.graphs.pgn import linearise
from scanner.graphs.pgn_text import spell
from scanner.parsers.model import Model

TOLERANCE = 1e-4
"""How far a math problem's answer may be from the stated one."""


class GraphPrediction(Struct, frozen=True):
    question: str
    expected: str
    """In PGN, as is `got`."""
    got: str
    correct: bool
    counts: dict[str, Counts]
    """For each measure, the main one first: the gold, predicted and correct items."""
    graph: dict[str, Any]
    """The prediction, in MRP JSON."""


class GraphReport(Struct, frozen=True):
    predictions: list[GraphPrediction]

    @property
    def scores(self) -> dict[str, float]:
        """The number of examples, then percentages, the main one first."""
        everything = self.predictions
        names = everything[0].counts if everything else ()
        shares = {name: total(p.counts[name] for p in everything).f1 for name in names}
        if everything and "denotation_accuracy" not in shares:
            shares["exact_match"] = 1 - len(self.errors) / len(everything)
        return {"examples": len(everything)} | {name: round(100 * share, 2) for name, share in shares.items()}

    @property
    def errors(self) -> list[GraphPrediction]:
        return [prediction for prediction in self.predictions if not prediction.correct]


def evaluate(model: Model, data: str | None, examples: Examples | None, part: str) -> GraphReport:
    gold = graphs_of(examples or ()) if data is None else read_graphs(data, part)
    parses = model.parse_many([graph.input for graph in gold])
    return score(gold, [from_mrp(parse.graph or {}) for parse in parses])


def score(gold: Sequence[Graph], predicted: Sequence[Graph]) -> GraphReport:
    """Graphs of an unknown framework, or of several, get MRP F1."""
    if len(gold) != len(predicted):
        raise DataError(f"there are {len(gold):,} gold graphs and {len(predicted):,} predicted ones")
    frameworks = {graph.framework for graph in gold}
    measure = _MEASURES.get(frameworks.pop() if len(frameworks) == 1 else None, _mrp)
    predictions = []
    for number, (wanted, found) in enumerate(zip(gold, predicted, strict=True), 1):
        with located(f"graph {number}"):
            counts = measure(wanted, found)
        correct = next(iter(counts.values())).f1 == 1
        expected, got = spell(linearise(wanted)), spell(linearise(found))
        predictions.append(GraphPrediction(wanted.input, expected, got, correct, counts, to_mrp(found)))
    return GraphReport(predictions)


def _mrp(gold: Graph, system: Graph) -> dict[str, Counts]:
    return {"f1": total(mrp_counts(gold, system).values())}


def _smatch(gold: Graph, system: Graph) -> dict[str, Counts]:
    return {"f1": smatch_counts(gold, system)}


def _attachment(gold: Graph, system: Graph) -> dict[str, Counts]:
    return {"las": attachment_counts(gold, system), "uas": attachment_counts(gold, system, labelled=False)}


def _answer(gold: Graph, system: Graph) -> dict[str, Counts]:
    wanted, found = arithmetic.answer_of(gold), arithmetic.value_of(system)
    right = wanted is not None and found is not None and abs(wanted - found) < TOLERANCE
    return {"denotation_accuracy": Counts(1, 1, int(right))}


_MEASURES: dict[str | None, Callable[[Graph, Graph], dict[str, Counts]]] = {
    "amr": _smatch,
    "drs": _smatch,
    conllu.FRAMEWORK: _attachment,
    arithmetic.FRAMEWORK: _answer,
}
