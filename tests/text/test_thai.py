from scanner.text.thai import segmented
from scanner.text.tokens import fold, tokenize

WORDS = set(map(fold, ["มี", "แม่", "น้ำ", "แม่น้ำ", "กี่", "สาย"]))


def words(text):
    return [text[start:end] for _, start, end in segmented(text, tokenize(text), WORDS.__contains__)]


def test_a_run_is_cut_into_the_fewest_known_words():
    assert words("Utah มีแม่น้ำกี่สาย?") == ["Utah", "มี", "แม่น้ำ", "กี่", "สาย"]


def test_a_run_with_an_unknown_word_stays_whole():
    assert words("มีภูเขา") == ["มีภูเขา"]
