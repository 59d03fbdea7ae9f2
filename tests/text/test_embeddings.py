import logging

import pytest

from scanner.text.embeddings import SETTING, embedder


def test_a_missing_model_is_reported_once(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv(SETTING, str(tmp_path))
    monkeypatch.setattr(logging.getLogger("scanner"), "propagate", True)
    assert (embedder(), embedder()) == (None, None)
    (record,) = caplog.records
    assert "going on without them" in record.getMessage()


def test_synonyms_are_near_whatever_the_batch():
    if (model := embedder()) is None:
        pytest.skip("needs the word vectors")
    car, vehicle, long = model.embed(["car", "vehicle", "rainfall " * 500])
    assert car @ vehicle > 0.8 > car @ long
    assert car @ car == pytest.approx(1, abs=1e-5)
    assert model.is_word("county") and not model.is_word("countyr")
