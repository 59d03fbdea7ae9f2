import pytest

from scanner.graphs import pgn_text
from scanner.graphs.arithmetic import answer_of, problem_graph, value_of


@pytest.mark.parametrize(
    ("equation", "value"),
    [("x=8-3-2", 3), ("2+3*4", 14), ("2^3^2", 512), ("-2^2", -4), ("12/(1/6)", 72), ("（1+50%）×4", 6)],
)
def test_precedence(equation, value):
    assert value_of(problem_graph({"question": "(1/6)", "equation": equation})) == pytest.approx(value)


@pytest.mark.parametrize(
    ("stated", "value"), [("((1)/(4))", 0.25), ("7((1)/(2))", 7.5), ("20%", 0.2), ("-1.5", -1.5)]
)
def test_stated_answers(stated, value):
    assert answer_of(problem_graph({"question": "q", "equation": "0", "ans": stated})) == pytest.approx(value)


@pytest.mark.parametrize(
    "pgn",
    [
        "(0/1)",
        "(0/+ ! :left (1/1))",
        "(0/+ ! :left (1/1) :right #0)",
        "(0/+ ! :left (1/1) :right (2/two))",
        "(0/1 ! :left (1/1) :right (2/2))",
        '(0/"/" ! :left (1/1) :right (2/0))',
        '(0/"^" ! :left (1/9) :right (2/999999999))',
    ],
)
def test_what_is_no_expression_has_no_value(pgn):
    assert value_of(*pgn_text.read([pgn])) is None


def test_a_number_with_commas_is_found_in_the_text():
    problem = {"question": "Of $1,200, 200 is spent.", "equation": "1200-200", "answer": "$1,000"}
    graph = problem_graph(problem)
    assert [(n.label, *n.anchors) for n in graph.nodes[1:]] == [("1,200", (4, 9)), ("200", (11, 14))]
    assert value_of(graph) == answer_of(graph) == 1000
