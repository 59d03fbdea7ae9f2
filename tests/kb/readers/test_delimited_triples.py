import pytest

import scanner
from scanner.errors import KBError
from scanner.kb.readers.delimited_triples import is_triples

ROWS = [
    ("Bon_Scott", "sings_in_band", "AC/DC"),
    ("Bon_Scott", "is a", "singer"),
    ("Bon_Scott", "born", "1946-07-09"),
    ("Debbie_Harry", "sings_in_band", "Blondie"),
    ("Debbie_Harry", "is a", "singer"),
    ("AC/DC", "albums", "17"),
    ("Blondie", "albums", "11"),
]


def write(path, rows, delimiter="\t"):
    path.write_text("".join(delimiter.join(row) + "\n" for row in rows))
    return path


@pytest.mark.parametrize(
    ("name", "delimiter"), [("a.txt", "\t"), ("a.txt", "|"), ("a.csv", ","), ("a.csv", "; ")]
)
@pytest.mark.parametrize("header", [[], [("head", "relation", "tail")]])
def test_triples_give_classes_relations_and_attributes(tmp_path, name, delimiter, header):
    kb = scanner.open_kb(write(tmp_path / name, header + ROWS, delimiter))
    assert set(kb.schema.classes) == {"singer", "band"}
    result = kb.query("sings_in_band_2(greater(albums_1(band(all)), 12))")
    assert (result.answer, result.ids) == (["Bon Scott"], ["Bon_Scott"])
    assert kb.query("year(born_1(sings_in_band_2(bandid('AC/DC'))))").answer == [1946]


def test_a_table_of_three_columns_is_not_triples(tmp_path):
    rows = [
        ("city", "country", "people"),
        ("Nice", "France", "3"),
        ("Nice", "France", "4"),
        ("Lyon", "France", "5"),
    ]
    assert not is_triples(write(tmp_path / "a.tsv", rows))


def test_a_short_line_is_an_error(tmp_path):
    with pytest.raises(KBError, match=r"a.txt, line 15: expected a subject"):
        scanner.open_kb(write(tmp_path / "a.txt", [*ROWS, *ROWS, ("Blondie", "albums")]))


@pytest.mark.parametrize(
    "rows",
    [
        [("Rock music",), (), *ROWS],
        [("Rock music", "", ""), ("object", "subject", "predicate"), *[(c, a, b) for a, b, c in ROWS]],
        [("", *row, "") for row in ROWS],
        [*ROWS, ('"Weird Al" Yankovic', "is a", "singer")],
    ],
)
def test_files_as_people_save_them(tmp_path, rows):
    kb = scanner.open_kb(write(tmp_path / "a.tsv", rows))
    assert kb.query("albums_1(sings_in_band_1(singer(all)))").answer == [11, 17]


@pytest.mark.parametrize("odd", [("Blondie", "albums"), ("Blondie", "albums", "11", "so far")])
@pytest.mark.parametrize("line", [1, 8])
def test_one_broken_line_in_a_small_file_is_an_error(tmp_path, odd, line):
    rows = [*ROWS[: line - 1], odd, *ROWS[line - 1 :]]
    with pytest.raises(KBError, match=f"line {line}: expected a subject"):
        scanner.open_kb(write(tmp_path / "a.tsv", rows))


def test_a_fourth_column_is_never_passed_over(tmp_path):
    rows = [(*row, "wiki") for row in ROWS]
    with pytest.raises(KBError, match="header seems to be missing"):
        scanner.open_kb(write(tmp_path / "a.tsv", rows))
    kb = scanner.open_kb(write(tmp_path / "a.tsv", [("subject", "predicate", "object", "source"), *rows]))
    assert "read as a table" in kb.notes[0]


def test_lines_may_end_with_a_full_stop(tmp_path):
    kb = scanner.open_kb(write(tmp_path / "a.tsv", [(*row, ".") for row in ROWS]))
    assert kb.query("albums_1(all)").answer == [11, 17]


def test_a_text_file_that_a_folder_leaves_out_is_reported(tmp_path):
    write(tmp_path / "a.tsv", ROWS)
    write(tmp_path / "cities.txt", [("name", "people"), ("Rome", "3")])
    write(tmp_path / "README.txt", [("About",)])
    (note,) = scanner.open_kb(tmp_path).notes
    assert "cities.txt: skipped" in note
