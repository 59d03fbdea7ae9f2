import sqlite3
from contextlib import closing

import pytest

import scanner
from scanner.errors import KBError

SCRIPT = """
CREATE TABLE Rooms (floor INT, door TEXT, seats INT, PRIMARY KEY (floor, door)) WITHOUT ROWID;
CREATE TABLE "Odd ""Talks" (uuid BLOB PRIMARY KEY, title TEXT COLLATE NOCASE, f, d, slides BLOB, open BOOLEAN,
    "count", FOREIGN KEY (F, d) REFERENCES rooms, FOREIGN KEY (title) REFERENCES gone (x));
CREATE VIEW big AS SELECT * FROM Rooms;
INSERT INTO Rooms VALUES (1, 'a/b', 30), (2, 'a/b', 200);
INSERT INTO "Odd ""Talks" VALUES (x'01ff', 'Rust', 2, 'a/b', zeroblob(99), 1, '1,500.0'),
    (x'02ff', 'RUST', 1, 'a/b', NULL, 0, 'null'), (x'03ff', ' Go', NULL, NULL, NULL, NULL, 7);
"""


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "what? 100%#.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(SCRIPT)
    return path


def test_declared_keys_and_loose_cells(file):
    kb = scanner.open_kb(file)
    form = "columns(odd_talk(all), it, seats_1(room_1(it)), open_1(it), count_1(it), uuid_1(it))"
    rows = [
        ["Go", None, None, 7, "03FF"],
        ["RUST", 30, False, None, "02FF"],
        ["Rust", 200, True, 1500, "01FF"],
    ]
    assert kb.query(form).answer == rows
    assert kb.query("room(all)").ids == ["room/1/a%2Fb", "room/2/a%2Fb"]
    assert [note.split(": skipped the ")[1][:6] for note in kb.notes] == ["views ", "binary"]
    with closing(sqlite3.connect(file)) as database:
        sql = kb.translate(form, "sql")
        assert sorted(map(list, database.execute(sql))) == rows


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_the_file_is_only_read(file, journal):
    with closing(sqlite3.connect(file)) as database:
        database.execute(f"PRAGMA journal_mode = {journal}")
    before = file.read_bytes()
    scanner.open_kb(file.parent)
    assert (file.read_bytes(), list(file.parent.iterdir())) == (before, [file])


def test_changes_that_are_still_in_the_log_are_seen(file):
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        for floor in (3, 4):
            database.execute("INSERT INTO Rooms VALUES (?, 'c', 5)", [floor])
            assert scanner.open_kb(file).query("count(room(all))").answer == [floor]


def test_a_truncated_file_is_an_error(file):
    file.write_bytes(file.read_bytes()[:5000])
    with pytest.raises(KBError, match="as a SQLite database"):
        scanner.open_kb(file)
