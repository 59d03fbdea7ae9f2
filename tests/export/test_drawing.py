from xml.etree import ElementTree

import pytest

from scanner.export.drawing import answer_html, draw_trees
from scanner.funql.reader import parse
from scanner.funql.tree import Literal, call
from scanner.parsers.parser import Link
from scanner.transition.tree_system import oracle


def rows(svg):
    groups = ElementTree.fromstring(svg).findall("{*}g")
    return [[text.text for text in group.findall("{*}text")] for group in groups]


def test_each_word_is_on_the_row_of_its_symbol():
    links = [Link("seat", "capital_1", 1, (0, 4)), Link("peru", "countryid('Peru')", 2, (8, 12))]
    svg = draw_trees("answer(capital_1(countryid('Peru')))", links)
    assert rows(svg) == [["answer", "answer"], ["seat", "capital_1"], ["peru", "countryid('Peru')"]]
    assert svg.count("data-link") == 2


@pytest.mark.parametrize(
    "funql",
    [
        "answer(greater(population_1(cityid('Lima', _)), 5))",
        "add(1, 2)",
        "population_2(100)",
        "year(date('2010-03-28'))",
        "columns(country(all), it, area_1(it))",
    ],
)
def test_rows_are_the_nodes_of_the_transition_system(world_kb, funql):
    nodes = [action for action in oracle(parse(funql), world_kb.language) if action.node is not None]
    assert len(rows(draw_trees(funql))) == len(nodes)


def test_labels_stay_text():
    form = call("cityid", Literal("<script>&</text>\uffff"))
    svg = draw_trees(str(form), [Link('"><b>\x00', str(form), 0, (0, 1))])
    assert rows(svg) == [['"><b> ', "cityid('<script>&</text> ')"]]


def test_a_notebook_gets_the_first_rows_as_text():
    html = answer_html("a < b", ["name", "size"], [["<script>", None]] * 30, None)
    assert "a &lt; b (the first 20 of 30)" in html
    assert html.count("<tr><td>&lt;script&gt;</td><td></td></tr>") == 20
