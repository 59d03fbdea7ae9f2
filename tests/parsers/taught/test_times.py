import json
from datetime import date, timedelta

import pytest

import scanner
from scanner.funql.reader import parse
from scanner.parsers.taught.times import as_of

TODAY = date.today()


@pytest.fixture
def teacher(tmp_path):
    days = [
        "2020-03-01",
        "2020-03-31",
        "2020-04-01",
        "2020-08-09",
        TODAY - timedelta(2),
        TODAY - timedelta(1),
    ]
    rows = "".join(f"S{at},{day},{10**at}\n" for at, day in enumerate(days))
    (tmp_path / "sales.csv").write_text("name,date,amount\n" + rows)
    return scanner.Teacher(scanner.load(kb=tmp_path))


def total(comparison, *days):
    dates = ", ".join(f"date('{day}')" for day in days)
    return f"sum(amount_1({comparison}(date_1(sale(all)), {dates})))"


@pytest.mark.parametrize(
    ("taught", "form", "asked", "answer"),
    [
        ("in March 2020", total("between", "2020-03-01", "2020-03-31"), "for Q3 2020", [1000]),
        ("in March 2020", total("between", "2020-03-01", "2020-03-31T23:59:59"), "on 1 April 2020", [100]),
        ("before March 2020", total("less", "2020-03-01"), "before 2020-04", [11]),
        ("on 2020-03-01", total("equal", "2020-03-01"), "on March 31st, 2020", [10]),
        ("on 2020-03-01", total("equal", "2020-03-01"), "in April 2020", []),
        ("in August 2020", total("at_least", "2020-08-01"), "in March 2020", []),
    ],
)
def test_a_question_serves_another_period_if_its_form_has_the_ends(teacher, taught, form, asked, answer):
    teacher.form(f"zog {taught}", form)
    assert teacher.model.ask(f"zog {asked}").answer == answer


def test_a_time_that_is_counted_from_today_moves_on(teacher, tmp_path):
    yesterday = TODAY - timedelta(1)
    file = teacher.form("zog yesterday", total("equal", yesterday)).file
    teacher.word("fresh", "sales yesterday")
    assert teacher.model.ask("zog yesterday").answer == [100_000]
    for path in tmp_path.glob("taught*"):  # As if it had all been taught a day ago.
        text = path.read_text().replace(str(yesterday), str(TODAY - timedelta(2)))
        path.write_text(json.dumps(json.loads(text) | {"on": str(yesterday)}))
    assert teacher.model.ask("zog yesterday").answer == [100_000]
    assert teacher.model.ask("fresh sales").answer == ["S5"]
    assert [check.fault for check in teacher.check()] == [None, None]
    assert scanner.evaluate(teacher.model, examples=file).scores["examples"] == 1


def test_a_form_with_a_time_that_was_not_said_is_not_moved(teacher):
    march, february = (
        total("between", "2020-03-01", "2020-03-31"),
        total("between", "2020-02-01", "2020-02-29"),
    )
    teacher.form("zog in March 2020", f"subtract({march}, {february})")
    years = (f"count(equal(date_1(sale(all)), {year}))" for year in (2020, 2019))
    teacher.form("yod in 2020", "subtract({}, {})".format(*years))
    found = teacher.model.ask_many(["zog for March 2020", "zog in April 2020", "yod in 2021"])
    assert [answer.status for answer in found] == ["answered", "not_understood", "not_understood"]
    with pytest.raises(scanner.ScannerError, match="not all of them follow"):
        as_of(parse(f"subtract({march}, {february})"), "zog last month", date(2020, 4, 9), date(2020, 5, 9))
