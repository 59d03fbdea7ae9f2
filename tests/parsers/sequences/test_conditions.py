from scanner.funql.tree import Call
from scanner.grounding.coverage import Coverage
from scanner.notations import NOTATIONS
from scanner.notations.lambda_calculus import read
from scanner.parsers.sequences.conditions import symbols_of, usages_of, utterance_of
from scanner.text.phrasebook import Phrasebook

LAMBDA = NOTATIONS["lambda"]
BOOK = Phrasebook({"alta": {"ci": "alta:_ci"}, "new alta": {"ci": "new:_ci"}, "oslo": {"ci": "oslo:_ci"}})
PLAIN = read("( _lambda $0 e ( _to $0 oslo:_ci ) )")
DIRECT = read("( _lambda $0 e ( _and ( _direct $0 ) ( _to $0 oslo:_ci ) ) )")


def examples(*pairs):
    return [(utterance_of(question, BOOK), form) for question, form in pairs]


def test_mentions_that_overlap_are_one_word():
    words = utterance_of("Oslo to New Alta", BOOK).words
    assert [(word.text, len(word.referents)) for word in words] == [("oslo", 1), ("to", 0), ("new alta", 2)]


def test_a_form_must_use_each_mention_and_answer_to_each_common_word():
    pairs = [("boats to oslo", PLAIN), ("direct boats to oslo", DIRECT)] * 50 + [("rare to oslo", DIRECT)]
    coverage = Coverage(usages_of({"": examples(*pairs)}, LAMBDA)[""], {})

    def dropped(question, form):
        utterance = utterance_of(question, BOOK)
        return coverage.unplaced(utterance, *symbols_of(form, utterance))

    assert dropped("direct boats to oslo", DIRECT) == []
    assert dropped("direct boats to oslo", PLAIN) == ["direct"]
    assert dropped("boats to oslo from Alta", PLAIN) == ["Alta"]
    assert dropped("boats not to oslo", PLAIN) == ["not"]
    assert dropped("rare boats to oslo", PLAIN) == []


def test_a_named_member_answers_for_the_word_of_its_class():
    pairs = [("ports", Call("all:ci", ())), ("boats", Call("all:boat", ()))] * 50 + [("to oslo", PLAIN)]
    coverage = Coverage(usages_of({"": examples(*pairs)}, NOTATIONS["dcs"])[""], {})
    port, boats = (utterance_of(question, BOOK) for question in ("the port of oslo", "boats of oslo"))
    assert coverage.unplaced(port, *symbols_of(PLAIN, port)) == []
    assert coverage.unplaced(boats, *symbols_of(PLAIN, boats)) == ["boats"]


def test_only_a_word_of_several_domains_is_known_in_the_others():
    questions = {"a": "cheap dogs", "b": "cheap cats", "c": "cheap cats", "d": "boats"}
    usages = usages_of({name: examples((question, PLAIN)) for name, question in questions.items()}, LAMBDA)
    assert list(filter(Coverage(usages["d"], {}).knows, ["cheap", "cats", "boats"])) == ["cheap", "boats"]
