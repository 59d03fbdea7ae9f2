import pytest

from scanner.data.form_files import read_form_file
from scanner.data.form_sets import read_form_set
from scanner.errors import DataError
from scanner.notations import NOTATIONS, nodes


@pytest.mark.parametrize(
    ("spec", "sizes", "reachable"),
    [("atis", [4473, 497, 448], 0.98), ("overnight:calendar", [536, 133, 168], 0.95)],
)
def test_most_constants_of_the_dev_part_are_mentions(shared_data, spec, sizes, reachable):
    shared_data(spec.partition(":")[0])
    data = read_form_set(spec)
    assert [len(data.train), len(data.dev), len(data.test)] == sizes
    hits = [
        any(mention.constant == node.name for mention in data.phrasebook.mentions(example.question)[1])
        for example in data.dev
        for node in nodes(example.form)
        if NOTATIONS[data.notation].constant_type(node)
    ]
    assert sum(hits) / len(hits) > reachable


def test_the_ontologies(shared_data):
    shared_data("atis")
    shared_data("overnight")
    atis, calendar = (read_form_set(spec).ontology for spec in ("atis", "overnight:calendar"))
    assert atis.signatures["_to"] == [("flight", "ci"), ("flight", "ap")]
    assert calendar.signatures["attendee"] == [("en.meeting", "en.person")]
    assert (atis.labels["_round_trip"], calendar.labels["end_time"]) == ("round trip", "end time")


def test_a_bad_line_is_named(tmp_path):
    (tmp_path / "forms.tsv").write_text("ships\t( _ship $0 )\n\nboats\t( _boat\n")
    with pytest.raises(DataError, match="line 3: a bracket is never closed"):
        read_form_file(tmp_path / "forms.tsv", NOTATIONS["lambda"].read)


def test_a_data_set_of_funql_is_refused():
    with pytest.raises(DataError, match="atis and overnight"):
        read_form_set("geoquery")
