"""Each shape of question once, on the made-up knowledge bases with everyday wording."""

import pytest

from experiments import invented, own_kb
from scanner.errors import LimitError

CASES = {
    "invoices": [
        "monthly totals",
        "which month had the highest total amount",
        "amount by client",
        "who is my biggest client",
        "total amount by client and project",
        "sum of all invoices",
        "amount > 3000",
        "unpaid invoices",
        "rows where notes is empty",
        "status breakdown",
        "share of paid invoices",
    ],
    "stockroom": [
        "how many Silver Harbor are left",
        "which items have qty on hand less than the reorder level",
        "total of qty on hand times unit cost",
        "difference between sale price and unit cost for Quiet Lantern",
        "items whose unit cost is above the average for their category",
        "most expensive category on average",
    ],
    "tickets": [
        "what's still open?",
        "# of tickets assigned to Priya",
        "unassigned tickets",
        "tickets per department",
        "percentage of tickets by priority",
        "total hours for Sales vs Finance",
        "high/critical priority tickets not closed",
    ],
    "lettings": [
        "Ada Abara's rent",
        "who owes money",
        "two bedroom flats at Maple Court",
        "whats the biggest unit",
        "highest rent per sq ft",
        "who pays more, Ada Abara or Boris Brandt?",
    ],
    "pipeline": [
        "how many deals did we win",
        "average number of days between created and close date",
        "what percentage of Mike's deals are Closed Won",
        "total deal value by close date quarter",
    ],
    "school": [
        "What is the difference between the highest and lowest salary?",
        "How much more budget does Physics have than History?",
        "What is the ratio of male to female students?",
        "Which faculty earn more than the average salary of their department?",
        "Which students are enrolled only in Fall courses?",
    ],
    "records": [
        "Which bands have released on all formats?",
        "What share of total sales comes from each shipping country?",
        "Total of receipts by shipping country, highest first",
    ],
    "donors": ["how much did we raise each year", "gala total", "who still needs a thank you"],
    "shifts": [
        "who worked more hours than Quinn",
        "did Nina work more hours than Omar?",
        "employees with over 130 hours",
        "average hours per month",
        "hours worked on weekends",
        "tips by day of the week",
        "who did overtime in July",
    ],
    "reading": ["highest rated genre", "unrated books", "last book I finished"],
    "fleet": ["How many trucks and drivers does each depot have?"],
    "gardens": ["How many sightings were there in May?", "How much larger is the Highlands than Fenland?"],
}


@pytest.mark.parametrize(("name", "question"), [(name, q) for name, found in CASES.items() for q in found])
def test_a_shape(made_up, name, question):
    (gold,) = [each for each in invented.questions(name) if each["question"] == question]
    answer = made_up(name).ask(question)
    assert answer.status in ("answered", "empty"), answer.message
    assert own_kb.has_answer(answer.answer, gold), answer.funql


@pytest.mark.parametrize(
    ("keys", "signs"),
    [
        ("beds, then by deposit", (1, 1)),
        ("beds and deposit descending", (1, -1)),
        ("beds descending and deposit", (-1, 1)),
    ],
)
def test_two_keys_of_a_sort(made_up, keys, signs):
    rows = made_up("lettings").ask(f"show unit, beds and deposit sorted by {keys}").answer
    assert len(rows) == 36
    assert rows == sorted(rows, key=lambda row: (signs[0] * row[1], signs[1] * row[2]))


@pytest.mark.parametrize(
    ("name", "question", "part"),
    [
        ("invoices", "invoices excluding Northwind and Pixel Forge", "client_2(union('Northwind', 'Pixel F"),
        ("invoices", "average amount of unpaid invoices", "avg(amount_1(exclude("),
        ("invoices", "the 2nd largest invoice", "top(amount_1(invoice(all)), 2)"),
        ("invoices", "invoices with an amount over 2m", "2000000"),
        ("stockroom", "items with a unit cost under 50 cents", "0.5"),
        ("fleet", "drivers older than 40", "at_most(date_of_birth_1(driver(all)), date("),
        ("invoices", "latest amount", "amount_1(largest_one(issued_1("),
        ("school", "how many advisors", "count(advisor_1("),
    ],
)
def test_no_part_is_dropped(made_up, name, question, part):
    assert part in made_up(name).ask(question).funql


def test_a_reading_past_a_limit_is_an_error_and_gives_way_to_no_other(made_up, monkeypatch):
    model = made_up("flights")
    question = "How many flights does Denver have?"
    best, query = model.ask(question).funql, model.kb.query

    def limited(form):
        if str(form) == best:
            raise LimitError("too many rows")
        return query(form)

    monkeypatch.setattr(model.kb, "query", limited)
    assert (model.ask(question).status, model.ask(question).message) == ("error", "too many rows")


def test_a_ranked_difference_has_no_sign(made_up):
    model = made_up("gradebook")
    gaps = {
        f"{a} {b}": abs(c - d) for a, b, c, d in model.ask("first name, last name, midterm, final").answer
    }
    for word, best in (("smallest", min), ("biggest", max)):
        found = model.ask(f"who has the {word} difference between midterm and final").answer
        assert found == sorted(name for name in gaps if gaps[name] == best(gaps.values()))


@pytest.mark.parametrize(
    ("question", "holds"),
    [
        ("are all invoices paid", False),
        ("is every invoice under 5000", True),
        ("are all overdue invoices over 3000", False),
        ("do all invoices have notes", False),
        ("is everything paid", False),
        ("do all invoices with a rate of 90 have a rate over 80", True),
    ],
)
def test_all_is_not_any(made_up, question, holds):
    assert made_up("invoices").ask(question).answer == [holds]


def test_only_and_every(world):
    assert world.ask("Which countries only border Spain?").answer == ["Gibraltar", "Portugal"]
    assert world.ask("Which countries border every country?").status == "empty"


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("gradebook", "how many got an A"),
        ("tickets", "how many tickets were escalated in June"),
        ("runs", "how many rides lasted more than 2 hours"),
        ("lettings", "phone of Ada Brandt"),
        ("fleet", "Which shipments weigh more than the capacity of their truck?"),
        ("school", "Who earns 10% more than Hugo Abara?"),
        ("school", "Which faculty left in 2010?"),
        ("stockroom", "items within 30 days"),
        ("invoices", "top 20% of invoices by amount"),
        ("invoices", "how many days did it take to pay INV-1003"),
        ("lettings", "who is in a different building from Ada Abara"),
    ],
)
def test_a_word_that_would_be_lost_is_refused(made_up, name, question):
    assert made_up(name).ask(question).status == "not_understood"
