import random

import pytest

from experiments.lossless import random_graph, survives
from scanner.errors import DataError, LimitError
from scanner.graphs import pgn_text
from scanner.graphs.formats import read_file
from scanner.graphs.graph import MAX_NODES, Edge, Graph, Node
from scanner.graphs.pgn import Kind, Layout, Token, build, linearise, next_kinds

DOG = Graph(
    (
        Node(0, "the", anchors=((0, 3),)),
        Node(1, "dog", (("num", "sg"),), ((4, 7),)),
        Node(2, "bark"),
        Node(3),
    ),
    (Edge(2, 1, "ARG1"), Edge(0, 1, "BV", (("remote", True),))),
    (2,),
)


@pytest.mark.parametrize(
    ("layout", "text"),
    [
        (Layout(), "(2/bark ! :ARG1 (1/dog <4:7> :num=sg ^BV[remote=true] (0/the <0:3>))) (3)"),
        (Layout("forward"), "(2/bark ! :ARG1 (1/dog <4:7> :num=sg)) (0/the <0:3> :BV[remote=true] #1) (3)"),
        (Layout("backward"), "(2/bark !) (1/dog <4:7> :num=sg ^ARG1 #2 ^BV[remote=true] (0/the <0:3>)) (3)"),
        (Layout(disjoint=False), "(2/bark ! :ARG1 (1/dog <4:7> :num=sg ^BV[remote=true] (0/the <0:3>)))"),
    ],
)
def test_layouts(layout, text):
    assert pgn_text.write(DOG, layout) == text + "\n"


def test_labels_apart_from_ids():
    assert pgn_text.write(Graph((Node(0, "a"),)), labels_in_ids=False) == "(0 @label a)\n"


def test_edges_in_the_order_of_the_text_or_of_their_labels():
    (graph,) = pgn_text.read(["(0 :b (1 <5:6>) :c (2 <0:1>) :a (3))"])
    orders = {
        order: [token.value for token in linearise(graph, Layout(order=order)) if token.kind == Kind.EDGE]
        for order in ("given", "text", "label")
    }
    assert orders == {"given": list("bca"), "text": list("cba"), "label": list("abc")}


def test_random_graphs_are_lossless_under_every_option():
    generator = random.Random(1)
    assert [turn for turn in range(300) if not survives(random_graph(generator), turn)] == []


@pytest.mark.parametrize(
    ("corpus", "name"),
    [("amr", "amr-bank-struct-v1.6-dev.txt"), ("mrp", "lpps.mrp"), ("ud", "en_partut-ud-dev.conllu")],
)
def test_a_sample_of_each_corpus_is_lossless(shared_data, corpus, name):
    sample = list(read_file(shared_data(corpus) / name))[::7]
    assert sample and all(survives(graph, turn) for turn, graph in enumerate(sample))


def test_any_sequence_that_the_grammar_allows_is_a_graph():
    generator = random.Random(0)
    for _ in range(200):
        tokens, depth, nodes = [], 0, 0
        while kinds := sorted(next_kinds(tokens[-1].kind if tokens else None, depth)):
            kind = Kind.CLOSE if len(tokens) > 40 and Kind.CLOSE in kinds else generator.choice(kinds)
            tokens.append(Token(kind, generator.randrange(nodes) if kind == Kind.REFERENCE else "x"))
            depth += (kind == Kind.NODE) - (kind == Kind.CLOSE)
            nodes += kind == Kind.NODE
        graph = build(tokens)
        assert (len(graph.nodes), len(graph.edges)) == (nodes, sum(t.kind == Kind.EDGE for t in tokens))
        assert list(pgn_text.read(["{}\t" + pgn_text.spell(tokens)])) == [graph]


def test_a_reference_may_come_before_its_node():
    (graph,) = pgn_text.read(["(4/a :to #9) (9/b)"])
    assert graph.edges == (Edge(4, 9, "to"),)


def test_depth_is_limited_only_by_the_number_of_nodes():
    chain = Graph(tuple(map(Node, range(3000))), tuple(Edge(at, at + 1) for at in range(2999)), (0,))
    assert survives(chain)
    with pytest.raises(LimitError, match="at most 10,000 nodes"):
        Graph(tuple(map(Node, range(MAX_NODES + 1))))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(0/a", "stops short"),
        ("(0/a) x", "column 7"),
        ("(0 :to #1)", "#1 is no node"),
        ("(0) (0)", "same id"),
        ('(0/"\\x")', "no JSON value"),
        ("(0 :n=1e999)", "no JSON value"),
        ('{"input": "ab"}\t(0 <1:3>)', "no span of the input"),
        ('{"nodes": []}\t(0)', "header cannot hold"),
    ],
)
def test_bad_text_is_refused_with_its_line(text, message):
    with pytest.raises(DataError, match=f"line 2: .*{message}"):
        list(pgn_text.read(["", text]))
