import pytest

from experiments.agreement.forms import random_forms
from experiments.agreement.harness import our_rows, same_rows
from experiments.agreement.sample import sample_kb
from scanner.errors import FunQLError, LimitError
from scanner.funql import core
from scanner.funql.lowering import lower
from scanner.funql.reader import MAX_DEPTH, parse
from tests.funql.reference import Reference

KB = sample_kb()


def assert_as_reference(kb, forms):
    reference = Reference(kb)
    for form in forms:
        rows, places = our_rows(kb, lower(form, kb.language)), reference.answer(form)
        assert same_rows(rows, list(places)), form
        order = [places.get(row) or () for row in rows]
        assert order == sorted(order), form


def test_random_forms_mean_what_a_naive_interpreter_says():
    assert_as_reference(KB, random_forms(KB, 1000, seed=3))


@pytest.mark.parametrize(
    ("form", "answer"),
    [
        # Ties are all returned, and missing values are skipped.
        ("largest_one(age_1(person(all)))", ["Gus; --", "Émile"]),
        ("count(top(age_1(person(all)), 3))", [4]),
        ("smallest_one(height_1(town(all)))", ["<script>"]),
        ("avg(height_1(town(all)))", [701 / 6]),
        ("count(unequal(age_1(person(all)), 41))", [7]),
        ("max(age_1(entity('p6')))", []),
        # Each row counts once: equal values of two things twice, one thing reached twice once.
        ("sum(budget_1(team(all)))", [3250000.25]),
        ("sum(budget_1(member_1(person(all))))", [3250000.25]),
        ("count(budget_1(team(all)))", [3]),
        ("sum(tally(member_1(person(all))))", [10]),
        # The fewest counts those with none; the most never does.
        ("fewest(member_1(person(all)))", ["{0} ~w"]),
        ("fewest(having(member_1(person(all)), budget_1(it)))", ["{0} ~w"]),
        ("fewest(exclude(member_1(person(all)), entity('g4')))", ["東京"]),
        ("most(member_1(entity('p6')))", []),
        ("most(tag_1(person(all)))", ["red"]),
        # Arguments about the same things are paired; others are not.
        ("greater(score_1(manager(all)), divide(age_1(manager(all)), 5))", ["Ann O'Neil"]),
        ("count(subtract(age_1(manager(all)), age_1(manager(all))))", [1]),
        ("count(subtract(age_1(manager(all)), age_1(director(all))))", [3]),
        ("divide(1, height_1(entity('t5')))", []),
        # A date is compared with a number by its year, and stays a date.
        ("equal(max(founded_1(town(all))), 1999)", ["1999-07-04"]),
        ("count(between(born_1(person(all)), 1983, 1994))", [4]),
        # Any number limits a ranking.
        ("top(age_1(person(all)), 0)", []),
        ("count(top(age_1(person(all)), 2.5))", [4]),
        ("count(top(age_1(person(all)), 1e300))", [9]),
        ("count(top(age_1(person(all)), divide(count(person(all)), 5)))", [2]),
        ("not(exists(boss_1(entity('p1'))))", [True]),
        ("count(having(person(all), not(active_1(it))))", [3]),
        # Periods are text that sorts in order of time; days are those of the calendar.
        ("month_of(founded_1(town(all)))", ["1850-03", "1901-01", "1901-12", "1970-01", "1999-07"]),
        ("most(day_of(born_1(person(all))))", ["1983-05-17"]),
        ("less(quarter_of(founded_1(town(all))), '1901-Q2')", ["Newport", "St. Mary's", "back\\slash"]),
        ("days_between(born_1(entity('p4')), born_1(entity('p3')))", [1]),
        ("days_between(date('2000-03-01'), date('1900-02-28'))", [-36526]),
        ("weekday_of(date('1969-12-28T23:59'))", ["Sunday"]),
        # A sort by a computed value keeps those that lack it.
        ("count(ascending(month_of(born_1(person(all)))))", [10]),
        ("count(descending(subtract(age_1(person(all)), score_1(person(all)))))", [10]),
        ("percent_of(count(manager(all)), count(person(all)))", [40]),
        (
            "then_descending(ascending(age_1(manager(all))), label(it))",
            ['Bo "B" Li', "Ann O'Neil", "Émile", "Gus; --"],
        ),
        # Each key decides only the ties that are left, and what lacks the key comes last.
        (
            "then_ascending(then_ascending(descending(age_1(manager(all))), count(it)), score_1(it))",
            ["Gus; --", "Émile", "Ann O'Neil", 'Bo "B" Li'],
        ),
        (
            "columns(exclude(then_descending(ascending(age_1(manager(all))), label(it)), director(all)), it)",
            ['Bo "B" Li', "Émile"],
        ),
        ("sum(per(director(then_ascending(ascending(age_1(all)), label(it))), age_1(it)))", [104]),
        # In a group, `it` is all its members, whose properties are paired.
        (
            "per_pair(manager(all), age_1(it), 'x', count(it), sum(multiply(age_1(it), score_1(it))))",
            [[41, "x", 2, 963.5], [63, "x", 2, 15.75]],
        ),
        ("per_pair(then_ascending(director(all), label(it)), 1, 'x', sum(age_1(it)))", [[1, "x", 104]]),
        ("count(equal(all, boss_1(all)))", [4]),
    ],
)
def test_meanings(form, answer):
    assert KB.query(form).answer == answer
    assert_as_reference(KB, [parse(form)])


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ("persn(all)", "unknown symbol persn; did you mean person?"),
        ("tag_2(red)", "unknown symbol red; text goes in quotes, as in 'red'"),
        ("person", "person needs an argument, as in person(all)"),
        ("count(all, all)", "count takes 1 argument, not 2; write count(X)"),
        ("count(sum(person(all)))", "sum takes numbers, not entities; try sum(age_1(person(all)))"),
        ("max(person(all))", "max takes numbers, dates or text, not entities; try max(age_1(person(all)))"),
        ("exclude(person(all), 3)", "exclude takes arguments of one kind, not entities and numbers"),
        ("largest_one(3)", "largest_one takes a property of some things, as in property_1(X) or per(X, ...)"),
        (
            "senior(3)",
            "senior cannot take this argument: in its definition, age_1 takes entities, not numbers",
        ),
        ("age_1(it)", "`it` stands only in the later arguments of per, having, columns and the like"),
        ("count(row(1, 2))", "row makes the whole answer: no other operator takes it"),
        ("date('May')", "a date is written date('2010-03-28'), not date('May')"),
        ("personid(count(all))", "personid takes text in quotes, not count(...)"),
        ("personid('a', 'b', 'c')", "personid takes a name in quotes, and perhaps a second"),
        ("all(3)", "all takes no arguments"),
    ],
)
def test_errors_name_the_operator_at_fault(form, message):
    with pytest.raises(FunQLError) as caught:
        KB.query(form)
    assert str(caught.value) == message


def test_a_date_outside_the_calendar_is_refused():
    with pytest.raises(FunQLError, match="a date is written"):
        KB.query("date('0001-01-01T00:00+05:00')")


@pytest.mark.parametrize(
    "wrapper",
    [
        "boss_1({})",
        "having({}, count(it))",
        "having(person(all), {})",
        "per({}, boss_1(it))",
        "union(entity('p1'), {})",
        "top(age_1({}), count(all))",
        "fewest(having(boss_1({}), it))",
        "senior({})",
    ],
)
def test_the_deepest_forms_are_answered_and_their_plans_stay_small(wrapper):
    form = "person(all)"
    for _ in range((MAX_DEPTH - 3) // wrapper[: wrapper.index("{")].count("(")):
        form = wrapper.format(form)
    plan = lower(parse(form), KB.language).plan
    assert len(core.nodes(plan)) < 2000
    assert "value" in core.columns(plan)
    assert KB.query(form).status == "answered"


def test_a_form_whose_lowering_doubles_at_each_level_is_refused():
    form = "it"
    for _ in range(30):
        form = f"fewest(having(boss_1(all), {form}))"
    with pytest.raises(LimitError, match="20,000 times"):
        KB.query(form)
