"""Model-written sheets as people keep them. SQL, and the domain file that is written, must agree."""

import sqlite3
from contextlib import closing

import pytest

import scanner
from scanner.kb import overview
from scanner.schema.domain import Domain

SALES = "Date,Product,Amount|2024-0{0}-01,Saw,{0}0|2024-0{0}-02,Saw,{0}"
CASES = {
    "a table under another": (
        "Name,Dept,Pay|Ann,Sales,100|Bob,IT,120|Cy,IT,90||Departments|Dept,Floor|Sales,1|IT,2",
        "row(count(item(all)), sum(pay_1(department_2(floor_2(2)))))",
        [[3, 210]],
    ),
    "one of words under another": (
        "Name,Town|Ann,Ghent|Bob,Graz|Cy,Ghent||Town,Land|Ghent,Flanders|Graz,Styria",
        "town_2(land_2('Flanders'))",
        ["Ann", "Cy"],
    ),
    "a table beside another": (
        "Name,Team,,Team,Coach|Ann,Blues,,Reds,Kim|Bob,Reds,,Blues,Lou|Cy,Reds,,,",
        "coach_1(team_1(itemid('Ann')))",
        ["Lou"],
    ),
    "a blank column in one table": (
        "Name,Age,,Town,Pay|Ann,3,,Ghent,5|Bob,4,,Graz,6",
        "pay_1(itemid('Bob'))",
        [6],
    ),
    "a blank row in one table": ("Name,Age|Ann,3|Bob,4||Cy,n/a|Di,5|Ed,6", "count(item(all))", [5]),
    "groups over titles": (
        ",2010,,2020,|Region,Men,Women,Men,Women|North,1,2,3,4|South,5,6,7[1],8*|[1] Early|Source: us, 2021",
        "row(count(all), sum(n2020_men_1(all)), sum(n2020_women_1(all)))",
        [[2, 10, 12]],
    ),
    "questions under their numbers": (
        "Id,Progress,Q1|Id,Progress,Your age|{id},{progress},{q1}|R_a,100,34|R_b,40,9|R_c,100,51",
        "row(count(all), max(your_age_1(all)))",
        [[3, 51]],
    ),
    "choices under a question": (
        "Id,Age,Which pets?,|,Response,Dog,Cat|1,34,Dog,|2,28,,Cat|3,45,Dog,Cat",
        "row(count(all), count(cat_2('Cat')))",
        [[3, 2]],
    ),
    "no title for the index": (",x|a1,first|a2,second|a3,third", "count(all)", [3]),
    "no title for the index of three columns": (
        ",unit,width|1,metres,2|2,metres,3|3,feet,1",
        "count(all)",
        [3],
    ),
    "a title among its values": ("Town,Pay|Town,1|Farm,2|Farm,3", "sum(pay_1(all))", [6]),
    "a pivot table": (
        "Region,Rep,Sales|North,Ann,100|,Bob,200|North Total,,300|South,Di,30|,Ed,25|South Total,,55",
        "sum(sales_1(region_2('North')))",
        [300],
    ),
    "a date for the first row of each day": (
        "Date,Job,Hours|2024-03-01,A,3|,B,5|2024-03-02,A,8",
        "count(date_2(min(date_1(all))))",
        [2],
    ),
    "gaps in the first column": ("Note,Name|new,Ann|,Bob|,Cy|away,Di|,Ed", "note_2('new')", ["Ann"]),
    "an invoice": (
        "Item,Price,Amount|Saw,10,20|Axe,30,30|,Subtotal,50|,Tax,5|,Total,55",
        "row(sum(price_1(all)), sum(amount_1(all)))",
        [[40, 50]],
    ),
    "a box beside the header": ("Item,Cost,,Spent,36|Saw,10,,Budget,50|Axe,26,,,", "sum(cost_1(all))", [36]),
    "sections": (
        "Item,Cost|HOUSING,|Rent,900|Power,80|FOOD,|Bread,40",
        "row(count(all), sum(cost_1(section_2('HOUSING'))))",
        [[3, 980]],
    ),
    "sections that repeat the header": (
        "Spring|Item,Cost|Saw,1|Axe,2||Summer|Item,Cost|Hoe,4|Pot,8",
        "row(count(all), sum(cost_1(section_2('Spring'))))",
        [[4, 3]],
    ),
    "things of which nothing is known": ("Item,Cost|Saw,|Axe,2|Hoe,|Pot,8|Pan,1", "count(all)", [5]),
    "ticks": (
        "Name,Paid,Came|Ann,x,✓|Bob,,x|Cy,X,✓",
        "row(count(paid_2(true)), count(paid_2(false)), count(came_2(true)))",
        [[2, 1, 2]],
    ),
    "accounting": ('Name,Sum|Ann," $ (1,200.50)"|Bob, $ -   |Cy, $ 20.00 ', "sum_1(all)", [-1200.5, 0, 20]),
    "magnitudes": (
        "Name,Raised|Ann,$1.1M|Bob,$800k|Cy,$5|Di,$2 million|Ed,$1m",
        "sum(raised_1(all))",
        [4900005],
    ),
    "months": ("Month,Sales|Jan-24,4|Feb-24,5|Mar-24,7", "sales_1(smallest_one(month_1(all)))", [4]),
    "days": ("Day,Sales|Mar-01,4|Mar-02,5|Mar-03,7", "day_1(sales_2(4))", ["Mar-01"]),
    "plans": ("Name,Plan|Ann,401k|Bob,403b", "plan_1(all)", ["401k", "403b"]),
    "surnames first": (
        'Id,Name,Author|1,A,"James, Henry"|2,B,"Miller, Henry"|3,C,"Miller, James"',
        "count(author_2('Miller, Henry'))",
        [1],
    ),
    "figures for the first few": (
        "Name,Age,,Bonus,Why|Ann,3,,5,a|Bob,4,,6,b|Cy,5,,,|Di,6,,,",
        "bonus_1(itemid('Ann'))",
        [5],
    ),
    "a first row of remarks": (
        "Name,A,B,C|Ann,absent,ill,exempt|Bob,1,2,3|Cy,4,5,6|Di,7,8,9",
        "count(all)",
        [4],
    ),
    "sums by chance": ("Item,Cost|Saw,10|Axe,20|All Bran,30|Hoe,7|,37|Pot,1|Pan,2", "count(all)", [7]),
    "acronyms": ("Item,Cost|IBM,|Acme,2|SAP,|Bolt,8", "count(all)", [4]),
    "a rota": ("Task,Ann,Bob|Cook,Carl,Dan|Wash,Eve,Fred", "count(all)", [2]),
    "seats": ("Name,Seat|Ann,12B|Bob,4K", "seat_1(all)", ["12B", "4K"]),
    "units": (
        'Name,Area,Way|Ann,"1,100 m2",1 mile|Bob,85 m2,2 miles',
        "row(sum(area_1(all)), sum(way_1(all)))",
        [[1185, 3]],
    ),
    "guarded codes": ('Name,Bin|Ann,="007"|Bob,\'0123', "bin_1(all)", ["007", "0123"]),
    "milliseconds": ("Name,Created at|Ann,1704067260000", "created_at_1(all)", ["2024-01-01T00:01:00"]),
    "lists": ('Name,Skill|Ann,Go; C"|Bob,Go|Cy,"C"";Ada;Go"|Di,', "count(skill_2('Go'))", [3]),
    "parts that are no list": (
        'Name,Place|Ann,"Waco, TX"|Bob,"Plano, TX"|Cy,"Waco, KY"|Di,"Plano, KY"',
        "count(place_1(all))",
        [4],
    ),
}


