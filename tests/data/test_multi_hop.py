import pytest

import scanner
from scanner.data import multi_hop
from scanner.data.datasets import read_data_set
from scanner.errors import DataError
from scanner.evaluation.metrics import same_answer


def test_names_lose_their_underscores(tmp_path):
    (tmp_path / "mix-hop").mkdir()
    for part in ("train", "dev", "test"):
        (tmp_path / "mix-hop" / f"qa_{part}.txt").write_text(f"{part} of Ann_Lee \tbo_lee|cy\n\n")
    parts = multi_hop.read_split(tmp_path, "mix-hop")
    assert [(e.question, e.answer) for e in parts.dev] == [("dev of ann lee", ["bo lee", "cy"])]
    (tmp_path / "mix-hop" / "qa_test.txt").write_text("no answer\n")
    with pytest.raises(DataError, match="line 1"):
        multi_hop.read_split(tmp_path, "mix-hop")


@pytest.mark.parametrize(
    ("name", "sizes", "wider"), [("pathquestion", (5688, 696, 722), 14), ("wc2014", (6416, 780, 758), 0)]
)
def test_the_gold_paths_give_the_answers(shared_data, name, sizes, wider):
    """PathQuestion's `mix-hop` merges two knowledge bases, so a few paths reach more than their answers."""
    paths = multi_hop.read_paths(shared_data(name), "dev")
    data, kb = read_data_set(name), scanner.open_kb(name)
    assert tuple(map(len, data[1:4])) == sizes
    assert data.part("dev") == data.dev
    right = 0
    for example, (topic, relations) in zip(data.dev, paths, strict=True):
        form = topic if topic.isdigit() else f'entity("{topic}")'
        for relation in relations:
            forward = relation.removesuffix("_inverse")
            form = f"{forward}_{1 if forward == relation else 2}({form})"
        found = kb.query(form).answer
        assert same_answer(found, found + example.answer)
        right += same_answer(found, example.answer)
    assert right == len(paths) - wider


def test_no_conjunction_is_in_two_parts(shared_data):
    shared_data("wc2014")
    _, train, test, dev, _ = read_data_set("wc2014:conjunctions")
    questions = [example.question for example in train + test + dev]
    assert len(set(questions)) == len(questions) > 9 * len(test) > 900
