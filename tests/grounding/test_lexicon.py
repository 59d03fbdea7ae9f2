from collections import Counter

from scanner.grounding.lexicon import Lexicon, Pair

PAIRS = [
    ("largest city", "largest city"),
    ("largest river", "largest river"),
    ("smallest city", "smallest city"),
    ("smallest river", "smallest river"),
    ("city", "city"),
    ("river", "river"),
]


def bag(text):
    return Counter(text.split())


def learned():
    pairs = [(f"{filler} {words}", symbols) for words, symbols in PAIRS for filler in ("", "kindly")] * 3
    return Lexicon.learn([Pair(bag(words), [], bag(symbols)) for words, symbols in pairs], {}, [])


def test_a_dropped_word_is_found_and_a_filler_is_not():
    assert learned().dropped(bag("kindly largest city"), bag("largest city")) == []
    assert learned().dropped(bag("kindly largest city"), bag("city")) == ["largest"]


def test_a_word_said_twice_needs_its_symbol_twice():
    assert learned().dropped(bag("largest city largest river"), bag("largest city river")) == ["largest"]


def test_a_symbol_that_no_word_asks_for_is_found():
    assert learned().invented(bag("city"), bag("smallest city")) == ["smallest"]


def test_a_word_calls_for_nothing_in_a_phrase_where_training_left_it_out():
    pairs = [(f"number {noun}", f"count {noun}") for noun in ("city", "river", "lake")] * 20
    pairs += [(noun, noun) for noun in ("city", "river", "lake")] * 20
    pairs += [("number people", "population")] * 3 + [("people", "population")] * 30
    lexicon = Lexicon.learn([Pair(bag(words), [], bag(symbols)) for words, symbols in pairs], {}, [])
    assert lexicon.dropped(bag("number people"), bag("population")) == []
    assert lexicon.dropped(bag("number city people"), bag("city population")) == ["number"]


def test_a_rare_word_calls_for_a_symbol_only_if_no_common_word_accounts_for_it():
    pairs = [*PAIRS * 3, ("boasts largest city", "largest city"), ("major city", "major city")]
    lexicon = Lexicon.learn([Pair(bag(words), [], bag(symbols)) for words, symbols in pairs], {}, [])
    assert lexicon.dropped(bag("boasts major river"), bag("river")) == ["major"]
