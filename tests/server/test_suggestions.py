import pytest

import scanner
from scanner.server.suggestions import suggest


@pytest.fixture
def model(tmp_path, monkeypatch):
    """One table, whose rows have no names."""
    monkeypatch.setenv("SCANNER_EMBEDDINGS", "off")
    rows = "".join(f"{('North', 'South')[row % 2]},{row * 7 % 5}.5\n" for row in range(12))
    (tmp_path / "sales.csv").write_text(f"region,amount\n{rows}")
    return scanner.load(kb=tmp_path / "sales.csv")


def test_a_table_without_names_gets_a_question_by_category(model):
    assert "What is the average amount by region?" in suggest(model)


def test_a_question_that_is_answered_wrongly_is_not_offered(model, monkeypatch):
    count = model.ask("How many sales are there?")
    monkeypatch.setattr(model, "ask", lambda question: count)
    assert suggest(model) == ["How many sales are there?"]
