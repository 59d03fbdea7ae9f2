import math

import pytest

from scanner.kb.readers.values import AmbiguousError, guess_spelling, read_values
from scanner.text.numbers import write_date


def read(texts, **options):
    spelling = guess_spelling(texts, **options)
    values = [None if math.isnan(value) else value for value in read_values(texts, spelling)]
    return [write_date(value) for value in values] if spelling.kind == "date" else values


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["1234", "-1.5", "2e3", "null", "?"], [1234, -1.5, 2000, None, None]),
        (["1,234.5", "12", "12,34,567"], [1234.5, 12, 1234567]),
        (["1.234,5", "1.234", "0,25"], [1234.5, 1234, 0.25]),
        (["1 234", "1'234.5", "−3", "(4)", "+5"], [1234, 1234.5, -3, -4, 5]),
        (["$1,200.50", "-$3", "$-4"], [1200.5, -3, -4]),
        (["$ (1,200.00)", "($3.00)", "$  5"], [-1200, -3, 5]),
        (["1 mile", "2.5 miles"], [1, 2.5]),
        (["$1,200/mo", "$900/mo"], [1200, 900]),
        (
            ["2024/03/01 9:15:02 PM EST", "2024/03/01 1:00 AM GMT+5:30"],
            ["2024-03-02T02:15:02", "2024-02-29T19:30:00"],
        ),
        (["12%", "3.5 %"], [12, 3.5]),
        (["T", "F", "NA"], [1, 0, None]),
        (["2010-03-28-08:00", "1999", "2001-05"], ["2010-03-28", "1999-01-01", "2001-05-01"]),
        (["2010-03-28 10:00:00+02:00", "2010/3/1"], ["2010-03-28T08:00:00", "2010-03-01"]),
        (["28/03/2010", "01/02/2010"], ["2010-03-28", "2010-02-01"]),
        (["3/28/10 5:30 PM", "1/2/99"], ["2010-03-28T17:30:00", "1999-01-02"]),
        (["01.02.2010"], ["2010-02-01"]),
        (["Mar 28, 2010", "1st May 2011", "02-Jan-12"], ["2010-03-28", "2011-05-01", "2012-01-02"]),
    ],
)
def test_values_are_read(texts, values):
    assert read(texts) == values


@pytest.mark.parametrize(
    "texts",
    [
        ["01234", "12345"],
        ["12345678901234567"],
        ["$1", "€2"],
        ["F"],
        ["1.2.10"],
        ["1", "x"],
        ["NA"],
        ["inf"],
        ["1 Elm", "2 Elm"],
        ["1990s"],
        ["50%", "0.25"],
        ["$5/day", "$9/week"],
    ],
)
def test_codes_and_mixtures_stay_text(texts):
    assert guess_spelling(texts).kind == "text"


def test_ambiguous_values_need_a_choice():
    with pytest.raises(AmbiguousError, match="01/02/2024"):
        guess_spelling(["01/02/2024"])
    with pytest.raises(AmbiguousError, match=r"1\.234"):
        guess_spelling(["1.234", "7"], decimal=None)
    assert read(["01/02/2024"], dates="mdy") == ["2024-01-02"]
    assert read(["1.234"], decimal=",") == [1234]
