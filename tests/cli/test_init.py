import io
import re

import pytest

from scanner.config import Config
from scanner.config.parsers import KINDS
from scanner.config.text import config_text
from scanner.data.defaults import settings
from scanner.survey import MULTILINGUAL_ENCODER
from scanner.training.jobs import TRAINERS


def test_every_parser_has_a_trainer():
    assert KINDS.keys() == TRAINERS.keys()


@pytest.mark.parametrize("parser", KINDS)
def test_a_config_means_the_same_with_every_line_switched_on(parser, tmp_path):
    usual = settings(parser=parser)
    text = config_text(usual, usual, ["A heading\nparser = 1"])
    assert all(f"[{title}]" in text for title in KINDS[parser].sections)
    top, _, rest = text.partition("\n[")
    for content in (text, top + "\n[" + re.sub(r"(?m)^# (?!.*\.\.\.$)", "", rest)):
        (tmp_path / "scanner.toml").write_text(content)
        assert settings(given=tmp_path / "scanner.toml") == usual


@pytest.mark.parametrize(
    ("content", "parser", "note"),
    [
        ("question,funql\nlist the islands,island(all)\n", "scanner", "1 with a form"),
        ("question,funql\nlist the isles,isle(all)\n", "scanner", "does not fit the KB"),
        ("cheap B-Price\nsushi B-Dish\n", "slots", "Dish, Price"),
        ("# ::snt It rains\n(r / rain-01)\n", "graph", "1 of them are trees"),
    ],
)
def test_without_a_terminal_it_goes_by_the_data(tiny, tmp_path, cli, content, parser, note):
    (examples := tmp_path / "my examples.txt").write_text(content)
    given = ["init", "--kb", tiny / "kb", "--examples", examples, "--out", tmp_path / "c.toml"]
    status, out, err = cli(*given)
    assert status == 0
    assert note in err
    assert f"--examples '{examples}'" in out
    assert settings(given=tmp_path / "c.toml").parser == parser
    assert "exists already" in cli(*given)[2]


def test_at_a_terminal_it_asks(tiny, tmp_path, cli, monkeypatch):
    (examples := tmp_path / "examples.csv").write_text("question,answer\nwie viele Inseln gibt es,3\n")
    typed = io.StringIO(f"{tiny / 'kb'}\n{examples}\n99\nseq2act\n2\ny\n")
    typed.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", typed)
    monkeypatch.chdir(tmp_path)
    status, _, err = cli("init")
    assert status == 0
    assert "Type a number from 1 to" in err
    config = settings(given=tmp_path / "scanner.toml")
    assert (config.parser, config.encoder.name) == ("seq2act", MULTILINGUAL_ENCODER)
    assert config.training.logs == str(tmp_path / "logs") != Config().training.logs


def test_examples_of_no_kind(tmp_path, cli):
    (tmp_path / "notes.txt").write_text("just some words\n")
    status, _, err = cli("init", "--examples", tmp_path / "notes.txt", "--out", tmp_path / "c.toml")
    assert status == 2
    assert "as slots" in err
    assert not (tmp_path / "c.toml").exists()


def test_a_faulty_file_gets_only_the_error_of_its_own_kind(tmp_path, cli):
    (tmp_path / "examples.csv").write_text("question,funql\n,all\n")
    _, _, err = cli("init", "--examples", tmp_path / "examples.csv", "--out", tmp_path / "c.toml")
    assert err.rstrip().endswith("line 2: there is no question")
