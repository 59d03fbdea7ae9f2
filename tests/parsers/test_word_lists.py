import pytest

import scanner


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    (folder / "疾病.txt").write_text("\ufeff偏头痛\t120\r\n\r\n 2型糖尿病 \r\n不是她\r\n疼\r\n", "utf-8")
    (folder / "symptom.txt").write_text("头痛\n偏头痛\nChest pain\n", "utf-8")
    scanner.from_word_lists(folder, folder / "model")
    return scanner.load(folder / "model")


def test_the_longest_term_wins_and_keeps_all_its_types(model):
    parse = model.parse("偏头痛和2型糖尿病")
    spans = [(segment.start, segment.end, sorted(segment.types)) for segment in parse.segments]
    assert spans == [(0, 3, ["symptom", "疾病"]), (4, 9, ["疾病"])]
    assert parse.frame == {"symptom": ["偏头痛"], "疾病": ["偏头痛", "2型糖尿病"]}


def test_the_frame_has_the_listed_spelling(model):
    assert model.parse("I have had CHEST PAIN for 3 days").frame == {"symptom": ["Chest pain"]}


@pytest.mark.parametrize("text", ["不是她", "很疼", "120", "", "头" * 500])
def test_ordinary_words_and_single_characters_are_no_terms(model, text):
    assert model.parse(text).status == "not_understood"


def test_word_lists_do_not_pretend_to_answer(model):
    assert model.ask("头痛").status == "error"


def test_a_folder_with_no_lists_is_refused(tmp_path):
    with pytest.raises(scanner.ScannerError, match="found no terms"):
        scanner.from_word_lists(tmp_path)
