"""Tables as people type them: with no header, in mixed case, with gaps, and among other files."""

import sqlite3

import pytest

import scanner
from scanner.errors import KBError
from scanner.export.sql import to_sql
from scanner.funql.lowering import lower
from scanner.funql.reader import parse

SALES = (
    "Item,Kind,Size,Added\nSaw,Tools,3,2020-01-02\nAxe,tools,,\nHoe,Tools,1,2019-05-06\nPot,,2,2021-01-01\n"
)


def opened(folder, **files):
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text)
    return scanner.open_kb(folder)


@pytest.mark.parametrize(
    "text",
    [
        "Ada,ada@example.org\nBen,ben@example.com\nCleo,c@example.net\n",
        "AB-102,Saw\nAC-377,Axe\nXY-001,Hoe\n",
        "Alice Ash,Sales\nBob Birch,Labs\nQuill Cole,Legal\n",
        "Saw,Paris\nAxe,Ghent\nHoe,Oslo\n",
    ],
)
def test_a_first_row_that_is_written_like_the_rest_is_no_header(tmp_path, text):
    with pytest.raises(KBError, match="header seems to be missing"):
        opened(tmp_path, things_csv=text)


def test_a_first_row_that_another_table_refers_to_is_no_header(tmp_path):
    products = "Product,Supplier\nSaw,Atlas\nAxe,Bolt\nHoe,Core\n"
    with pytest.raises(KBError, match=r"suppliers.csv, line 1: 'Atlas' is a value in products"):
        opened(tmp_path, products_csv=products, suppliers_csv="Atlas,Wood\nBolt,Steel\nCore,Glass\n")


def test_other_data_in_a_folder_are_named_as_skipped_and_lessons_are_not(tmp_path):
    (tmp_path / "older").mkdir()
    (tmp_path / "older" / "items.csv").write_text(SALES)
    (tmp_path / "taught-words.jsonl").touch()
    files, folders, *_ = opened(tmp_path, items_csv=SALES, more_json="[]", rest_xml="<a/>").notes
    assert "skipped more.json, rest.xml;" in files
    assert "folders older;" in folders


def test_notes_are_news_only_when_something_has_changed(tmp_path):
    assert [opened(tmp_path, items_csv=SALES).is_fresh for _ in range(2)] == [True, False]
    assert opened(tmp_path, more_json="[]").is_fresh


def test_a_category_is_one_whatever_its_case(tmp_path):
    kb = opened(tmp_path, items_csv=SALES)
    assert kb.query("kind_2('Tools')").answer == ["Axe", "Hoe", "Saw"]
    assert any("read 'tools' as 'Tools'" in note for note in kb.notes)


def test_the_domain_file_can_keep_cases_apart(tmp_path):
    kb = opened(tmp_path, items_csv=SALES, domain_toml="[tables.items.column]\nKind = { exact = true }")
    assert kb.query("kind_2('tools')").answer == ["Axe"]


def test_sql_merges_cases_too(tmp_path):
    kb = opened(tmp_path, items_csv=SALES)
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE items (Item, Kind, Size, Added)")
    database.executemany("INSERT INTO items VALUES (?, ?, ?, ?)", [r.split(",") for r in SALES.split()[1:]])
    assert database.execute(
        to_sql(lower(parse("count(kind_2('Tools'))"), kb.language), kb.schema)
    ).fetchall() == [(3,)]
    database.close()


@pytest.mark.parametrize(
    ("form", "answer"),
    [
        ("ascending(size_1(item(all)))", ["Hoe", "Pot", "Saw", "Axe"]),
        ("descending(size_1(item(all)))", ["Saw", "Pot", "Hoe", "Axe"]),
        ("ascending(per(item(all), added_1(it)))", ["Hoe", "Saw", "Pot", "Axe"]),
        ("descending(kind_1(item(all)))", ["Axe", "Hoe", "Saw", "Pot"]),
        ("ascending(kind_1(item(all)))", ["Axe", "Hoe", "Saw", "Pot"]),
        ("bottom(size_1(item(all)), 9)", ["Hoe", "Pot", "Saw"]),
    ],
)
def test_a_sort_puts_last_what_lacks_the_value(tmp_path, form, answer):
    assert opened(tmp_path, items_csv=SALES).query(form).answer == answer
