from datetime import date

import pytest

from scanner.text.dates import find_periods

TODAY = date(2025, 5, 14)  # A Wednesday.


def periods(text, year=None):
    return " ".join(f"{period.first}/{period.last}" for period in find_periods(text, TODAY, year))


@pytest.mark.parametrize(
    "text",
    [
        *"2024-03-28 2024/3/28 28.03.2024 28-03-2024 3/28/2024 28/3/24 28-Mar-24 28MAR2024".split(),
        "March 28th, 2024",
        "the 28th of March 2024",
        "Mar. 28 '24",
        "march twenty-eighth last year",
    ],
)
def test_a_day(text):
    assert periods(f"orders on {text}?") == "2024-03-28/2024-03-28"


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ("Sept 2024; 2024-09; 9/2024; Sep '24; last September; since September", "2024-09-01/2024-09-30"),
        ("Q3 2024; 2024-Q3; the third quarter of 2024; q3 last year", "2024-07-01/2024-09-30"),
        ("H1 2024; the first half of 2024; January-June 2024", "2024-01-01/2024-06-30"),
        ("the 90s; '90s; 1990's; the nineties", "1990-01-01/1999-12-31"),
        ("the 1800s", "1800-01-01/1899-12-31"),
        ("the 20th century", "1901-01-01/2000-12-31"),
        ("March 1-15, 2024; 1-15 March 2024", "2024-03-01/2024-03-15"),
        ("top 3 March 2024 orders", "2024-03-01/2024-03-31"),
        ("between 1 and 15 March 2024", "2024-03-01/2024-03-01 2024-03-15/2024-03-15"),
        ("from November to February 2024", "2023-11-01/2023-11-30 2024-02-01/2024-02-29"),
        ("in April and March 2024", "2024-04-01/2024-04-30 2024-03-01/2024-03-31"),
        ("last month; a month ago", "2025-04-01/2025-04-30"),
        ("last quarter", "2025-01-01/2025-03-31"),
        ("last week", "2025-05-05/2025-05-11"),
        ("last Wednesday; seven days ago", "2025-05-07/2025-05-07"),
        ("the last 30 days; in the last month; less than 30 days ago", "2025-04-14/2025-05-14"),
        ("within the last 1.5 years; the past eighteen months", "2023-11-14/2025-05-14"),
        ("the last 1,000 days", "2022-08-18/2025-05-14"),
        ("since 2 years ago; before twenty-four months ago", "2023-05-14/2023-05-14"),
        ("01/02/2025 to 28/02/2025; 2/1/2025 to 2/28/2025", "2025-02-01/2025-02-01 2025-02-28/2025-02-28"),
        ("the next two weeks", "2025-05-14/2025-05-28"),
        ("more than 30 days ago; older than 30 days", "0001-01-01/2025-04-13"),
        ("year to date; YTD", "2025-01-01/2025-05-14"),
    ],
)
def test_a_period(texts, expected):
    assert {periods(text) for text in texts.split("; ")} == {expected}


@pytest.mark.parametrize(
    "text",
    [
        *"03/04/2024 2011-12 2024-02-30 1.2.3 Q5 555-01-2024-7".split(),
        "31 February 2024",
        "who may join",
        "in March",
        "the last year",
        "in their 40s",
        "in their thirties",
        "99999999999 years ago",
    ],
)
def test_what_is_no_one_period_is_not_read(text):
    assert periods(text) == ""


def test_a_date_with_no_year_is_in_the_one_given():
    assert periods("in Q2 or on 3 May", 2020) == "2020-04-01/2020-06-30 2020-05-03/2020-05-03"
