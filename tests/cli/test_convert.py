import io
import json

import pytest

AMR = "# ::snt Cats purr\n(p / purr-01\n      :ARG0 (c / cat))\n\n# ::snt Dogs\n(d / dog)\n\n"


@pytest.fixture
def amr(tmp_path):
    (tmp_path / "in.amr").write_text(AMR)
    return tmp_path / "in.amr"


def test_through_every_format_and_back(cli, amr, tmp_path):
    assert cli("convert", amr, tmp_path / "a.pgn", "--direction", "backward", "--no-labels-in-ids")[0] == 0
    assert "(1 @label cat ^ARG0 #0)" in (tmp_path / "a.pgn").read_text()
    assert cli("convert", tmp_path / "a.pgn", tmp_path / "a.mrp")[0] == 0
    assert cli("convert", tmp_path / "a.mrp", "--to", "penman") == (0, AMR, "")


def test_standard_input_and_one_graph(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(AMR.encode())))
    status, out, _ = cli("convert", "-", "--to", "mrp", "--number", 2)
    assert (status, json.loads(out)["nodes"]) == (0, [{"id": 0, "label": "dog"}])


def test_svg_is_of_one_graph(cli, amr, tmp_path):
    assert "choose it with --number" in cli("convert", amr, tmp_path / "a.svg")[2]
    assert cli("convert", amr, tmp_path / "a.svg", "--number", 1)[0] == 0
    assert ">purr-01<" in (tmp_path / "a.svg").read_text()


def test_no_file_is_overwritten_unawares(cli, amr, tmp_path):
    (link := tmp_path / "link.mrp").symlink_to(amr)
    assert "is the input" in cli("convert", amr, link, "--force")[2]
    (other := tmp_path / "other.mrp").write_text("mine")
    assert "--force" in cli("convert", amr, other)[2]
    assert (amr.read_text(), other.read_text()) == (AMR, "mine")
    assert cli("convert", amr, other, "--force")[0] == 0
    assert len(other.read_text().splitlines()) == 2


def test_a_graph_that_cannot_be_held_leaves_no_file(cli, tmp_path):
    (source := tmp_path / "in.pgn").write_text('(0/a !)\n{"id": "x"}\t(0/a !) (1/b)\n')
    status, _, errors = cli("convert", source, tmp_path / "out.amr")
    assert (status, errors) == (
        2,
        "error: graph 2 (x): it has parts that are not connected, and PENMAN has one\n",
    )
    assert list(tmp_path.iterdir()) == [source]
    status, _, errors = cli("convert", source, tmp_path / "out.amr", "--no-disjoint")
    assert status == 0 and "graph 2: left out 1 of its nodes" in errors
