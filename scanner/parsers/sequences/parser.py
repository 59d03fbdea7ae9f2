"""The decoder as a parser of FunQL. A form must be well-typed, and account for the whole question."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import msgspec
from msgspec import Struct

from scanner.errors import ScannerError
from scanner.funql.language import Language
from scanner.funql.tree import Form
from scanner.grounding.coverage import Coverage, Usage
from scanner.grounding.utterance import Utterance
from scanner.parsers.parser import Candidate, Interpretation
from scanner.parsers.sequences.decoder import Decoder, Reading, Trained
from scanner.parsers.sequences.inputs import Mention, Question
from scanner.parsers.two_stage.inputs import concept_labels, word_features
from scanner.parsers.two_stage.stand_ins import StandIns
from scanner.transition.sequences.system import CONSTANT, Action, Setting, graph_of, make_system
from scanner.transition.symbols import Name, inventory, label_stems, name_of
from scanner.transition.tree_system import oracle

WORDING_FILE = "wording.json"


class Wording(Struct, frozen=True):
    """The symbols that training met, and the words that call for them."""

    symbols: list[Name]
    usage: Usage


def question_of(utterance: Utterance) -> Question:
    """A mention is known only by its type and classes, so new entities need no training."""
    mentions = [
        Mention(at, at + 1, Action(CONSTANT, r.symbol, str(r.form)), tuple(f"@{s}" for s in r.subjects))
        for at, word in enumerate(utterance.words)
        for r in word.referents
    ]
    words = utterance.words
    return Question([word.text for word in words], list(map(word_features, words)), mentions)


def nodes_of(form: Form, language: Language) -> Iterator[Form]:
    """A form's parts down to its leaves, parents first."""
    return (action.node for action in oracle(form, language) if action.node is not None)


class SequenceParser:
    def __init__(self, name: str, files: Mapping[str, bytes], language: Language) -> None:
        self.name, self._files, self._language = name, files, language
        trained, wording = Trained.of(files), msgspec.json.decode(files[WORDING_FILE], type=Wording)
        self.search = trained.settings.search
        self.system = make_system(name, Setting("funql", trained.settings, language, files=files))
        self.decoder = Decoder(files, trained, self.system)
        symbols = inventory(language, wording.symbols)
        self._symbols = {(symbol.name, symbol.arity): symbol for symbol in symbols}
        # The decoder has no action for a symbol that training lacked, so its label's words stay unknown.
        learned = set(wording.symbols)
        labels = concept_labels([symbol for key, symbol in self._symbols.items() if key in learned])
        classes = {word for symbol in symbols if symbol.shape == "class" for word in label_stems(symbol)}
        self.coverage = Coverage(wording.usage, labels, StandIns((), classes, None))
        self.knows = self.coverage.knows

    def files(self) -> Mapping[str, bytes]:
        return self._files

    def interpret(self, utterances: Sequence[Utterance], limit: int) -> list[Interpretation]:
        checked = list(map(self.coverage.in_known_words, utterances))
        unplaced = [unknown for _, unknown, _ in checked]
        candidates: list[list[Candidate]] = [[] for _ in utterances]
        waiting = {n: known for n, (known, unknown, _) in enumerate(checked) if known.words and not unknown}
        for width, margin, floor in self.search.rounds():
            questions = list(map(question_of, waiting.values()))
            found = self.decoder.readings(questions, width, margin, floor)
            for (number, utterance), readings in zip(waiting.items(), found, strict=True):
                candidates[number], unplaced[number] = self._covering(utterance, readings)
            waiting = {number: utterance for number, utterance in waiting.items() if not candidates[number]}
        return [
            Interpretation(utterance, candidates[number][:limit], unplaced[number], checked[number][2])
            for number, utterance in enumerate(utterances)
        ]

    def _covering(
        self, utterance: Utterance, readings: Sequence[Reading]
    ) -> tuple[list[Candidate], list[str]]:
        """The readings that account for every word; failing that, the words that the best one drops."""
        candidates: list[Candidate] = []
        unplaced: list[str] = []
        for form, probability, _ in readings:
            nodes = list(nodes_of(form, self._language))
            symbols = [self._symbols.get(name_of(node, self._language)) for node in nodes]
            known = [symbol for symbol in symbols if symbol]
            if len(known) < len(symbols) or not self._is_typed(form, [symbol.name for symbol in known]):
                continue
            constants = [node for node, symbol in zip(nodes, known, strict=True) if symbol.role == "mention"]
            dropped = self.coverage.unplaced(utterance, Counter(s.concept for s in known[1:]), constants)
            if dropped == []:
                candidates.append(
                    Candidate(form, probability, graph=None if candidates else graph_of(self.system, form))
                )
            unplaced = unplaced or dropped or []
        return candidates, [] if candidates else unplaced

    def _is_typed(self, form: Form, names: Sequence[str]) -> bool:
        try:
            return names[0] == "answer" and "answer" not in names[1:] and bool(self._language.type_of(form))
        except ScannerError:
            return False
