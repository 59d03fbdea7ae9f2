import pytest

import scanner
from scanner.data.datasets import DataSet
from scanner.data.examples import Example
from scanner.errors import DataError
from scanner.evaluation import scoring

QUESTIONS = [Example("area of Corv", answer=[30])] * 10


@pytest.mark.parametrize(("dev", "warned"), [([], True), (QUESTIONS, False)])
def test_a_dev_part_that_was_learned_is_said_to_be(tiny, monkeypatch, caplog, dev, warned):
    monkeypatch.setattr(scoring, "read_data_set", lambda name: DataSet(name, QUESTIONS, [], dev))
    model = scanner.load(tiny / "model")
    assert scoring.evaluate(model, "islands", None, "dev", links=True).scores["denotation_accuracy"] == 100
    assert ("too high" in caplog.text) is warned
    with pytest.raises(DataError, match="has no test part"):
        scoring.evaluate(model, "islands", None, "test", links=True)
