import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import scanner
from scanner.config import changed
from scanner.data.defaults import settings
from scanner.data.graphs import read_graph_examples
from scanner.errors import DataError
from scanner.evaluation.graph import score
from scanner.graphs import arithmetic, conllu
from scanner.graphs.graph import Edge, Graph, Node
from scanner.graphs.mrp import from_mrp, to_mrp
from scanner.graphs.pgn import build, linearise
from scanner.training.graph import job

CHORES = Path(__file__).parents[3] / "data" / "graphs" / "chores.amr"
SMALL = {"size": 32, "lstm_size": 16, "lstm_layers": 1, "dropout": 0.0, "word_pairs": False}


def config(epochs, data=None, encoder="bilstm", **graph):
    changes = {"training": {"epochs": epochs, "learning_rate": 0.015}, "graph": SMALL | graph}
    return changed(settings(data, "graph", encoder), [changes])


def parsed(model, texts):
    return [from_mrp(parse.graph) for parse in model.parse_many(texts)]


def scores(model, graphs):
    return score(graphs, parsed(model, [graph.input for graph in graphs])).scores


def phrase(words):
    """ "the ADJECTIVE NOUN": a quantifier over the whole, and a property that copies the adjective."""
    text, start = " ".join(words), 5 + len(words[1])
    noun = Node(0, f"_{words[2]}_n", anchors=((start, len(text)),))
    adjective = Node(1, "quality", (("carg", words[1]),), ((4, start - 1),))
    nodes = (noun, adjective, Node(2, "def_q", anchors=((0, len(text)),)))
    return Graph(nodes, (Edge(1, 0, "ARG1"), Edge(2, 0, "BV", (("scope", "wide"),))), (0,), text)


def phrases(adjectives, nouns):
    return [phrase(["the", first, second]) for first in adjectives.split() for second in nouns.split()]


@pytest.fixture(scope="module")
def chores(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chores")
    scanner.train(examples=CHORES, config=config(40), out=folder)
    return folder


def test_it_copies_new_words_and_finds_a_reentrant_edge(chores):
    (graph,) = parsed(scanner.load(chores), ["The tailor wants to paint the door."])
    labels = {node.id: node.label for node in graph.nodes}
    assert {(labels[edge.source], edge.label, labels[edge.target]) for edge in graph.edges} == {
        ("want-01", "ARG0", "tailor"),
        ("want-01", "ARG1", "paint-01"),
        ("paint-01", "ARG0", "tailor"),
        ("paint-01", "ARG1", "door"),
    }
    assert [labels[top] for top in graph.tops] == ["want-01"]


def test_the_commands_parse_and_evaluate(chores, cli):
    status, out, _ = cli("parse", "--model", chores, "--json", "Fetch 9 cups.")
    assert status == 0
    assert {"id": 2, "label": "cup", "properties": ["quant"], "values": ["9"]} in json.loads(out)["graph"][
        "nodes"
    ]
    status, out, _ = cli("evaluate", "--model", chores, "--examples", CHORES, "--json")
    assert json.loads(out)["examples"] == 32
    assert json.loads(out)["f1"] > 95


def test_a_batch_gives_what_each_text_gives_alone(chores):
    model, texts = scanner.load(chores), [graph.input for graph in read_graph_examples(CHORES)]
    for text, together in zip(texts, model.parse_many(texts), strict=True):
        alone = model.parse(text)
        assert (alone.graph, alone.score) == (together.graph, pytest.approx(together.score, abs=1e-4))


def test_empty_and_overlong_texts_are_refused_and_the_rest_go_on(chores):
    parses = scanner.load(chores).parse_many([" ", "word " * 301, "x" * 10_001, "Close the door."])
    assert [parse.status for parse in parses] == ["not_understood"] * 3 + ["answered"]
    assert "300 words" in parses[1].message
    assert "10,000 characters" in parses[2].message


def test_parsing_does_not_import_torch(chores):
    code = f"import scanner, sys; assert scanner.load({str(chores)!r}).parse('Go.').graph"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'torch' not in sys.modules"], check=True)


def test_anchors_properties_and_attributes_are_learned_with_a_pretrained_encoder(tiny_encoder):
    graphs = phrases("red old tall warm", "cup dog tree road")
    model = scanner.train(examples=list(map(to_mrp, graphs)), config=config(20, encoder=str(tiny_encoder)))
    assert scores(model, phrases("grey", "kettle moon"))["exact_match"] == 100


@pytest.mark.parametrize("defaults", [None, "math23k"])
def test_arithmetic_is_a_nested_tree_over_copied_numbers(defaults):
    def problems(count, chance):
        for _ in range(count):
            a, b, c = chance.sample(range(2, 999), 3)
            for text, equation in [(f"{a}比{b}多几", f"{a}-{b}"), (f"{a}与{b}的和乘{c}%", f"({a}+{b})*{c}%")]:
                yield arithmetic.problem_graph({"question": text, "equation": equation})

    chance = random.Random(0)
    model = job.train_model(list(problems(20, chance)), [], config(15, defaults), 0, False)
    assert model.graphs.inventory.config.layout == "nested"
    assert scores(model, list(problems(5, chance)))["denotation_accuracy"] == 100


@pytest.mark.parametrize("layout", ["flat", "nested"])
def test_a_network_with_random_weights_still_gives_valid_graphs(layout, monkeypatch):
    def scramble(network, *_):
        for weight in network.eval().parameters():
            torch.nn.init.normal_(weight)

    monkeypatch.setattr(job, "fit", scramble)
    model = job.train_model(read_graph_examples(CHORES), [], config(1, layout=layout), 0, False)
    chance, words = random.Random(0), ["not", "the", "7", "wants", "(", '"', "é", "山", "\0", "Do", "opened"]
    texts = [" ".join(chance.choices(words, k=chance.randint(1, 12))) for _ in range(60)]
    for graph in parsed(model, texts):
        assert len(graph.tops) == 1
        assert len(graph.edges) >= len(graph.nodes) - 1 >= 0
        assert len(build(linearise(graph)).edges) == len(graph.edges)


def test_a_treebank_is_learned_as_basic_trees():
    rows = ["1-2 we'll _ _ _", "1 we 3 nsubj 3:nsubj|3.1:nsubj", "2 'll 3 aux 3:aux", "3 go 0 root 0:root"]
    rows += ["3.1 go _ _ 3:conj"]
    lines = ["\t".join([*row[:2], *"____", *row[2:], "_"]) for row in map(str.split, rows)]
    inventory, *_ = job.prepare(list(conllu.read(lines)), [], config(1))
    assert inventory.shape.tree and not inventory.properties
    assert [[token.value for token in link] for link in inventory.links] == [["nsubj"], ["aux"]]


def test_training_needs_graphs_with_nodes_and_no_kb():
    with pytest.raises(DataError, match="give --data or --examples"):
        scanner.train(parser="graph")
    with pytest.raises(DataError, match="leave out --kb"):
        scanner.train(parser="graph", examples=CHORES, kb="world")
    with pytest.raises(DataError, match="graph 1: it has no nodes"):
        scanner.train(parser="graph", examples=[{"input": "Hello."}])
