"""Questions as people put them to the sheets that they keep."""

from datetime import date

import pytest

import scanner
from scanner.parsers.grammar.literals import dates
from scanner.text.tokens import tokenize

SHEETS = {
    "expenses 2024.csv": """Date,Description,Category,Amount,Paid By,Method
2024-01-05,Weekly shop,Groceries,80,Anna,Card
2024-01-14,Electricity,Utilities,120,Mark,Transfer
2024-03-01,March rent,Rent,100,Mark,Transfer
2024-03-09,Weekly shop,Groceries,80,Anna,Cash
2024-03-15,Market,groceries,90,Anna,Cash
""",
    "members.csv": """Name,Age,Town,Paid,Coach,Joined,Notes
Ada,34,Oslo,yes,Tom,2009-03-04,
Ben,,Bergen,no,Sara,2023-09-01,injured
Cleo,22,Oslo,yes,Tom,2021-03-17,new
""",
    "books.csv": "Title,Author,Pages\nEmma,Austen,400\nPersuasion,Austen,250\nUlysses,Joyce,700\n",
    "jobs.csv": """Job No,Customer,Bike,Mechanic,Date,Total
11,Nora,Trek,Jo,2025-03-14,20
12,Omar,Cube,Lee,2025-03-15,50
13,Nora,Trek,Jo,2025-04-02,40
""",
    "sales.csv": """Date,Seller,Item,Qty,Total
2024-01-06,Jones,Pencil,9,18
2024-01-23,Gill,Binder,5,100
2024-02-09,Jones,Pencil,3,6
""",
}
EXPENSES, MEMBERS, BOOKS, JOBS, SALES = SHEETS


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sheets")
    for name, text in SHEETS.items():
        (folder / name).write_text(text)
    return {name: scanner.load(kb=folder / name) for name in SHEETS}


@pytest.mark.parametrize(
    ("sheet", "question", "answer"),
    [
        (EXPENSES, "How much did Anna spend?", [250]),
        (EXPENSES, "How much did we spend on rent and utilities?", [220]),
        (EXPENSES, "How much did Mark pay in January?", [120]),
        (EXPENSES, "total amount since March", [270]),
        (EXPENSES, "March expenses", ["March rent", "Market", "Weekly shop"]),
        (EXPENSES, "expenses on March 15th", ["Market"]),
        (EXPENSES, "total paid in cash", [170]),
        (EXPENSES, "Who spent the most?", ["Anna"]),
        (EXPENSES, "Did Anna spend more than Mark?", [True]),
        (EXPENSES, "Did Mark spend more than Anna?", [False]),
        (EXPENSES, "How many transactions were by transfer?", [2]),
        (EXPENSES, "How many times did we use cash?", [2]),
        (EXPENSES, "total amount by category", [["Groceries", 250], ["Rent", 100], ["Utilities", 120]]),
        (MEMBERS, "Who hasn't paid?", ["Ben"]),
        (MEMBERS, "members sorted by age", ["Cleo", "Ada", "Ben"]),
        (
            MEMBERS,
            "name and town of members by age, descending",
            [["Ada", "Oslo"], ["Cleo", "Oslo"], ["Ben", "Bergen"]],
        ),
        (MEMBERS, "town for each member", [["Ada", "Oslo"], ["Ben", "Bergen"], ["Cleo", "Oslo"]]),
        (MEMBERS, "Who joined last year?", []),
        (JOBS, "How much has Nora spent?", [60]),
        (JOBS, "Which jobs cost over 30?", ["12", "13"]),
        (JOBS, "Who fixed the Cube?", ["Lee"]),
        (SALES, "How many pencils did we sell?", [12]),
        (SALES, "How many sales were there?", [3]),
        (SALES, "total sales by seller", [["Gill", 100], ["Jones", 24]]),
        (SALES, "total revenue", [124]),
        (SALES, "How much did Jones sell?", [24]),
        (SALES, "sales by Gill", [["2", "2024-01-23", "Gill", "Binder", 5, 100]]),
        (BOOKS, "Who wrote Emma?", ["Austen"]),
    ],
)
def test_answers(models, sheet, question, answer):
    result = models[sheet].ask(question)
    assert (result.status, result.answer) == ("answered" if answer else "empty", answer)


@pytest.mark.parametrize(
    ("sheet", "question", "word"),
    [
        (BOOKS, "Who reviewed Emma?", "reviewed"),
        (BOOKS, "Who plagiarised Emma?", "plagiarised"),
        (BOOKS, "Which books did Joyce read?", "read"),
        (MEMBERS, "Who recruited Ben?", "recruited"),
        (MEMBERS, "Who joined before March?", "March"),
        (EXPENSES, "total amount per week", "week"),
    ],
)
def test_refusals_name_the_word(models, sheet, question, word):
    result = models[sheet].ask(question)
    assert (result.status, result.unplaced) == ("not_understood", [word])


@pytest.mark.parametrize(
    ("sheet", "question"),
    [
        (MEMBERS, "Which members did Tom recruit?"),
        (JOBS, "When did Omar bring his bike?"),
    ],
)
def test_what_would_be_misread_is_refused(models, sheet, question):
    assert models[sheet].ask(question).status == "not_understood"


def test_a_verb_stands_for_a_join_only_if_it_fits(made_up):
    research = made_up("research")
    assert research.ask("Who wrote Silver Harbor?").status == "answered"
    assert research.ask("Who reviewed Silver Harbor?").unplaced == ["reviewed"]


def test_readings_and_titles_are_short(models):
    assert models[EXPENSES].ask("expenses in March").reading == "the expenses whose date is in March 2024"
    assert models[EXPENSES].ask("average amount by method").columns == ["method", "average amount"]


@pytest.mark.parametrize(
    ("words", "bounds"),
    [
        ("last year", [str(date.today().year - 1)]),
        ("Q4 2023", ["date('2023-10-01')", "date('2023-12-31T23:59:59')"]),
        ("the 1990s", ["1990", "1999"]),
        ("the last year", []),
    ],
)
def test_whole_years_are_numbers_and_other_periods_are_dates(words, bounds):
    found = dates(words, tokenize(words), range(0))
    assert [str(bound) for phrase in found for bound in phrase.tests[0].operands] == bounds
