"""The grammar parser, from a question to ranked candidates."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import msgspec
from msgspec.structs import replace

from scanner.errors import DataError
from scanner.grounding.utterance import Utterance, Word
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.grammar import entries
from scanner.parsers.grammar.chart import Chart
from scanner.parsers.grammar.explanation import entry_of, explain, leaves
from scanner.parsers.grammar.gaps import find_gaps, orderings
from scanner.parsers.grammar.joins import Graph
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import Category, Phrase, Rank
from scanner.parsers.grammar.placing import Placer
from scanner.parsers.grammar.preprocessor import Preprocessor, Sentence
from scanner.parsers.grammar.reranker import Reading, rerank, with_confidences
from scanner.parsers.grammar.rules import GRAMMAR
from scanner.parsers.grammar.search import PLACED, search
from scanner.parsers.grammar.state import State
from scanner.parsers.grammar.weights import DEFAULTS, Weights
from scanner.parsers.parser import Candidate, Interpretation

WEIGHTS = "grammar.json"
MIN_CONFIDENCE = 0.2
_MIN_ALTERNATIVE = 0.005
_DOUBTFUL = frozenset(
    [
        "vector_near",
        "vector_fair",
        "vector_far",
        "abbreviated",
        "skip_odd_verb",
        "skip_name",
        "unknown_text",
        "name_ordinary",
    ]
)


class GrammarParser:
    """`files` may hold trained weights, as `grammar.json`, and lexicons, whose names end in `lexicon.tsv`."""

    name = "grammar"

    def __init__(self, kb: KnowledgeBase, files: Mapping[str, bytes] = {}) -> None:
        self.kb, self._files = kb, files
        self.weights = Weights(DEFAULTS)
        if WEIGHTS in files:
            self.weights.update(msgspec.json.decode(files[WEIGHTS], type=dict[str, float]))
        self.lexicon = Lexicon(Graph(kb))
        self.preprocessor = Preprocessor(self.lexicon)
        self._placer = Placer(self.lexicon, self.weights)
        for name in sorted(name for name in files if name.endswith(entries.SUFFIX)):
            try:
                entries.add_entries(self.preprocessor, self.weights, name, files[name].decode("utf-8-sig"))
            except UnicodeDecodeError:
                raise DataError(f"{name} is not UTF-8 text: save it as UTF-8") from None

    def knows(self, word: str) -> bool:
        """Always: this parser weighs misspelled names against its other readings itself."""
        return True

    def files(self) -> Mapping[str, bytes]:
        changed = {
            name: weight for name, weight in sorted(self.weights.items()) if weight != DEFAULTS.get(name, 0.0)
        }
        return {**self._files, WEIGHTS: msgspec.json.encode(changed)}

    def interpret(self, utterances: Sequence[Utterance], limit: int) -> list[Interpretation]:
        return [
            self._interpret(utterance, limit) if utterance.words else Interpretation(utterance)
            for utterance in utterances
        ]

    def states(self, sentence: Sentence) -> tuple[list[State], list[int]]:
        """The complete readings before reranking, and the tokens that fit into no phrase or stopped them all."""
        gaps = find_gaps(sentence, self.weights)
        ordered = [
            Phrase(
                first.start,
                end,
                Category.CONDITION,
                tuple(replace(s, rank=Rank(s.high)) for s in first.senses),
                operator="order",
            )
            for first, end in orderings(sentence.entries)
            if first.senses
        ]
        chart = Chart(GRAMMAR, self.lexicon, self.weights, [*sentence.entries, *ordered], gaps)
        opening = {entry.operator for entry in sentence.entries if entry.start == 0}
        states, furthest = search(
            chart,
            gaps,
            self._placer,
            self.weights,
            State(yes_no="yes_no" in opening and "ask" not in opening),
        )
        whole = [p for found in chart.ending for p in found if p.category in PLACED]
        loose = sentence.uncovered([*whole, *(part for found in gaps for gap in found for part in gap.parts)])
        loose = [at for at in loose if not self.lexicon.wording.operators.get(sentence.words[at])] or loose
        return states, [] if states else loose or [furthest][: len(sentence.words) - furthest]

    def _interpret(self, utterance: Utterance, limit: int) -> Interpretation:
        sentence = self.preprocessor.read(utterance.question)
        if unknown := sentence.uncovered():
            return Interpretation(utterance, unplaced=[sentence.typed(at, at + 1) for at in unknown])
        states, loose = self.states(sentence)
        readings = with_confidences(rerank(self.lexicon, self.weights, states), self.weights)
        if not readings or readings[0].confidence < MIN_CONFIDENCE:
            return Interpretation(utterance, unplaced=_unplaced(sentence, loose))
        best, *others = readings
        candidates = [
            Candidate(best.form, best.confidence, *explain(best.form, best.state, sentence, self.kb.language))
        ]
        candidates += [
            Candidate(other.form, other.confidence)
            for other in others
            if other.confidence >= _MIN_ALTERNATIVE
        ]
        return Interpretation(
            self._as_read(sentence, best), candidates[:limit], corrected=_corrected(sentence, best)
        )

    def _as_read(self, sentence: Sentence, reading: Reading) -> Utterance:
        """The names that a reading uses, so that the model can offer their namesakes."""
        words = []
        for phrase, sense in reading.state.used:
            if sense and sense.tests and sense.tests[0].operator == "is":
                entry = entry_of(phrase, sense)
                known = self.preprocessor.mentions.referents
                referents = tuple(
                    known[form] for test in sense.tests for form in test.operands if form in known
                )
                guessed = not {"name_partial", "name_misspelled"}.isdisjoint(sense.features)
                span = (sentence.tokens[entry.start].start, sentence.tokens[entry.end - 1].end)
                words.append(Word(entry.operator, *span, referents[:1] * (len(referents) == 1), guessed))
        return Utterance(sentence.question, tuple(words))


def _corrected(sentence: Sentence, reading: Reading) -> list[tuple[str, str]]:
    """The typos that were mended, and the words that were taken for others by their vectors."""
    found = [
        (sentence.typed(at, at + 1), word)
        for at, word in enumerate(sentence.words)
        if word != sentence.tokens[at].text
    ]
    for phrase, sense in reading.state.used:
        if sense and any(name.startswith("vector") for name in sense.features):
            entry = entry_of(phrase, sense)
            meant = sense.step.entry.nouns(sense.step.name)[0] if sense.step else sense.name.replace("_", " ")
            found.append((sentence.typed(entry.start, entry.end), meant))
    return found


def _unplaced(sentence: Sentence, loose: list[int]) -> list[str]:
    """The words that were only guessed at; failing those, the one at which every reading stopped."""
    plain = (
        e
        for e in sentence.entries
        if _DOUBTFUL.isdisjoint(e.features)
        and e.category is not Category.TEXT
        and (not e.senses or any(_DOUBTFUL.isdisjoint(s.features) for s in e.senses))
    )
    doubtful = sentence.uncovered(plain) or loose
    return [sentence.typed(at, at + 1) for at in doubtful]
