import random
from itertools import combinations
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from experiments.lossless import random_graph
from scanner.errors import LimitError
from scanner.export.graph_drawing import MAX_NODES, draw_graph
from scanner.graphs.graph import Graph, Node
from scanner.parsers.answer import Parse


@pytest.mark.parametrize("framework", [None, "ud"])
def test_every_node_and_label_is_drawn_apart_and_on_the_page(framework):
    generator = random.Random(2)
    for _ in range(60):
        graph = replace(random_graph(generator), framework=framework)
        svg = ElementTree.fromstring(draw_graph(graph))
        left, top = map(float, svg.find("{*}g").get("transform")[10:-1].split())
        rectangles = svg.findall(".//*[@data-id]/{*}rect")
        boxes = [[float(box.get(name)) for name in ("x", "y", "width", "height")] for box in rectangles]
        assert len(boxes) == len(graph.nodes)
        assert len(svg.findall(".//{*}path")) == 2 * len(graph.edges)
        for x, y, width, height in boxes:
            assert 0 < x + left < float(svg.get("width")) - width
            assert 0 < y + top < float(svg.get("height")) - height
        for a, b in combinations(boxes, 2):
            assert any(a[at] + a[at + 2] < b[at] or b[at] + b[at + 2] < a[at] for at in (0, 1))


def test_a_parse_draws_its_graph_and_labels_stay_text():
    graph = {"nodes": [{"id": 0, "label": "<script>"}], "edges": [{"source": 0, "target": 0, "label": "a&b"}]}
    svg = ElementTree.fromstring(Parse(text="", status="answered", graph=graph).to_svg())
    assert [text.text for text in svg.findall(".//{*}text")] == ["a&b", "<script>"]
    assert Parse(text="", status="not_understood").to_svg() is None


def test_the_limit():
    with pytest.raises(LimitError, match="at most 1,000 nodes"):
        draw_graph(Graph(tuple(map(Node, range(MAX_NODES + 1)))))
