import gzip

import pytest

import scanner
from scanner.errors import KBError

CLEAN = """Id,Name,Weight,Price,Made
1,"Nut, large",1200,2.5,2020-03-28
2,José's bolt,,0.25,2021-01-02
3,Washer,7,1234.75,1999-12-15
"""
ROWS = [
    ["José's bolt", 2, None, 0.25, "2021-01-02"],
    ["Nut, large", 1, 1200, 2.5, "2020-03-28"],
    ["Washer", 3, 7, 1234.75, "1999-12-15"],
]
HEADER, BODY = CLEAN.split("\n", 1)
SAVED = {
    "clean": CLEAN,
    "byte order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "semicolons and decimal commas": "Id;Name;Weight;Price;Made\n1;Nut, large;1.200;2,5;28.03.2020\n"
    "2;José's bolt;;0,25;02.01.2021\n3;Washer;7;1.234,75;15.12.1999\n",
    "tabs": "Id\tName\tWeight\tPrice\tMade\n1\tNut, large\t1,200\t$2.50\t3/28/2020\n"
    "2\tJosé's bolt\tn/a\t$0.25\t1/2/2021\n3\tWasher\t7\t$1,234.75\t12/15/1999\n",
    "single quotes": "Id,Name,Weight,Price,Made\n1,'Nut, large',1200,2.5,'2020-03-28'\n"
    "2,'José's bolt','null',0.25,'2021-01-02'\n3, 'Washer' ,7,1234.75,'1999-12-15'\n",
    "padding": CLEAN.replace('"Nut, large"', ' "Nut, large" ').replace("Washer,", "Washer  , "),
    "decomposed accent": CLEAN.replace("é", "e\u0301").replace("s bolt", "s\u00a0bolt"),
    "title": "Parts in stock\n\n" + CLEAN,
    "export details": "Exported:,2024-05-01,,,\nBy:,someone,,,\n,,,,\n" + CLEAN,
    "group names": "Part,,Figures,,\n" + CLEAN,
    "units": f"{HEADER}\n,,g,EUR,\n{BODY}",
    "separator line": "sep=,\n" + CLEAN,
    "blank rows": CLEAN.replace("\n2,", "\n\n,,,,\n  \n2,") + ",,,,\n",
    "header again": CLEAN.replace("\n3,", f"\n{HEADER}\n3,"),
    "total": CLEAN + "Total,,1207,1237.5,\n",
    "footnote": CLEAN + "\nSource: the stock room\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "whole numbers with a point": CLEAN.replace("\n1,", "\n1.0,").replace("1200", "1200.0"),
}


def opened(tmp_path, text, name="parts.csv"):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return scanner.open_kb(tmp_path / name)


def rows_of(kb):
    return kb.query("columns(part(all), it, id_1(it), weight_1(it), price_1(it), made_1(it))").answer


@pytest.mark.parametrize("way", SAVED)
def test_a_table_as_people_save_it_reads_as_the_clean_one(tmp_path, way):
    kb = opened(tmp_path, SAVED[way])
    assert rows_of(kb) == ROWS
    assert kb.query("part(all)").ids == ["part/2", "part/1", "part/3"]
    assert len(kb.schema.properties) == 5


@pytest.mark.parametrize("way", ["title", "units", "total", "footnote"])
def test_the_user_is_told_of_rows_that_are_left_out(tmp_path, way):
    assert "skipped" in opened(tmp_path, SAVED[way]).notes[0]


def test_gzip_and_capitals(tmp_path):
    assert rows_of(opened(tmp_path, gzip.compress(CLEAN.encode()), "Parts.CSV.gz")) == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "4,Pin,1,2,2020-01-01,extra\n", "line 5: the row has 6 cells"),
        (CLEAN + '4,"Pin,1,2,2020-01-01\n', "line 5: a quote is not closed"),
        (BODY, "line 1: '1' is a value, so the header seems to be missing"),
        ("Name,Made\nNut,01/02/2024\n", "line 2, column 'Made': '01/02/2024' may have the day or the month"),
        ("Name;Weight\nNut;7\nPin;1.234\n", 'line 3.*set decimal = "." or decimal = ","'),
        ("Name,Sales\na,1\nb,2\nc,3\n\nCity,People\nRome,300\n", "line 6: a second table"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        ("\n\n", "is empty"),
    ],
)
def test_what_is_broken_or_ambiguous_is_an_error_that_names_the_cause(tmp_path, text, message):
    with pytest.raises(KBError, match=message):
        opened(tmp_path, text)


