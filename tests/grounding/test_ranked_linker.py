import pytest

import scanner
from scanner.errors import LimitError
from scanner.grounding.ranked_linker import EntityLink, RankedLinker, word_counts

QUESTION = "what language do they speak in new arra"


@pytest.fixture
def kb(tmp_path):
    facts = "s|p|o\nnew arra|speaks|erse\narra|speaks|norn\nlanguage|sung_by|they\nin|sung_by|they\n"
    (tmp_path / "facts.txt").write_text(facts)
    return scanner.open_kb(tmp_path / "facts.txt")


def mentions(utterance):
    return {
        utterance.typed(word): [(r.form.args[0].value, *r.subjects) for r in word.referents]
        for word in utterance.words
        if word.referents
    }


def test_rare_words_make_the_likeliest_name(kb):
    counts = word_counts(["what language do they speak in"] * 400 + ["new"] * 20)
    found = mentions(RankedLinker(kb, counts).link(QUESTION))
    assert found == {"new arra": [("new arra", "link 0.9"), ("arra", "link 0.02")]}


def test_part_of_a_name_will_do(kb):
    assert mentions(RankedLinker(kb, {}).link("what is new")) == {"new": [("new arra", "link 0.99")]}


def test_given_links_replace_its_own(kb):
    links = [EntityLink(5, 13, "language", 1), EntityLink(35, 39, "arra", 3), EntityLink(0, 4, "gone", 99)]
    utterance = RankedLinker(kb, {}, {QUESTION: links}).link(QUESTION)
    assert mentions(utterance) == {"language": [("language", "link 0.1")], "arra": [("arra", "link 0.5")]}
    assert " ".join(word.text for word in utterance.words) == QUESTION


def test_a_long_question_is_refused(kb):
    with pytest.raises(LimitError):
        RankedLinker(kb, {}).link("arra " * 200)