def write(folder, **tables):
    folder.mkdir(exist_ok=True)
    for name, text in tables.items():
        (folder / f"{name}.csv").write_text(text.replace("|", "\n"))
    return folder


def assert_answers(folder, form, answer):
    kb = scanner.open_kb(folder)
    assert kb.query(form).answer == answer
    overview.copy_tables([folder], Domain(), folder.with_suffix(".db"))
    with closing(sqlite3.connect(folder.with_suffix(".db"))) as database:
        rows = sorted(database.execute(kb.translate(form, "sql")))
    assert [list(row) if len(row) > 1 else row[0] for row in rows] == answer
    (folder / "domain.toml").write_text(overview.domain_file(kb, [folder], Domain(), folder))
    assert scanner.open_kb(folder).query(form).answer == answer


@pytest.mark.parametrize("case", CASES)
def test_no_row_is_lost_or_counted_twice_and_no_number_misread(tmp_path, case):
    text, form, answer = CASES[case]
    assert_answers(write(tmp_path / "kb", items=text), form, answer)


def test_a_table_for_each_month_makes_one_class(tmp_path):
    folder = write(
        tmp_path / "expenses",
        apr="Date,Product,Amount|2024-04-01,Saw,",
        jan=SALES.format(1),
        feb=SALES.format(2),
    )
    assert_answers(folder, "row(sum(amount_1(expense(all))), sum(amount_1(jan(all))))", [[33, 11]])


