import json
import re
import shutil
from pathlib import Path

import pytest

import scanner

LIBRARY = Path(__file__).parents[2] / "data" / "library"
SOURCES = {
    "odd.csv": 'Name,"a.b ""c""","line\nbreak",Weight\n'
    "Nut,1,x,9\nPin,2,x,10\nCog,3,y,tbc\nCap,4,y,3\nRod,5,y,4\n",
    "facts.pl": "town(a, 5, [b]). town(b, 7, []). road(a, b, 3). road(a, b, 4).",
    "graph.ttl": '@prefix : <http://example.org/> . :rex a :Dog ; :age "3" ; :likes :tom . :tom a :Cat .',
}


@pytest.fixture
def library(tmp_path):
    return Path(shutil.copytree(LIBRARY, tmp_path / "library"))


def test_it_shows_what_was_guessed(cli):
    status, out, _ = cli("inspect", "--kb", LIBRARY)
    assert status == 0
    assert re.search(r"^author +5 +Mara Quill", out, re.MULTILINE)
    assert re.search(r"^price +6 +book -> number \(€\) +9, 14.5, 22", out, re.MULTILINE)
    assert "First name + Last name" in out
    assert "Author ID -> authors.Author ID" in out


def test_json(cli):
    found = json.loads(cli("inspect", "--kb", LIBRARY, "--json")[1])
    assert found["classes"]["holding"]["mediator"]
    assert found["properties"]["author"]["links"] == [["book", "author"]]
    assert found["tables"]["books"]["column"]["Pages"] == {"property": "pages", "kind": "number"}


@pytest.mark.parametrize("name", [*SOURCES, "library"])
def test_the_written_file_says_what_was_guessed_even_with_every_hint_switched_on(
    cli, tmp_path, library, name
):
    source, file = tmp_path / name, tmp_path / "written.toml"
    if name in SOURCES:
        source.write_text(SOURCES[name])
    assert cli("inspect", "--kb", source, "--out", file)[0] == 0
    guessed = scanner.open_kb(source).schema
    assert scanner.open_kb(file).schema == guessed
    file.write_text(re.sub(r"(?m)^# (\w+ = \{ words)", r"\1", file.read_text()))
    stated = scanner.open_kb(file).schema
    assert {n: (p.kind, p.links, p.nouns(n)) for n, p in stated.properties.items()} == {
        n: (p.kind, p.links, p.nouns(n)) for n, p in guessed.properties.items()
    }
    assert stated.classes.keys() == guessed.classes.keys()


def test_an_ambiguity_is_written_as_a_choice(cli, library):
    (library / "domain.toml").unlink()
    assert cli("inspect", "--kb", library)[0] == 2
    assert cli("inspect", "--kb", library, "--write")[0] == 0
    assert cli("query", "--kb", library, "all")[0] == 2
    text = (library / "domain.toml").read_text()
    (library / "domain.toml").write_text(re.sub(r'# (.*dates = "mdy")', r"\1", text))
    assert cli("query", "--kb", library, "opened_1(branchid('HB'))")[1] == "1998-03-04\n"


def test_nothing_is_overwritten(cli, library):
    before = {path: path.read_bytes() for path in library.iterdir()}
    for options in (["--write"], ["--out", library / "books.csv"], ["--to-sqlite", library / "books.csv"]):
        status, _, err = cli("inspect", "--kb", library, *options)
        assert (status, "never overwritten" in err) == (2, True)
    assert {path: path.read_bytes() for path in library.iterdir()} == before
