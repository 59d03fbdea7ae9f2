import pytest

from scanner.cli.console import answer_lines, cell_text
from scanner.kb.denotation import QueryResult


@pytest.mark.parametrize(
    ("number", "text"), [(0.1 + 0.2, "0.3"), (123456789.12, "123456789.12"), (-2e10 - 0.5, "-20000000000.5")]
)
def test_a_large_sum_keeps_its_cents(number, text):
    assert cell_text(number) == text


def test_a_table_has_a_line_a_row_and_straight_columns():
    rows = [["龙井", 1], ["a\nb", 2]]
    result = QueryResult(status="answered", columns=["tea", "price"], answer=rows)
    assert answer_lines(result) == ["tea   price", "龙井  1", "a\\nb  2"]
