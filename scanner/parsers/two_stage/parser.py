"""From linked questions to grounded forms, each with the ungrounded tree behind it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from scanner.config import SearchConfig
from scanner.errors import ModelError
from scanner.funql.language import Language
from scanner.funql.tree import Call, Form
from scanner.grounding.coverage import Coverage, OpenCoverage, Usage
from scanner.grounding.reach import Limits, Reach
from scanner.grounding.utterance import Utterance
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.parser import Candidate, Interpretation, Link
from scanner.parsers.two_stage.decoder import Decoder, Network
from scanner.parsers.two_stage.inputs import Inputs, Question, concept_labels
from scanner.parsers.two_stage.stand_ins import StandIns
from scanner.transition.scope import Scope
from scanner.transition.search import Hypothesis, beam_search
from scanner.transition.symbols import Name, inventory, label_stems
from scanner.transition.tree_system import State, TreeSystem, build

A = TypeVar("A")
B = TypeVar("B")
NO_WORD = "_"
_BATCH = 64
_LOWEST_SCORE = -30.0


class Trained(Struct, frozen=True):
    """What training found, beside the weights."""

    features: list[str]
    symbols: list[Name]
    usage: Usage
    search: SearchConfig
    reach: Limits | None = None
    """In an open domain, how far from a mention a form may go."""
    parsimony: float = 0.0


class TwoStageParser:
    name = "scanner"
    explained = 1
    """How many of a question's candidates come with their ungrounded trees."""

    def __init__(
        self,
        files: Mapping[str, bytes],
        language: Language,
        kb: KnowledgeBase | None = None,
        alone: bool = True,
    ) -> None:
        """An open-domain parser needs the `kb`, whose facts give each question its relations.

        One that is not `alone` leaves unknown words to the grammar parser, which weighs their senses.
        """
        self._files = files
        trained = msgspec.json.decode(files["parser.json"], type=Trained)
        self.search, self._parsimony = trained.search, trained.parsimony
        self.system = TreeSystem(language, inventory(language, trained.symbols), scoped=bool(trained.reach))
        if trained.reach and kb is None:
            raise ModelError("an open-domain parser needs its knowledge base")
        self.reach = Reach(kb, trained.reach) if kb and trained.reach else None
        self.inputs = Inputs(self.system, trained.features, trained.symbols)
        self.network = Network(files, self.inputs)
        classes = {word for s in self.system.symbols if s.shape == "class" for word in label_stems(s)}
        encoded = self.network.encoded if self.network.encoder else None
        self.coverage = (OpenCoverage if trained.reach else Coverage)(
            trained.usage,
            concept_labels(self.system.symbols),
            StandIns(trained.usage.spellings.values(), classes, encoded) if alone else lambda _: (),
        )
        self.knows = self.coverage.knows

    def files(self) -> Mapping[str, bytes]:
        return self._files

    def interpret(self, utterances: Sequence[Utterance], limit: int) -> list[Interpretation]:
        results: list[Interpretation] = []
        readable: dict[int, Utterance] = {}
        for number, utterance in enumerate(utterances):
            known, unknown, corrected = self.coverage.in_known_words(utterance)
            results.append(Interpretation(utterance, (), unknown, corrected))
            if known.words and not unknown:
                readable[number] = known
        # A wider search is tried only where the usual one found nothing that accounts for every word.
        for width, margin, floor in self.search.rounds():
            # Questions of like length pad each other least, and finish at about the same step.
            order = sorted(readable, key=lambda number: len(readable[number].words))
            batches = [[readable[n] for n in order[at : at + _BATCH]] for at in range(0, len(order), _BATCH)]
            found = _each(partial(self._searched, width, margin, floor, limit), batches)
            for number, (candidates, unplaced) in zip(order, chain.from_iterable(found), strict=True):
                results[number] = Interpretation(
                    utterances[number], candidates, unplaced, results[number].corrected
                )
                if candidates:
                    del readable[number]
        for number, utterance in readable.items():
            if self.search.wide_beam and not (results[number].unplaced or self.reach):
                results[number] = replace(results[number], unplaced=self._unplaced(utterance))
        return results

    def _searched(
        self, width: int, margin: float, floor: float, limit: int, batch: Sequence[Utterance]
    ) -> list[tuple[list[Candidate], list[str]]]:
        decoder = Decoder(self.network, list(map(self.question, batch)))
        found = beam_search([self.system.start()] * len(batch), decoder, width, margin, floor)
        return [
            self._covering(batch[at], decoder, at, hypotheses, limit) for at, hypotheses in enumerate(found)
        ]

    def _unplaced(self, utterance: Utterance) -> list[str]:
        """The words dropped by the best reading that drops any, however unlikely it is."""
        decoder, search = Decoder(self.network, [self.question(utterance)]), self.search
        (found,) = beam_search([self.system.start()], decoder, 2 * search.beam, -_LOWEST_SCORE, _LOWEST_SCORE)
        dropped = (self._covering(utterance, decoder, 0, [hypothesis], 1)[1] for hypothesis in found)
        return next(filter(None, dropped), [])

    def question(self, utterance: Utterance) -> Question:
        scope = Scope(self.system, utterance, self.reach.paths(utterance)) if self.reach else None
        return self.inputs.question(utterance, scope)

    def _covering(
        self,
        utterance: Utterance,
        decoder: Decoder,
        source: int,
        hypotheses: list[Hypothesis[State]],
        limit: int,
    ) -> tuple[list[Candidate], list[str]]:
        """The hypotheses that account for every word; failing that, the words that the best one drops."""
        symbols, slots = self.system.symbols, decoder.questions[source].slots
        candidates: list[Candidate] = []
        unplaced: list[str] = []
        ceiling = 1.0
        for hypothesis in sorted(hypotheses, key=lambda h: self._parsimony * h.state.nodes - h.score):
            steps = hypothesis.history()
            nodes: list[Name | Form] = [("answer", 1)]
            names, constants = [], []
            for step in steps:
                symbol = symbols[decoder.symbols[source][step.action]]
                if symbol.role != "mention":
                    nodes.append((symbol.name, symbol.arity))
                else:
                    slot = slots[step.action - self.system.shared]
                    nodes.append(slot.form)
                    constants.append(slot.form)
                names.append(symbol.concept)
            dropped = self.coverage.unplaced(utterance, Counter(names), constants)
            if dropped != []:
                unplaced = unplaced or dropped or []
                continue
            form = build(nodes)
            if any(form == other.form for other in candidates):
                continue
            # A longer form that was passed over for a shorter one is no surer than that.
            confidence = ceiling = min(math.exp(hypothesis.score), ceiling)
            if len(candidates) < self.explained:
                words = [decoder.word(source, step) for step in steps]
                candidates.append(self._explained(form, confidence, utterance, nodes, words))
            else:
                candidates.append(Candidate(form, confidence))
            if len(candidates) == limit:
                break
        return candidates, [] if candidates else unplaced

    def _explained(
        self, form: Form, confidence: float, utterance: Utterance, nodes: list[Name | Form], words: list[int]
    ) -> Candidate:
        """The ungrounded tree keeps the domain-general symbols, and has words in place of the others."""
        ungrounded, links = nodes[:1], []
        for place, (node, position) in enumerate(zip(nodes[1:], words, strict=True), start=1):
            name, arity = node if isinstance(node, tuple) else (str(node), 0)
            if isinstance(node, tuple) and self.system.symbols[self.system.numbers[node]].role == "general":
                ungrounded.append(node)
                continue
            word = utterance.words[position - 1] if position else None
            typed = utterance.typed(word) if word else NO_WORD
            text = "_".join(word.text.replace(",", "").split()) if word else NO_WORD
            ungrounded.append((text, arity) if arity else Call(text))
            links.append(Link(typed, name, place, (word.start, word.end) if word else None))
        return Candidate(form, confidence, build(ungrounded), tuple(links))


def _each(job: Callable[[A], B], items: Sequence[A]) -> list[B]:
    """With two threads, one runs the network while the other runs Python. A third would only wait."""
    if len(items) < 2:
        return list(map(job, items))
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(job, items))
