import shutil
from xml.etree import ElementTree

import pytest

import scanner
from scanner.archives import pack


@pytest.fixture
def zipped(tiny, tmp_path):
    pack(tiny / "model", tmp_path / "towns.zip")
    return tmp_path / "towns.zip"


def test_a_zip_answers_and_is_drawn_from_the_command_line(zipped, tmp_path, cli):
    status, out, _ = cli("ask", "towns on Arra", "--model", zipped, "--svg", tmp_path / "trees.svg")
    assert (status, "Dunn" in out) == (0, True)
    texts = {text.text for text in ElementTree.parse(tmp_path / "trees.svg").findall(".//{*}text")}
    assert {"Ungrounded", "Arra", "Grounded", "islandid('Arra')"} <= texts


def test_an_answer_shows_itself_in_a_notebook(zipped):
    model = scanner.load(zipped)
    answer = model.ask("towns on Arra")
    assert "<td>Dunn</td>" in answer._repr_html_() and answer._repr_html_().endswith(answer._repr_svg_())
    assert model.ask("???")._repr_svg_() is None


def test_the_folder_itself_may_be_in_the_zip(tiny, tmp_path):
    archive = shutil.make_archive(tmp_path / "whole", "zip", tiny, "model")
    assert scanner.load(archive).ask("area of Brel").answer == [20]


def test_lessons_outlive_the_cache(zipped, tmp_path, monkeypatch):
    scanner.Teacher(scanner.load(zipped)).word("burgs", "town")
    monkeypatch.setenv("SCANNER_CACHE", str(tmp_path / "another"))
    assert scanner.load(zipped).ask("burgs on Brel").answer == ["Fenn"]


def test_other_files_are_refused(tiny, zipped, tmp_path):
    zipped.write_bytes(zipped.read_bytes()[:-100])
    with pytest.raises(scanner.ScannerError, match="cannot unzip"):
        scanner.load(zipped)
    pack(tiny / "kb", zipped)
    with pytest.raises(scanner.ScannerError, match="not a zipped model"):
        scanner.load(zipped)
