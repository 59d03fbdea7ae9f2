import pytest

import scanner


def opened(tmp_path, rows):
    (tmp_path / "firms.csv").write_text("Name;Sales\n" + rows.replace("|", "\n"))
    return scanner.open_kb(tmp_path / "firms.csv")


@pytest.mark.parametrize(
    "rows",
    [
        "A;1|B;2|Subtotal;3|C;4|D;5|Subtotal;9|Total;12",
        "A;1|B;2|North Total;3|C;4|D;5|South Total;9|Grand Total;12",
        "Total;12|A;1|B;2|C;4|D;5",
        "A;1|B;2|C;4|D;5|Total sales;12",
        "A;1|B;2|C;4|D;5|Total;12|Average;3",
        "Total;12,0|A;1,5|B;1,5|C;4|D;5",
        "A;1|B;2|C;4|D;5|Total;13",
        "A;1|B;2|C;4|D;5|;12",
        "A;1|B;2|;3|C;4|D;5|;9|All firms;12",
        "A;1|B;2|C;4|North Total;7|D;5|South Total;5",
        "A;1|B;2|C;4|D;5|Class average;3|Max;5|Min;1",
        "A;1|B;2|C;4|D;5|Total;12||Total costs;7|Net;5",
    ],
)
def test_summaries_are_not_counted_twice(tmp_path, rows):
    kb = opened(tmp_path, rows)
    assert (kb.query("all").answer, kb.query("sum(sales_1(all))").answer) == (list("ABCD"), [12])
    assert "row of totals" in kb.notes[0]


@pytest.mark.parametrize(
    "rows",
    [
        "Shell;10|BP;20|Total;7",
        "A;10|B;20|Total Recall;70",
        "Good;10|Average;20|Poor;30",
        "Total;5|A;5|B;1",
        "A;5|B;9|Max;9",
        "A;2003|B;2005|Mean Girls;2004",
        "A;1|B;2|;7",
        "A;1|B;2|Total;3|C;4",
    ],
)
def test_data_with_the_name_of_a_summary_stays(tmp_path, rows):
    assert opened(tmp_path, rows).query("count(all)").answer == [3]


def test_a_row_with_no_name_counts_towards_its_subtotal(tmp_path):
    kb = opened(tmp_path, "A;1|;5|B;2|North Total;8|C;4|D;6|South Total;10")
    assert kb.query("sum(sales_1(all))").answer == [18]
