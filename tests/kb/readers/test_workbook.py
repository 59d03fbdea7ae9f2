from datetime import date, datetime, timedelta

import pytest
from openpyxl import Workbook

import scanner
from scanner.errors import KBError, LimitError


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


def opened(book, tmp_path):
    book.save(tmp_path / "parts.xlsx")
    return scanner.open_kb(tmp_path / "parts.xlsx")


def test_sheets_are_linked_tables_of_typed_cells(tmp_path):
    book = workbook(
        ["Parts"],
        [],
        ["Name", "Maker", "Weight", "Made", "Sold", "Bin"],
        ["Nut", "Acme", 1.234, date(2020, 3, 1), True, 42],
        ["Pin", None, "#N/A", datetime(2021, 1, 2, 9, 30), False, 7],
    )
    book.active.merge_cells("B4:B5")
    book.active["F4"].number_format = book.active["F5"].number_format = "000"
    makers, hidden = book.create_sheet("Makers"), book.create_sheet("Scratch")
    for row in (["Name", "Town"], ["Acme", "Leeds"]):
        makers.append(row)
        hidden.append(row)
    hidden.sheet_state = "hidden"
    book.create_sheet("Read me", 1).append(["Counted in May"])
    kb = opened(book, tmp_path)
    assert list(kb.schema.classes) == ["part", "maker"]
    form = "columns(part(all), it, town_1(maker_1(it)), weight_1(it), made_1(it), sold_1(it), bin_1(it))"
    assert kb.query(form).answer == [
        ["Nut", "Leeds", 1.234, "2020-03-01", True, "042"],
        ["Pin", "Leeds", None, "2021-01-02T09:30:00", False, "007"],
    ]
    assert "hidden sheet 'Scratch'" in kb.notes[-1]


def test_merged_titles_and_amounts_beside_an_empty_margin(tmp_path):
    book = workbook(
        [],
        [None, "Name", "Shipping", "Cost", None, "Price", None, "Took"],
        [None, None, None, "Q1", "Q2", "Q1", "Q2"],
        [None, "Nut", 5, 1, 2, 3, 4, timedelta(hours=36)],
        [None, "Pin", None, 5, 6, 7, 8, timedelta(minutes=30), None, "ask Ann"],
    )
    for cells in ("B2:B3", "C2:C3", "D2:E2", "F2:G2", "H2:H3", "C4:C5"):
        book.active.merge_cells(cells)
    book.create_sheet("Summary").append(["Parts", 2])
    book["Summary"].append(["Spent", 14])
    form = "row(sum(shipping_1(all)), sum(cost_q2_1(all)), sum(price_q1_1(all)), sum(took_1(all)))"
    assert opened(book, tmp_path).query(form).answer == [[5, 8, 10, 36.5]]


def test_a_cell_far_from_the_rest_is_refused_before_memory_is_taken(tmp_path):
    book = workbook(["Name"], ["Nut"])
    book.active["XFD1000000"] = 1
    with pytest.raises(LimitError, match="spans over"):
        opened(book, tmp_path)


def test_a_formula_that_was_never_calculated_is_an_error(tmp_path):
    with pytest.raises(KBError, match="cell B2: the formula has no saved result"):
        opened(workbook(["Name", "Weight"], ["Nut", "=1+1"]), tmp_path)


def test_a_file_that_is_no_workbook_is_an_error(tmp_path):
    (tmp_path / "parts.xlsx").write_text("Name\nNut\n")
    with pytest.raises(KBError, match="as an Excel workbook"):
        scanner.open_kb(tmp_path / "parts.xlsx")
