import pytest

from scanner.data.graphs import read_graph_examples, read_graphs
from scanner.errors import DataError
from scanner.graphs.formats import read_file


@pytest.mark.parametrize(
    ("spec", "part", "count"),
    [("amr", "dev", 145), ("mrp:pmb", "dev", 1195), ("ud", "dev", 156), ("math23k", "dev", 1000)],
)
def test_sizes(shared_data, spec, part, count):
    shared_data(spec.partition(":")[0])
    graphs = read_graphs(spec, part)
    assert len(graphs) == count
    assert all(graph.input and graph.nodes for graph in graphs)


def test_a_profile_gives_anchored_eds(shared_data):
    graph = next(read_file(shared_data("mrp") / "redwoods/ecoc"))
    assert graph.framework == "eds" and graph.input and graph.tops
    assert all(node.anchors for node in graph.nodes)


def test_examples_need_their_text(tmp_path):
    (tmp_path / "mine.amr").write_text("# ::snt Cats\n(c / cat)\n\n(d / dog)\n")
    with pytest.raises(DataError, match="graph 2 has no text"):
        read_graph_examples(tmp_path / "mine.amr")
    with pytest.raises(DataError, match=r"not a readable \[incr tsdb\(\)\] profile"):
        read_graph_examples(tmp_path)
