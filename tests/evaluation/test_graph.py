import random
from itertools import permutations

import pytest

from scanner.evaluation.graph import evaluate, score
from scanner.evaluation.graph_matching import best_matching
from scanner.evaluation.graph_metrics import TUPLES, mrp_counts, smatch_counts, total
from scanner.graphs.formats import read, read_file
from scanner.graphs.graph import Graph
from scanner.graphs.mrp import to_mrp
from scanner.parsers.answer import Parse


def graph(text):
    return next(read(text.splitlines()))


def test_the_counts_of_mtool(shared_data):
    gold = {g.id: g for g in read_file(shared_data("mrp") / "lpps.mrp") if g.framework == "eds"}
    counts = [mrp_counts(gold[g.id], g) for g in read_file(shared_data("mrp") / "lpps.peking.mrp")]
    assert {kind: total(each[kind] for each in counts) for kind in TUPLES} == {
        "tops": (100, 100, 89),
        "labels": (1272, 1286, 1174),
        "properties": (25, 45, 22),
        "anchors": (1272, 1286, 1228),
        "edges": (1194, 1190, 1093),
        "attributes": (0, 0, 0),
    }
    pair = (read_file(shared_data("mrp") / f"amr-test{number}.mrp") for number in (1, 2))
    assert total(map(smatch_counts, *pair)) == (30, 29, 24)


def test_the_matching_is_as_good_as_any():
    generator, pairs = random.Random(0), [(a, b) for a in range(5) for b in range(5)]

    def worth(matching):
        chosen = set(matching.items())
        return sum(gain for pair, gain in unary.items() if pair in chosen) + sum(
            gain for couple, gain in binary.items() if chosen.issuperset(couple)
        )

    for _ in range(20):
        unary = dict.fromkeys(generator.sample(pairs, 8), 1)
        binary = {(generator.choice(pairs), generator.choice(pairs)): 1 for _ in range(40)}
        best = max(worth(dict(enumerate(order))) for order in permutations(range(5)))
        assert worth(best_matching(unary, binary)) == best


def test_smatch_ignores_variables_case_and_the_way_that_an_edge_is_written():
    gold = graph('(w / want-01 :ARG0 (b / boy :name "Al") :ARG1 (g / go-02 :ARG0 b :polarity -))')
    same = graph('(x / want-01 :ARG0 (y / boy :name "al" :ARG0-of (z / go-02 :polarity - :ARG1-of x)))')
    assert smatch_counts(gold, same) == (9, 9, 9)
    assert smatch_counts(gold, graph("(w / want-01 :ARG1 (b / boy))")) == (9, 4, 3)


def test_mrp_ignores_punctuation_in_anchors_and_counts_attributes():
    gold = graph('{"input": "Go, now"}\t(0/go <0:3> ! :r[remote=true] (1/now <4:7>))')
    counts = mrp_counts(gold, graph("(5/go <0:2> ! :r (3/then <3:7>))"))
    assert (counts["anchors"], counts["labels"], counts["attributes"]) == ((2, 2, 2), (2, 2, 1), (1, 0, 0))


def test_las_aligns_words_by_their_spans():
    gold = graph('{"framework": "ud"}\t(1 <2:4> ! :"nsubj:pass" (0 <0:1>) :obj (2 <5:7>) :punct (3 <7:8>))')
    system = graph("(0 <2:4> ! :nsubj (1 <0:1>) :iobj (2 <5:7>)) (3 <7:9>)")
    assert score([gold], [system]).scores == {"examples": 1, "las": 50, "uas": 75, "exact_match": 0}


def test_a_math_problem_is_right_if_its_value_is():
    gold = graph('{"question": "2 and 3", "equation": "x=2*3", "answer": "6"}')
    systems = [graph("(0/+ ! :left (1/3) :right (2/3))"), graph("(0/5 !)"), graph("(0/+ !)"), Graph()]
    assert score([gold] * 4, systems).scores == {"examples": 4, "denotation_accuracy": 25}


def test_a_sentence_that_is_not_parsed_counts_against_the_model(tmp_path):
    class Model:
        def parse_many(self, texts):
            found = {"Cats": to_mrp(graph("(c / cat)"))}
            return [Parse(text=text, status="answered", graph=found.get(text)) for text in texts]

    (tmp_path / "gold").write_text("# ::snt Cats\n(c / cat)\n# ::snt Dogs\n(d / dog)")
    report = evaluate(Model(), None, tmp_path / "gold", "test")
    assert report.scores["f1"] == pytest.approx(66.67)
    assert [(error.question, error.expected, error.got) for error in report.errors] == [
        ("Dogs", "(0/dog !)", "")
    ]
