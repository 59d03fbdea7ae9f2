import json

import pytest

from experiments.agreement.forms import random_forms
from experiments.agreement.sample import sample_kb
from scanner.errors import LimitError
from scanner.funql.lowering import lower
from scanner.funql.reader import parse
from scanner.kb import catalog, sets, tables
from scanner.kb.evaluator import Evaluator


def constant(item):
    return f"{item[0]}({', '.join(repr(part) for part in item[1:])})"


@pytest.mark.parametrize(("name", "count"), [("answers.jsonl", 880), ("subterm_answers.jsonl", 670)])
def test_geoquery_forms_give_the_repaired_answers(geoquery_kb, shared_data, name, count):
    lines = (shared_data("geoquery") / "derived" / name).read_text().splitlines()
    assert len(lines) == count
    for example in map(json.loads, lines):
        gold = [
            str(parse(constant(item))) if isinstance(item, list) else item
            for item in example["answer_repaired"]
        ]
        found = geoquery_kb.query(example["funql"]).ids
        assert sorted(found) == pytest.approx(sorted(gold)), example["funql"]


@pytest.mark.parametrize("small", [sets.SMALL, 0])
def test_sets_and_arrays_agree_whether_facts_are_copied_or_searched(monkeypatch, small):
    monkeypatch.setattr(sets, "SMALL", small)
    monkeypatch.setattr(catalog, "SMALL", small)
    kb = sample_kb()
    evaluator, on_sets = Evaluator(kb.backend.store), 0
    for form in random_forms(kb, 400, seed=2, depth=3):
        query = lower(form, kb.language)
        if not query.order and len(query.outputs) == 1:
            try:
                cells = sets.evaluate(query.plan, query.outputs[0], evaluator.catalog)
            except sets.Unsuited:
                continue
            on_sets += 1
            found = evaluator.catalog.decode(query.kinds[0], cells)
            assert sorted(found) == sorted(evaluator.on_arrays(query)[0]), form
    assert on_sets > 30


def test_text_that_the_store_lacks_keeps_its_order():
    texts = [f"zz{number:03}" for number in range(40)]
    unions = "'zz000'"
    for text in texts[:0:-1]:
        unions = f"union('{text}', {unions})"
    assert sample_kb().query(f"descending({unions})").answer == texts[::-1]


def test_pairing_all_with_all_is_refused_but_following_a_property_is_free(world_kb, monkeypatch):
    with pytest.raises(LimitError, match="20,000,000 combinations"):
        world_kb.query("count(per(city(all), city(all)))")
    monkeypatch.setattr(tables, "MAX_EXTRA_ROWS", 0)
    assert world_kb.query("count(country_2(country_1(city(all))))").answer[0] > 5000


def test_a_part_that_is_used_twice_is_evaluated_once(geoquery_kb):
    nested = "major(" * 30 + "city(all)" + ")" * 30
    assert geoquery_kb.query(nested).answer == geoquery_kb.query("major(city(all))").answer


def test_decimals_add_exactly_so_that_ties_are_kept():
    kb = sample_kb()
    assert kb.query("sum(union(0.1, 0.2))").answer == [0.3]
    assert kb.query("equal(avg(union(0.1, union(0.2, 0.3))), avg(union(0.15, 0.25)))").answer == [0.2]


def test_an_overflowing_sum_is_an_error():
    with pytest.raises(LimitError, match="too large"):
        sample_kb().query("sum(union(1.7e308, 1.6e308))")


def test_an_answer_that_pairs_all_with_all_is_refused(monkeypatch):
    kb = sample_kb()
    monkeypatch.setattr("scanner.kb.evaluator.MAX_EXTRA_ANSWERS", 0)
    assert len(kb.query("columns(all, it, label(it))").answer) == 22
    with pytest.raises(LimitError, match="pairs values into 484 rows"):
        kb.query("columns(all, it, all)")
