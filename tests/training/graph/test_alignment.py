from scanner.config.graph import GraphConfig
from scanner.graphs import penman
from scanner.training.graph.alignment import align
from scanner.training.graph.outline import flattened, outline_of


def outlines(*pairs, layout="flat"):
    config = GraphConfig(layout=layout)
    graphs = (next(penman.read([f"# ::snt {text}\n", graph])) for text, graph in pairs)
    made = [outline_of(graph, config, anchored=False) for graph in graphs]
    align(made, [], config)
    return made


def test_nodes_get_words_by_spelling_then_correlation_then_from_neighbours():
    first, *_ = outlines(
        ("the teachers never sang", "(s / sing-01 :polarity - :ARG0 (p / person :ARG0-of (t / teach-01)))"),
        ("the people sang", "(s / sing-01 :ARG0 (p / people))"),
        ("the person never ate", "(e / eat-01 :polarity - :ARG0 (p / person))"),
    )
    assert [(item.label, first.word(item)) for item in flattened(first).items if item.label != "person"] == [
        ("teach-01", "teachers"),
        ("-", "never"),
        ("sing-01", "sang"),
    ]


def test_a_repeated_word_goes_to_the_nearer_node():
    graph = "(c / chase-01 :ARG1 (d / dog :mod (s / small)) :ARG0 (d2 / dog :mod (b / big)))"
    (outline,) = outlines(("big dog will soon chase small dog", graph), layout="nested")
    assert [item.word for item in outline.items] == [5, 7, 6, 2, 1]
    assert outline.items[1].alternatives == (2, 7)
