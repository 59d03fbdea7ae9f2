import subprocess
import sys

import numpy as np
import pytest

import scanner
from scanner.parsers.two_stage.stand_ins import StandIns


def test_a_synonym_stands_in_and_is_shown(tiny):
    result = scanner.load(tiny / "model").ask("inhabitants of Fenn")
    assert result.answer == [300]
    assert result.message == 'took "inhabitants" for "population"'


def test_an_adjective_stands_only_for_the_same_end_and_degree_of_its_scale():
    stand_ins = StandIns([], (), None)
    assert "highest" in stand_ins("tallest")
    assert {"lowest", "higher", "longest"}.isdisjoint(stand_ins("tallest"))
    assert list(stand_ins("without")) == []


def test_a_hint_never_stands_for_a_class():
    assert "city" in StandIns([], (), None)("reside")
    assert "city" not in StandIns([], {"city"}, None)("reside")


def by_initial(word):
    return np.eye(26)[ord(word[0]) - ord("a")]


@pytest.mark.parametrize(
    ("word", "similar"), [("tarns", ["towns"]), ("xylophones", []), ("tidiest", []), ("unused", [])]
)
def test_similar_words_leave_out_what_may_be_an_opposite(word, similar):
    assert list(StandIns(["towns", "area", "used"], (), by_initial)(word)) == similar


def test_a_pretrained_encoder_trains_on_a_kb_and_answers_without_torch(tiny, tiny_encoder, tmp_path):
    options = {"examples": tiny / "examples.jsonl", "config": tiny / "config.toml", "progress": False}
    scanner.train(tmp_path, kb=tiny / "kb", encoder=tiny_encoder, **options)
    code = """import sys, scanner
model = scanner.load(sys.argv[1])
(found,) = model.parser.neural.interpret([model.linker.link("area of Corv")], 1)
print(model.kb.query(found.candidates[0].form).answer, "torch" in sys.modules)"""
    run = subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True, text=True, check=True)
    assert run.stdout == "[30] False\n"