def test_the_same_things_in_each_year_are_rows_of_their_own(tmp_path):
    years = {f"budget_202{n}": "Heading,Amount" + "".join(f"|{c * 4},{n}" for c in "abcdefg") for n in (1, 2)}
    assert_answers(write(tmp_path / "kb", **years), "sum(amount_1(budget(heading_2('aaaa'))))", [3])


@pytest.mark.parametrize(
    "tables",
    [
        {"sales_1": SALES.format(1), "sales_2": SALES.format(1)},
        {"sales": SALES.format(1), "sales_old": SALES.format(2)},
        {"sales_day": SALES.format(1), "sales_month": SALES.format(2)},
        {"staff_2023": "Name,Age|Ann,3|Bob,4", "staff_2024": "Name,Age|Ann,4|Cy,5"},
        {"buyers": "Name,Town,Age|Ann,Ghent,3", "sellers": "Name,Town,Age|Bob,Graz,4"},
    ],
)
def test_copies_and_other_things_with_the_same_columns_stay_apart(tmp_path, tables):
    assert len(scanner.open_kb(write(tmp_path, **tables)).schema.classes) == 2


@pytest.mark.parametrize(
    ("case", "stated", "form", "answer"),
    [
        ("groups over titles", 'column."Men 4".property = "later"', "sum(later_1(all))", [10]),
        ("groups over titles", "header = 2", "sum(men4_1(all))", [10]),
        ("a table beside another", 'column.Coach.kind = "text"', "coach_1(itemid('Ann'))", ["Kim"]),
        ("a pivot table", "column.Region.exact = true", "sum(sales_1(region_2('North')))", [100]),
        ("one of words under another", 'column.Town.property = "town"', "town_2('Graz')", ["Bob"]),
        ("a pivot table", 'column.Region.kind = "text"', "sum(sales_1(region_2('North')))", [100]),
        ("gaps in the first column", "column.Note.fill = true", "count(note_2('new'))", [3]),
        ("sections", 'column = { Item.kind = "text", Cost.kind = "number" }', "count(all)", [5]),
        ("ticks", 'column.Paid.kind = "text"', "paid_2('x')", ["Ann"]),
        ("lists", 'column.Skill.separator = ""', "skill_2('Go')", ["Bob"]),
    ],
)
def test_the_domain_file_can_have_the_cells_as_they_stand(tmp_path, case, stated, form, answer):
    (tmp_path / "domain.toml").write_text(f"[tables.items]\n{stated}")
    assert scanner.open_kb(write(tmp_path, items=CASES[case][0])).query(form).answer == answer
