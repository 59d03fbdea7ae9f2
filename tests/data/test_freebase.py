import json
from statistics import mean

import pytest

from scanner.data import freebase, relation_pools
from scanner.data.datasets import read_data_set
from scanner.errors import DataError
from scanner.evaluation.metrics import answer_f1, first_is_right


def test_staggs_predictions_have_the_published_f1(shared_data):
    file = shared_data("webquestions") / "stagg" / "webquestions-predictions-acl2015-msr-stagg"
    predicted = dict(line.split("\t") for line in file.read_text().splitlines())
    test = read_data_set("webquestions").test
    assert len(test) == len(predicted) == 2032
    assert round(100 * mean(answer_f1(json.loads(predicted[e.question]), e.answer) for e in test), 1) == 52.5


@pytest.mark.parametrize(("system", "published"), [("sempre", 10.80), ("jacana", 5.08)])
def test_graphquestions_results_have_the_published_f1(shared_data, system, published):
    results = freebase.read_results(shared_data("graphquestions") / f"{system}.res")
    assert round(100 * mean(answer_f1(found, gold) for _, gold, found in results), 2) == published


@pytest.mark.parametrize(("system", "known"), [("ccg-supervised", 30.3), ("bow", 31.0)])
def test_graphparsers_hits_on_spades(shared_data, system, known):
    lines = (shared_data("spades") / "results" / f"graphparser-{system}-test.txt").read_text().splitlines()
    rows = [map(json.loads, line.split("\t")[1:]) for line in lines]
    assert round(100 * mean(first_is_right(found, gold) for gold, found in rows), 1) == known


def test_webquestions_answers_agree_with_another_reading_of_them(shared_data):
    files = (shared_data("webquestions") / "brmson" / "main").glob("*.json")
    theirs = {row["qText"]: row["answers"] for file in files for row in json.loads(file.read_text())}
    data = read_data_set("webquestions")
    assert len(data.train) == 3778
    differing = [e for e in data.train + data.test if e.answer != theirs[e.question]]
    # The other reading trips over quotes inside a name.
    assert len(differing) == 10
    assert all(any('"' in name for name in example.answer) for example in differing)
    assert any('"Hope" is the thing with feathers' in example.answer for example in differing)


@pytest.mark.parametrize(
    ("name", "part", "size", "mention", "mid"),
    [
        ("webquestions", "train", 3778, "justin bieber", "m.06w2sn5"),
        ("spades", "train", 4763, "DC", "m.0rh6k"),
        ("graphquestions", "test", 2395, "xtracycle", "m.0gx1q5"),
    ],
)
def test_links_point_into_the_question(shared_data, name, part, size, mention, mid):
    shared_data(name)
    examples = getattr(read_data_set(name), part)
    question, link = examples[0].question, examples[0].links[0]
    assert len(examples) == size
    assert (question[link.start : link.end], link.entity) == (mention, freebase.NAMESPACE + mid)


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "sempre.res").write_text("1\t2\n")
    with pytest.raises(DataError, match="damaged"):
        freebase.read_graphquestions(tmp_path, "test")


def test_a_pool_is_a_topic_with_just_its_paths(tmp_path):
    (tmp_path / "relations.txt").write_text("a.born\na.wed..m.spouse\na.wed..m.place\na.died\n")
    for part, line in (("train", "2\t1 3\t$ARG1 who wed <e> $ARG2"), ("test", "4\t1\t$ARG1 <e> died $ARG2")):
        (tmp_path / f"WebQSP.RE.{part}.with_boundary.withpool.dlnlp.txt").write_text(line + "\n")
    kb, ((wed,), (died,), _) = relation_pools.pools_kb(tmp_path), relation_pools.read_split(tmp_path, "")
    first, second = (f"entity('{example.links[0].entity}')" for example in (wed, died))
    assert kb.query(f"m_spouse_1(a_wed_1({first}))").answer == wed.answer == ["a.wed..m.spouse"]
    assert kb.query(f"a_died_1({second})").answer == died.answer
    assert kb.query(f"a_died_1({first})").answer == []
    assert died.question == f"{died.links[0].entity} died"
