import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from experiments.agreement.engines.sqlite import SQLite
from experiments.agreement.forms import random_forms
from experiments.agreement.harness import disagreements
from scanner.errors import KBError
from scanner.export.sql_text import identifier, literal
from scanner.funql.reader import parse

LIBRARY = Path(__file__).parents[2] / "data" / "library"
SPELLINGS = """Name;Amount;Loss;Day;When;Start date;Created at;Due date;Flag
a;1.234,5 €;(3);28.03.2010;2010;40265;1269734400;20100328;Yes
b;−0,5 €;4-;1.2.1961;2010-03-28-08:00;40266.5;1269734401;19610201;no
c;n/a;１２;-;2010-05;;;;?
d;1 000 €;1e2;09.10.2000;2010-03-28 10:00:00+02:00;10000;400000000;20001009;Y
"""


def test_random_forms_agree_with_sqlite():
    with SQLite.on_sample() as engine:
        assert {"manager", "director"} < engine.kb.schema.classes.keys()
        assert engine.kb.schema.properties["boss"].kind == "entity"
        assert not disagreements(engine, random_forms(engine.kb, 400))


def test_random_forms_agree_on_a_copy_of_csv_files():
    with SQLite.on_tables(LIBRARY) as engine:
        assert not disagreements(engine, random_forms(engine.kb, 200))


def test_sql_reads_each_spelling_as_the_reader_does(tmp_path):
    (tmp_path / "s1.csv").write_text(SPELLINGS)
    with SQLite.on_tables(tmp_path / "s1.csv") as engine:
        properties = engine.kb.schema.properties
        assert [entry.kind[0] for entry in properties.values()] == list("tnndddddb")
        forms = [parse(f"columns(all, it, {name}_1(it))") for name in properties]
        assert not disagreements(engine, forms)


def test_sql_gives_labels_and_dates_in_order():
    form = "columns(top(born_1(all), 2), it, born_1(it))"
    with SQLite.on_tables(LIBRARY) as engine:
        rows = engine.database.execute(engine.kb.translate(form, "sql")).fetchall()
    assert rows == [("Lio Brandt", "1990-06-15"), ("Ines Harrow", "1985-02-07")]


@pytest.mark.parametrize("text", ["", "'); DROP TABLE t; --", 'a"b', "\\u0026", "a\0b\n", "{0}"])
def test_text_stays_text(text):
    with closing(sqlite3.connect(":memory:")) as database:
        name = text.replace("\0", "")
        cursor = database.execute(f"SELECT {literal(text)} AS {identifier(name)}")
        assert (cursor.fetchall(), cursor.description[0][0]) == ([(text,)], name)


def test_sql_needs_tables(world_kb):
    with pytest.raises(KBError, match="all tables"):
        world_kb.translate("country(all)", "sql")
