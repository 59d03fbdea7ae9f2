"""Each reader, and the files that people really have."""

import gzip
import json

import pytest

from scanner.errors import DataError, LimitError
from scanner.graphs.formats import read, read_file
from scanner.graphs.graph import Edge, Node
from scanner.graphs.pgn import linearise
from scanner.graphs.pgn_text import spell
from scanner.graphs.writing import without, write

PENMAN = """# ::id a.1
# ::snt Ann does n't want " ( 7 "
# ::preferred
(w / want-01
      :polarity -
      :ARG0 (p / person
            :name (n / name
                  :op1 "Ann \\"A\\" ("
                  :op2 "7"
                  :op3 7)
            :ARG1-of w))

"""
CONLLU = """# newdoc id = d
# sent_id = 1
# text = I don't, du  tout
1	I	I	PRON	_	Case=Nom	2	nsubj	2:nsubj|4.1:nsubj	_
2-3	don't	_	_	_	_	_	_	_	SpaceAfter=No
2	do	do	AUX	_	_	0	root	0:root	_
3	n't	not	PART	_	_	2	advmod	2:advmod	_
4	,	,	PUNCT	_	_	2	punct	2:punct	_
4.1	go	go	VERB	_	_	_	_	2:conj:and	_
5-6	du	_	_	_	_	_	_	_	_
5	de	de	ADP	_	_	7	case	7:case	_
6	le	le	DET	_	_	7	det	7:det	_
7	tout	_	_	_	_	2	obl:mod	4.1:obl	_

"""
SAMPLES = {
    "penman": PENMAN,
    "conllu": CONLLU,
    "mrp": '{"id": 7, "input": "é", "flavor": 1, "tops": [3], "nodes": [{"id": 3, "label": "e"}], '
    '"edges": []}\n',
    "pgn": '{"input": "é"}\t(3/e <0:1> !)\n',
    "eds": '# Kim left.\n{e2:\n _1:proper_q<0:3>[BV x3]\n x3:named<0:3>("Kim"){x NUM sg}[]\n'
    " e2:_leave_v_1<4:9>[ARG1 x3]\n}\n",
    "sbn": 'Bo Li said no.\tmale.n.02 Name "Bo Li" say.v.01 Agent -1 Proposition >1 '
    "NEGATION <1 x.n.01 EQU -5\n",
    "math": '{"question": "(1/2) of 30%", "equation": "x=[1-(1/2)]*0.3/(3/4)", "answer": 0.2}\n',
}


def graphs(text, format=None):
    return list(read(text.splitlines(keepends=True), format))


@pytest.mark.parametrize(
    ("format", "pgn"),
    [
        (
            "eds",
            "(2/_leave_v_1 <4:9> ! :ARG1 (1/named <0:3> :carg=Kim :type=x :NUM=sg ^BV (0/proper_q <0:3>)))",
        ),
        (
            "sbn",
            '(0/box ! :member (1/male.n.02 :Name="Bo Li") :member (2/say.v.01 :Agent #1 :Proposition '
            '(3/box :member (4/x.n.01 :EQU="-5"))) :NEGATION #3)',
        ),
        (
            "math",
            '(0/"/" ! :left (1/* :left (2/- :left (3/1) :right (4/"(1/2)" <0:5>)) :right (5/30% <9:12>)) '
            ':right (6/"/" :left (7/3) :right (8/4)))',
        ),
    ],
)
def test_what_is_read(format, pgn):
    assert [spell(linearise(graph)) for graph in graphs(SAMPLES[format])] == [pgn]


def test_eds_a_line_each_with_their_ids():
    assert [graph.id for graph in graphs("#7 {e2: e2:_rain_v_1[]}\n#8 {e2: e2:_snow_v_1[]}")] == ["7", "8"]


@pytest.mark.parametrize("format", ["mrp", "math"])
def test_json_may_be_an_array_or_indented(format):
    record, expected = json.loads(SAMPLES[format]), graphs(SAMPLES[format]) * 2
    for text in (
        json.dumps([record] * 2),
        json.dumps([record] * 2, indent=1),
        (json.dumps(record, indent=1) + "\n") * 2,
    ):
        assert graphs(text) == expected


def test_penman_constants_are_properties_and_edges_are_as_written():
    (graph,) = graphs(PENMAN)
    assert (graph.id, graph.input) == ("a.1", 'Ann does n\'t want " ( 7 "')
    assert graph.nodes[2] == Node(2, "name", (("op1", 'Ann "A" ('), ("op2", "7"), ("op3", "7")))
    assert Edge(1, 0, "ARG1-of", normal="ARG1") in graph.edges


def test_conllu_words_are_anchored_in_the_text():
    (graph,) = graphs(CONLLU)
    spans = [graph.input[slice(*node.anchors[0])] if node.anchors else None for node in graph.nodes]
    assert spans == ["I", "do", "n't", ",", None, "du", "du", "tout"]
    assert graph.tops == (1,)
    (untexted,) = graphs(CONLLU.replace("# text = I don't, du  tout\n", ""))
    assert untexted.input == "I don't, du tout"


@pytest.mark.parametrize("format", ["penman", "conllu", "mrp", "pgn"])
@pytest.mark.parametrize("through", ["mrp", "pgn"])
def test_text_comes_back_the_same(format, through):
    (graph,) = graphs(write(graphs(SAMPLES[format])[0], through))
    assert write(graph, format) == SAMPLES[format]


