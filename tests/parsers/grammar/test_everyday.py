"""Each shape of question once, on the made-up knowledge bases with everyday wording."""

import pytest

from experiments import invented, own_kb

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
    ],
)
def test_a_word_that_would_be_lost_is_refused(made_up, name, question):
    assert made_up(name).ask(question).status == "not_understood"
