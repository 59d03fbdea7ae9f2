"""From graphs and settings to a model."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from scanner.config import Config, Progress, changed, record
from scanner.data.examples import hold_out
from scanner.data.graphs import graphs_of, read_graphs
from scanner.errors import DataError, LimitError
from scanner.graphs import conllu
from scanner.graphs.graph import Graph, located
from scanner.neural.graph.network import GraphNetwork
from scanner.neural.graph.relations import Sizes
from scanner.neural.pretrained import PretrainedEncoder
from scanner.parsers.graph.inventory import Inventory
from scanner.parsers.graph.model import GraphModel
from scanner.training.graph.alignment import align
from scanner.training.graph.batches import Encoder, Example, batch_of, grouped
from scanner.training.graph.counting import count_inventory
from scanner.training.graph.exporting import files_of
from scanner.training.graph.outline import Outline, flattened, outline_of, usual_layout
from scanner.training.loop import Pending, fit, reporter, seeded
from scanner.training.request import Request
from scanner.transition.pgn import MAX_NODES

_USUAL_WORDS = 2_000_000
"""Unless the config sets the epochs, they are chosen so that training reads about this many words."""
_MIN_EPOCHS, _MAX_EPOCHS = 5, 30
_MIN_STEPS = 300
_MAX_CHECKED = 300
_FROZEN_WORDS = 5_000
_MIN_BATCHES = 4
"""However few the examples, an epoch has this many batches."""


def train(request: Request) -> GraphModel:
    if request.kb is not None or request.supervision != "forms":
        raise DataError("the graph parser learns from graphs alone: leave out --kb and --supervision")
    if request.data is None and request.examples is None:
        raise DataError("the graph parser needs graphs to learn from: give --data or --examples")
    config, graphs = request.config, graphs_of(request.examples or ())
    held_out = []
    if request.data:
        graphs += read_graphs(request.data, "train")
        held_out = read_graphs(request.data, "dev")
    elif not config.training.refit:
        graphs, held_out = hold_out(graphs, config.training.held_out, attrgetter("input"))
    if not graphs:
        raise DataError("there are no graphs to learn from")
    checked = held_out[:: 1 + len(held_out) // _MAX_CHECKED]
    return train_model(graphs, checked, config, request.seed, request.progress)


def train_model(
    graphs: Sequence[Graph], held_out: Sequence[Graph], config: Config, seed: int, progress: Progress
) -> GraphModel:
    settings, chance = config.training, random.Random(seed)
    inventory, examples, checks = prepare(graphs, held_out, config)
    share = min(settings.batch_size / len(examples), 1 / _MIN_BATCHES)
    all_words = sum(len(example.words) for example in examples)
    words, epochs = round(share * all_words), min(max(_USUAL_WORDS // all_words, _MIN_EPOCHS), _MAX_EPOCHS)
    an_epoch = len(grouped(examples, words, chance))
    steps = settings.epochs * an_epoch or max(epochs * an_epoch, _MIN_STEPS)
    with seeded(seed, settings.threads):
        pretrained = PretrainedEncoder(config.encoder) if config.encoder.pretrained else None
        given_size = pretrained.size if pretrained else 0
        network = GraphNetwork(sizes_of(inventory), config.graph, pretrained, given_size)
        if pretrained:
            # Its frozen layers keep what they give, and are faster on large batches.
            for group in grouped([*examples, *checks], _FROZEN_WORDS, chance):
                pretrained.inputs([example.words for example in group])
        held = [batch_of(group, pretrained) for group in grouped(checks, words, chance)]

        def epoch() -> list[Pending]:
            return [partial(batch_of, group, pretrained) for group in grouped(examples, words, chance)]

        with reporter(progress, steps) as report:
            check = fit(network, epoch, steps, held, settings, report)
        files = files_of(network, inventory, given_size) | (pretrained.files() if pretrained else {})
    training = {
        "seed": seed,
        "examples": len(examples),
        "held_out": len(checks),
        "held_out_decisions_right": check and round(100 * check.accuracy, 1),
        "config": record(config),
    }
    return GraphModel(files, training)


def prepare(
    graphs: Sequence[Graph], held_out: Sequence[Graph], config: Config
) -> tuple[Inventory, list[Example], list[Example]]:
    """The inventory of the graphs, their examples, and those of the held-out graphs that it covers."""
    anchored = config.graph.anchors and any(node.anchors for graph in graphs for node in graph.nodes)
    if config.graph.layout == "auto":
        config = changed(config, [{"graph": {"layout": usual_layout(graphs)}}])
    outlines, others = (_outlines(part, config, anchored) for part in (graphs, held_out))
    align(outlines, others, config.graph)
    if config.graph.layout == "flat":
        outlines, others = ([flattened(outline) for outline in part] for part in (outlines, others))
    framework = Counter(graph.framework for graph in graphs).most_common(1)[0][0]
    encoder = Encoder(inventory := count_inventory(outlines, framework, config))
    examples = [example for outline in outlines if (example := encoder.example(outline, counted=True))]
    checks = [example for outline in others if (example := encoder.example(outline, counted=False))]
    return inventory, examples, checks


def sizes_of(inventory: Inventory) -> Sizes:
    properties = [1 + len(rules) for _, rules in inventory.properties]
    counts = 1 + len(inventory.features), 1 + len(inventory.rules), len(inventory.links)
    return Sizes(*counts, properties, inventory.shape.anchored, inventory.shape.tree)


def _outlines(graphs: Sequence[Graph], config: Config, anchored: bool) -> list[Outline]:
    outlines = []
    for number, graph in enumerate(graphs, 1):
        with located(f"graph {number if graph.id is None else graph.id}"):
            if not graph.input.strip() or not graph.nodes:
                raise DataError(f"it has no {'text' if graph.nodes else 'nodes'} to learn from")
            # Of the rest of CoNLL-U, a prediction could be no valid sentence.
            learned = conllu.basic_tree(graph) if graph.framework == conllu.FRAMEWORK else graph
            outlines.append(outline_of(learned, config.graph, anchored))
            if len(outlines[-1].items) > MAX_NODES:
                raise LimitError(f"the graph parser learns from graphs of at most {MAX_NODES:,} nodes")
    return outlines
