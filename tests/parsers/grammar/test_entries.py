from pathlib import Path

import pytest

import scanner
from scanner.errors import DataError
from scanner.parsers.grammar.parser import GrammarParser

LIBRARY = Path(__file__).parents[3] / "data" / "library"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Which scribblers are from Japan?", ["Kenji Moss"]),
        ("What is the sticker of The Glass Ferry?", [11.25]),
        ("Which books are verse?", ["Nine Lanterns", "Winter Arithmetic"]),
        ("Which doorstop is the cheapest?", ["The Salt Orchard"]),
        ("books that cost less than a tenner", ["Winter Arithmetic"]),
        ("books with north of 400 pages", ["A Map of Rain"]),
        ("authors sans books", ["Lio Brandt"]),
        ("tally the books on our shelves", [7]),
    ],
)
def test_each_type_of_entry(question, answer):
    assert scanner.load(kb=LIBRARY).ask(question).answer == answer


def test_a_lexicon_is_not_read_as_a_table():
    assert "lexicon" not in scanner.open_kb(LIBRARY).schema.classes


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("tome book", "between tabs"),
        ("tome\tEntityClass\tvolume", "no class 'volume'"),
        ("tome\tEntityClass\tbook\thigh", "between tabs"),
        ("tome\tAttributeValue\tbookid('Nowhere')", "has no bookid"),
        ("tome\tAttributeValue\tcount(book(all))", "not a set of entities"),
        ("lots\tValue\tmany", "not a number"),
        ("past\tComparator\tbeyond", "one of greater"),
    ],
)
def test_a_faulty_line_is_named(line, problem):
    with pytest.raises(DataError, match=f"lexicon.tsv, line 2: .*{problem}"):
        GrammarParser(scanner.open_kb(LIBRARY), {"lexicon.tsv": f"# mine\r\n{line}\r\n".encode()})
