import pytest

from scanner.slots.scoring import count, oracles
from scanner.slots.spans import Span, Tagged, spans_of, tags_of, with_other
from scanner.slots.words import cut


@pytest.mark.parametrize(
    ("tags", "spans"),
    [
        ("B-a I-a O B-b B-b", [(0, 2, "a"), (3, 4, "b"), (4, 5, "b")]),
        ("I-a I-a I-b O I-b", [(0, 2, "a"), (2, 3, "b"), (4, 5, "b")]),
        ("S-a B-a E-a I-a U-to-city", [(0, 1, "a"), (1, 3, "a"), (3, 4, "a"), (4, 5, "to-city")]),
    ],
)
def test_tags_are_read_as_conll_reads_them(tags, spans):
    assert list(spans_of(tags.split())) == spans
    assert list(spans_of(tags_of(spans, 5))) == spans


def test_runs_of_other_words_are_segments():
    assert list(with_other([Span(2, 3, "a")], 4)) == [(0, 2, "O"), (2, 3, "a"), (3, 4, "O")]


def test_f1_and_the_oracle():
    gold = Tagged(tuple("abcde"), (Span(0, 2, "a"), Span(4, 5, "b")))
    guess = (Span(0, 2, "a"), Span(3, 4, "a"), Span(4, 5, "c"))
    counts = count([gold], [guess])
    assert (counts, counts.recall, counts.f1) == ((1, 3, 2), 50, 40)
    assert count([gold], [guess], other=True) == (1, 4, 3)
    assert oracles(gold.spans, [guess, gold.spans], (1, 5)) == [guess, gold.spans]
    assert count([], []).f1 == 0


def test_words_are_cut_as_the_corpus_was():
    def words(text, knows=None):
        return [text[start:end] for start, end in cut(text, knows)]

    text = "“Joe's”, B&B at 7:30 a.m.? 绿茶"
    assert " ".join(words(text)) == "“ Joe 's ” , B&B at 7:30 a.m . ? 绿 茶"
    assert " ".join(words(text, {"a.m.", ","}.__contains__)) == "Joe's , B&B at 7:30 a.m. 绿 茶"
