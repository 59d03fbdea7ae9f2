import pytest

from scanner.config import Config, RerankConfig, changed
from scanner.config.kernels import KernelsConfig
from scanner.data.examples import examples_of
from scanner.errors import DataError, LimitError
from scanner.funql.reader import parse
from scanner.grounding.linker import Linker
from scanner.parsers.model import Model
from scanner.parsers.parser import Candidate, Interpretation
from scanner.parsers.reranked import RerankedParser, Reranker
from scanner.parsers.two_stage.parser import TwoStageParser
from scanner.rerank.forms import tree_of
from scanner.rerank.ranker import Leaves
from scanner.rerank.trees import Tree
from scanner.training.reranking import learn_reranker

FORMS = {"money": "answer(currency_1(countryid('{}')))", "seat": "answer(capital_1(countryid('{}')))"}


class Undecided(TwoStageParser):
    """It offers both forms for any question."""

    def __init__(self, files):
        self._files = files

    def knows(self, word):
        return True

    def interpret(self, utterances, limit):
        return [
            Interpretation(
                u, [Candidate(parse(form.format(u.question.split()[-1])), 0.5) for form in FORMS.values()]
            )
            for u in utterances
        ]


def test_a_form_has_its_words_and_no_names(world_kb):
    utterance, form = Linker(world_kb).link("capital of Peru"), parse("answer(capital_1(countryid('Peru')))")
    below = Tree("capital_1", ("capital", Tree("countryid")))
    assert tree_of(utterance, form, {1: 0, 2: 11}, world_kb.language, Leaves()) == Tree(
        "ROOT", (Tree("QUESTION", ("capital", "of", "@")), Tree("answer", (below,)))
    )


@pytest.mark.parametrize("kernel", ["ptk", "sk"])
def test_the_kernel_alone_learns_to_choose_a_form(world_kb, kernel, monkeypatch):
    monkeypatch.setattr(RerankedParser, "general", lambda *_: {"parser": 0.0})
    examples = examples_of(
        {"question": f"{word} of {country}", "funql": form.format(country)}
        for word, form in FORMS.items()
        for country in ("Peru", "Japan", "Kenya")
    )
    config = changed(Config(), [{"rerank": {"beam": 2, "answers": False}, "kernels": {"kernel": kernel}}])
    files = learn_reranker(Model(Undecided({}), world_kb), [], examples, config)
    model = Model(RerankedParser(Undecided(files), world_kb, Reranker(RerankConfig(beam=2))), world_kb)
    assert [model.parse(f"{word} of Chile").funql for word in FORMS] == [
        f.format("Chile") for f in FORMS.values()
    ]


@pytest.mark.parametrize(
    ("parser", "beam", "hint"), [("scanner", 0, "beam too"), ("seq2act", 5, "leave out")]
)
def test_a_kernel_that_would_do_nothing_is_refused(parser, beam, hint):
    with pytest.raises(DataError, match=hint):
        KernelsConfig(kernel="sk").check(parser, beam)


def test_the_next_reading_does_not_answer_for_one_that_is_too_large(world_kb, monkeypatch):
    def query(form, usual=world_kb.query):
        if "currency" in str(form):
            raise LimitError("too many rows")
        return usual(form)

    monkeypatch.setattr(world_kb, "query", query)
    monkeypatch.setattr(RerankedParser, "general", lambda *_: {})
    parser = RerankedParser(Undecided({}), world_kb, Reranker(RerankConfig(beam=2)))
    answer = Model(parser, world_kb).ask("money of Chile")
    assert (answer.status, answer.message) == ("error", "too many rows")
