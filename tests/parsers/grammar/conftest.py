from functools import cache

import pytest

import scanner
from experiments import invented
from scanner.parsers.grammar.parser import GrammarParser
from scanner.parsers.model import Model
from scanner.text.embeddings import SETTING


@pytest.fixture(autouse=True)
def no_vectors(monkeypatch):
    monkeypatch.setenv(SETTING, "off")


@pytest.fixture(scope="session")
def made_up(tmp_path_factory, environment):
    """Gives the grammar parser's model of one of the made-up knowledge bases."""

    @cache
    def model(name, style="sqlite"):
        kb = scanner.open_kb(invented.write_kb(name, tmp_path_factory.mktemp(name) / "kb", style))
        return Model(GrammarParser(kb), kb)

    return model


@pytest.fixture(scope="session")
def world(world_kb):
    return Model(GrammarParser(world_kb), world_kb)
