import scanner
from experiments.agreement.sample import sample_kb

KB = sample_kb()


def test_entities_are_sorted_by_label_with_their_identifiers_beside_them():
    result = KB.query("near_1(entity('t2'))")
    assert (result.status, result.answer, result.ids) == (
        "answered",
        ["<script>", "St. Mary's"],
        ["t4", "t1"],
    )


def test_rows_keep_missing_cells_and_write_each_kind():
    result = KB.query("columns(near_2(entity('t3')), it, height_1(it), founded_1(it), coastal_1(it))")
    assert result.columns == ["town", "height", "founded", "coastal"]
    assert result.answer == [["<script>", -4, None, False], ["St. Mary's", 12, "1850-03-01", True]]
    assert [row[0] for row in result.ids] == ["t4", "t1"]


def test_ordered_rows_keep_their_order():
    assert KB.query("columns(top(age_1(person(all)), 3), age_1(it), active_1(it))").answer == [
        [63, False],
        [63, True],
        [41, False],
        [41, True],
    ]


def test_an_empty_answer_says_why_if_the_form_is_at_fault():
    assert KB.query("boss_1(entity('p1'))").message is None
    assert KB.query("columns(boss_1(entity('p1')), it, it)").status == "empty"
    assert KB.query("age_1(personid('Zed'))").message == "the knowledge base has no personid('Zed')"
    assert "ill-typed" in KB.query("age_1(town(all))").message


def test_labels_are_sorted_by_the_numbers_in_them(tmp_path):
    (tmp_path / "orders.csv").write_text("name,size\nOrder 10,1\nOrder 9,1\nOrder 100,2\n")
    kb, expected = scanner.open_kb(tmp_path / "orders.csv"), ["Order 9", "Order 10", "Order 100"]
    assert kb.query("all").answer == expected
    assert [row[0] for row in kb.query("columns(all, it, size_1(it))").answer] == expected
