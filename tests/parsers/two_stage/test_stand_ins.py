import subprocess
import sys

import numpy as np
import pytest

import scanner
from scanner.parsers.two_stage.stand_ins import SimilarWords, synonyms


def test_a_synonym_stands_in_and_is_shown(tiny):
    result = scanner.load(tiny / "model").ask("inhabitants of Fenn")
    assert result.answer == [300]
    assert result.message == 'took "inhabitants" for "population"'


def test_an_adjective_stands_only_for_the_same_end_and_degree_of_its_scale():
    assert "highest" in synonyms("tallest")
    assert {"lowest", "higher", "longest"}.isdisjoint(synonyms("tallest"))
    assert list(synonyms("without")) == []


def by_initial(word):
    return np.eye(26)[ord(word[0]) - ord("a")]


@pytest.mark.parametrize(
    ("word", "similar"), [("tarns", ["towns"]), ("xylophones", []), ("tiniest", []), ("unused", [])]
)
def test_similar_words_leave_out_what_may_be_an_opposite(word, similar):
    assert SimilarWords(by_initial, ["towns", "area", "used"])(word) == similar


@pytest.fixture(scope="module")
def pretrained(tiny, tiny_encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pretrained")
    options = {"examples": tiny / "examples.jsonl", "config": tiny / "config.toml", "progress": False}
    scanner.train(folder, kb=tiny / "kb", parser="two-stage", encoder=tiny_encoder, **options)
    return folder


def test_a_pretrained_encoder_answers_without_torch(pretrained):
    code = "import sys, scanner\n"
    code += "print(scanner.load(sys.argv[1]).ask('area of Corv').answer, 'torch' in sys.modules)"
    run = subprocess.run([sys.executable, "-c", code, pretrained], capture_output=True, text=True, check=True)
    assert run.stdout == "[30] False\n"


def test_a_similar_word_stands_in_only_if_the_rest_of_the_question_expects_it(pretrained):
    model = scanner.load(pretrained)
    model.parser.similar = lambda word: ["area", "towns"]
    result = model.ask("how many hamlets are on Brel")
    assert (result.answer, result.message) == ([1], 'took "hamlets" for "towns"')
    model.parser.similar = lambda word: ["area"]
    assert model.ask("how many hamlets are on Brel").unplaced == ["hamlets"]