def test_penman_holds_an_anchored_graph_and_its_ids():
    (graph,) = graphs(SAMPLES["eds"])
    (back,) = graphs(write(graph, "penman"))
    assert (back.sorted().nodes, back.framework, back.input) == (graph.nodes, "eds", "Kim left.")
    assert {edge.normalised() for edge in back.edges} == set(graph.edges)


def test_repeated_comments_and_alignments_are_kept():
    (graph,) = graphs("# ::node 0\n# ::node 1\n# a note\n(a / b~e.1 :c~e.2 (d / e))")
    assert [node.label for node in graph.nodes] == ["b", "e"]
    assert graph.extras["notes"] == ["::node 1", "a note"]
    assert graph.extras["alignments"] == ["a / b~e.1", "a :c~e.2 d"]
    assert graphs(write(graph, "penman")) == [graph]


@pytest.mark.parametrize("format", SAMPLES)
def test_a_file_as_people_save_it_reads_the_same(format, tmp_path):
    text = SAMPLES[format]
    saved = "\ufeff\n" + (text + "\n\n" + text.rstrip("\n")).replace("\n", " \r\n")
    (tmp_path / "graphs.txt.gz").write_bytes(gzip.compress(saved.encode()))
    assert list(read_file(tmp_path / "graphs.txt.gz")) == graphs(text, format) * 2


@pytest.mark.parametrize(
    ("format", "text", "message"),
    [
        ("penman", "(a / b :c (d / e)", "left open"),
        ("penman", "(a / b) and more", "text outside"),
        ("penman", "(a / b))", "text outside"),
        ("penman", "(a / b :c (a / d))", "a names two nodes"),
        ("penman", "(a / b :c)", ":c of a has no value"),
        ("penman", "# ::snt One\n\n# ::snt Two\n(a / b)", "a sentence has no graph"),
        ("penman", "(a / b)\n# ::snt Two", "line 2: a sentence has no graph"),
        ("conllu", CONLLU.replace("\t", " "), "line 4: .* after tabs"),
        ("conllu", CONLLU.rstrip() + "\n" + CONLLU, "blank line missing"),
        ("conllu", CONLLU.replace("7\tdet", "9\tdet"), "head of word 6"),
        ("conllu", CONLLU.replace("5-6", "5-9"), "no range of words"),
        ("conllu", CONLLU.replace("du  tout", "du"), "text lacks word 7"),
        ("mrp", '{"nodes": [{"id": 0, "colour": "red"}]}', "unknown field `colour`"),
        ("mrp", '{"nodes": [{"id": 0, "properties": ["a"]}]}', "1 names .* 0 values"),
        ("mrp", '{"nodes": [], "tops": [2]}', "node 2, which the graph lacks"),
        ("mrp", '{"question": "why"}', "not an MRP graph"),
        ("eds", "{e2: e2:_rain_v_1<0:3>[ARG1 x9]}", "x9, which is no node"),
        ("eds", "{e2: e2:_rain_v_1<0:3>[", "not EDS"),
        ("sbn", "Hi\tcat.n.01 Agent", "Agent has no argument"),
        ("math", '{"question": "q", "equation": "x=80km"}', "'k' out of place"),
        (None, "plain words", "none of the known formats"),
    ],
)
def test_a_bad_file_is_refused(format, text, message):
    with pytest.raises(DataError, match=message):
        graphs(text, format)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("penman", "".join(f"(a{at} :r " for at in range(300)) + "x" + ")" * 300),
        ("penman", "(a :r " * 5000),
        ("mrp", '{"nodes": [], "x": ' + "[" * 100_000),
        ("math", '{"question": "q", "equation": "' + "(" * 1500 + '"}'),
        ("conllu", "#" * 6_000_000),
    ],
    ids=range(5),
)
def test_limits(format, text):
    with pytest.raises(LimitError, match="line 1: "):
        graphs(text, format)


@pytest.mark.parametrize(
    ("pgn", "format", "message"),
    [
        ("(0/a ! :r (1/b !))", "penman", "2 tops"),
        ("(0/a !) (1/b)", "penman", "not connected"),
        ("(0/a ! :r[remote=true] (1/b))", "penman", "its attributes, such as remote=True"),
        ("(0/a ! :size=7)", "penman", "its properties, such as size=7"),
        ('(0/a ! :"two words" (1/b))', "penman", "not be valid PENMAN"),
        ("(0/a ! :r (1/b) :s #1)", "conllu", "node 1 has 2 heads"),
        ("(0/a ! :frame=f)", "conllu", "its properties, such as frame='f'"),
        ('(0/"a\\tb" !)', "conllu", "not be valid CoNLL-U"),
        ('{"input": "a b"}\t(0/a <0:3> !)', "conllu", "its anchors"),
    ],
)
def test_what_a_format_cannot_hold_is_an_error(pgn, format, message):
    with pytest.raises(DataError, match=message):
        write(*graphs(pgn), format)


def test_parts_are_dropped_only_when_asked():
    (graph,) = graphs("(0/a ! :size=7 :r[remote=true] (1/b))")
    assert write(without(graph, ["attributes", "properties"]), "penman").endswith(":r (n1 / b))\n\n")
