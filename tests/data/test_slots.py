import json

import pytest

from scanner.data.slots import read_corpus, read_tagged
from scanner.errors import DataError

WORDS, SPANS = ("cheap", "food", "in", "New", "York"), ((0, 1, "Price"), (3, 5, "City"))
TAGS = ("B-Price", "O", "O", "B-City", "I-City")
TEXT = "cheap food in New York"


def rows(shape, end="\n"):
    return end.join(shape.format(n=n, w=w, t=t) for n, (w, t) in enumerate(zip(WORDS, TAGS, strict=True), 1))


def read(tmp_path, content):
    (tmp_path / "file").write_bytes(content.encode())
    return read_tagged(tmp_path / "file")


@pytest.mark.parametrize(
    "content",
    [
        rows("{w}\t{t}"),
        rows("{t}\t{w}") + "\n\n\n",
        "\ufeff" + rows(" {w}  {t} ", "\r\n"),
        "-DOCSTART- -X- -X- O\n\n" + rows("{w} NN I-NP {t}"),
        "# text = x\n" + rows("{n}\t{w}\t{t}\t") + "\n\t\t\n",
        "Word,Tag\n" + rows("{w},{t}") + "\n,\n",
        "Requests,\n\n,Token,POS,NER_tag,Remarks\n" + rows("{n},{w},NN,{t},"),
        rows("{w}, {t}"),
        rows('"{t}";"{w}"'),
        rows('"{w}"\t"{t}"\tchecked'),
        rows("{w} {t}").replace("I-City", "I-city"),
        json.dumps({"tokens": WORDS, "tags": TAGS}),
        json.dumps({"tokens": WORDS, "spans": SPANS}),
        json.dumps({"text": TEXT, "label": [[13, 22, "City"], [0, 5, "Price"]]}),
        json.dumps({"Question": TEXT, "spans": [{"start": 0, "end": 6, "label": "Price"}, [14, 22, "City"]]}),
    ],
)
def test_every_format_gives_the_same_sentence(tmp_path, content):
    assert [sentence[:2] for sentence in read(tmp_path, content)] == [(WORDS, SPANS)]


@pytest.mark.parametrize(
    "content",
    [
        "Sentence #,Word,Tag\nSentence: 1,a,O\n,b,O\nSentence: 2,c,O",
        "word;tag;sent_id\na;O;x\nb;O;x\nc;O;y",
        "7,a,O\n7,b,O\n8,c,O",
        "1 a O\n2 b O\n1 c O",
    ],
)
def test_a_column_may_say_where_sentences_end(tmp_path, content):
    assert [sentence.words for sentence in read(tmp_path, content)] == [("a", "b"), ("c",)]


def test_words_that_look_like_tags_or_comments_stay_words(tmp_path):
    assert read(tmp_path, "O\tO\n#\tB-a\n\nU-turn\tO\nok\tO")[0][:2] == (("O", "#"), ((1, 2, "a"),))


def test_a_label_has_one_spelling(tmp_path):
    (sentence,) = read(tmp_path, "a B-city\nb B-City\nc B-City")
    assert {span.label for span in sentence.spans} == {"City"}


def test_a_span_may_end_within_a_word_at_a_digit_or_sign(tmp_path):
    (sentence,) = read(tmp_path, '{"text": "at 7pm", "spans": [[3, 4, "Hour"]]}')
    assert sentence == (("at", "7", "pm"), ((1, 2, "Hour"),), "at 7pm")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n", "has no examples"),
        ("a\tO\nb\n", "line 2: expected a word and a tag"),
        ("a\tO\nb\tCity\n", "line 2: expected a word and a tag"),
        ("a\tO\n" * 501, "the limit is 500"),
        ('{"tokens": ["a"], "tags": ["O", "O"]}', "1 words but 2 tags"),
        ('{"tokens": ["a"], "tags": [0]}', "0 is not a tag"),
        ('{"text": "ab cd"}', "needs"),
        ('{"text": "ab cd", "spans": [[0, 5, "x"], [3, 5, "y"]]}', "overlap"),
        ('{"text": "ab cd", "spans": [[3, 9, "x"]]}', "outside"),
        ('{"text": "ab cd", "spans": [[0, 1, "x"]]}', "cuts through a word"),
        ('{"text": "ab cd", "spans": [{"start": 0, "end": 2, "label": "x", "text": "cd"}]}', "not 'cd'"),
    ],
)
def test_faults_are_named(tmp_path, content, message):
    with pytest.raises(DataError, match=message):
        read(tmp_path, content)


def test_snips(shared_data):
    shared_data("snips")
    corpus = read_corpus("snips")
    assert list(map(len, corpus)) == [13_084, 700, 700]
    assert len({span.label for sentence in corpus.train for span in sentence.spans}) == 39


def test_mit_restaurant(shared_data):
    shared_data("mit-restaurant")
    assert [sum(len(s.spans) for s in part) for part in read_corpus("mit-restaurant")] == [15_363, 0, 3_151]