def test_the_domain_file_names_the_columns_of_a_file_with_no_header(tmp_path):
    (tmp_path / "parts.domain.toml").write_text(f"[tables.parts]\ncolumns = {HEADER.split(',')}")
    assert rows_of(opened(tmp_path, BODY)) == ROWS


def test_years_may_be_headings(tmp_path):
    kb = opened(tmp_path, "Name,2019,2020\nNut,5,6\nPin,7,8\n")
    assert kb.query("sum(n2020_1(all))").answer == [14]


def test_a_row_that_is_only_called_total_stays(tmp_path):
    kb = opened(tmp_path, "Name,Country,Staff\nShell,UK,90\nTotal,France,100\n", "firms.csv")
    assert kb.query("firm(all)").answer == ["Shell", "Total"]


def test_a_rare_remark_among_numbers_is_missing_and_reported(tmp_path):
    kb = opened(tmp_path, "Name,Weight\na,9\nb,10\nc,100\nd,heavy\ne,2\n")
    assert kb.query("largest_one(weight_1(all))").answer == ["c"]
    assert "line 5, column 'Weight': 'heavy'" in kb.notes[0]


def test_a_column_of_mixed_currencies_is_text_and_reported(tmp_path):
    kb = opened(tmp_path, "Name,Price\na,$9\nb,€10\nc,$100\n")
    assert (kb.schema.properties["price"].kind, "mixes units" in kb.notes[0]) == ("text", True)


def test_codes_stay_text(tmp_path):
    kb = opened(tmp_path, "Name,Zip,Serial,Land\na,10115,007,NA\nb,20095,123,DE\n")
    assert kb.query("columns(all, zip_1(it), serial_1(it), land_1(it))").answer[0] == ["10115", "007", "NA"]


def test_dates_that_are_counted(tmp_path):
    kb = opened(tmp_path, "Name,Start date,End date,Created at\na,40265,20100328,1269734400\n")
    form = "columns(all, start_date_1(it), end_date_1(it), created_at_1(it))"
    assert kb.query(form).answer == [["2010-03-28"] * 3]


@pytest.mark.parametrize(
    "text",
    [
        "Ann,20000\nBob,35000\n",
        "Ann,2020-01-05\nBob,2021-02-03\n",
        "Dune,1965\nEmma,1815\n",
        "Ann,3,40,7\nBob,5,35,8\n",
        "Nice,France\nLyon,France\nRome,Italy\n",
    ],
)
def test_a_first_row_of_data_is_not_lost_as_a_header(tmp_path, text):
    with pytest.raises(KBError, match=r"line 1: .* header seems to be missing"):
        opened(tmp_path, text)


@pytest.mark.parametrize("header", ["2020-01,2020-02,2020-03", "1,2,3"])
def test_months_and_rising_numbers_may_be_headings(tmp_path, header):
    assert opened(tmp_path, f"Name,{header}\nNut,5,6,1\nPin,7,8,2\n").query("all").answer == ["Nut", "Pin"]


def test_a_rare_amount_among_numbers_is_not_lost(tmp_path):
    kb = opened(tmp_path, "Name,Sales\na,9\nb,10\nc,100\nd,>500\ne,2\n")
    assert kb.query("sales_1(partid('d'))").answer == [">500"]
    (tmp_path / "parts.domain.toml").write_text("[tables.parts]\ncolumn.Sales.missing = ['>500']")
    assert scanner.open_kb(tmp_path / "parts.csv").query("max(sales_1(all))").answer == [100]


def test_versions_stay_apart(tmp_path):
    assert opened(tmp_path, "Name,Version\na,1.1\nb,1.10\n").query("version_1(all)").answer == ["1.1", "1.10"]


def test_a_code_that_starts_like_a_unit_is_no_number(tmp_path):
    kb = opened(tmp_path, "Id,Volume,Postcode\nm1,9 ml,00-358\nm2,10 ml,1010\n")
    assert kb.query("id_1(largest_one(volume_1(all)))").answer == ["m2"]
    assert kb.query("max(postcode_1(all))").answer == ["1010"]
