"""The decoder as a parser of lambda and lambda-DCS forms, which need no knowledge base."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from scanner.errors import LimitError
from scanner.grounding.coverage import Coverage
from scanner.grounding.utterance import Utterance
from scanner.notations import NOTATIONS, NotationError, Tree
from scanner.parsers.answer import Parse
from scanner.parsers.model import several
from scanner.parsers.parser import could_not_place
from scanner.parsers.sequences.conditions import USAGE_FILE, FormUsage, symbols_of, utterance_of
from scanner.parsers.sequences.decoder import Decoder, Reading, Trained
from scanner.parsers.sequences.inputs import Mention, Question
from scanner.parsers.sequences.new_words import conditions_among, respelled
from scanner.parsers.structure import StructureModel
from scanner.parsers.two_stage.stand_ins import StandIns
from scanner.text.english import stem
from scanner.text.phrasebook import Phrasebook
from scanner.transition.sequences.system import CONSTANT, Action, Setting, graph_of, make_system

PHRASEBOOK_FILE = "phrasebook.json"
DOMAINS_FILE = "domains.json"
"""If the network has learned several domains: the phrasebook of each."""
_MIN_RUNNER_UP = 0.005
"""Far down the beam there is always a form with the right symbols, in the wrong places."""


def question_of(
    text: str, phrasebook: Phrasebook, domain: str = "", known: Mapping[int, str] = {}
) -> Question:
    """A word is known by its stem, spelling and digits, any domain, and the types of its mentions.

    `known` has the words that stand in for others, by where those start in the text.
    """
    tokens, found = phrasebook.mentions(text)
    words = [known.get(token.start, token.text) for token in tokens]
    features = [[stem(word), f"={word}"] if stem(word) != word else [word] for word in words]
    for word, own in zip(words, features, strict=True):
        if any(map(str.isdigit, word)):
            own.append("#" + "".join("0" if letter.isdigit() else "a" for letter in word))
    features = [[*own, f"<{domain}>"] for own in features] if domain else features
    for start, end, _, kind in found:
        for at in range(start, end):
            features[at].append(f"@{kind}" if at == start else f"@@{kind}")
    mentions = [Mention(start, end, Action(CONSTANT, kind, constant)) for start, end, constant, kind in found]
    return Question(words, [list(dict.fromkeys(own)) for own in features], mentions)


class FormModel(StructureModel):
    def __init__(self, name: str, files: Mapping[str, bytes], training: dict[str, Any]) -> None:
        super().__init__(name, None, files, training)
        trained = Trained.of(files)
        self.search, self.notation = trained.settings.search, NOTATIONS[trained.notation]
        self._bonus = trained.settings.decoder.mention_bonus
        self.phrasebook = msgspec.json.decode(files[PHRASEBOOK_FILE], type=Phrasebook)
        self.system = make_system(name, Setting(trained.notation, trained.settings, files=files))
        self.decoder = Decoder(files, trained, self.system)
        self._domain = training.get("domain", "")
        usages = msgspec.json.decode(files.get(USAGE_FILE, b"{}"), type=dict[str, FormUsage])
        self._neighbours = usages[self._domain].neighbours if usages else {}
        self._coverage = Coverage(usages[self._domain], {}, StandIns((), (), None)) if usages else None

    def in_domain(self, domain: str) -> FormModel:
        """The same network in another domain, if it has learned that one too."""
        files = self.parser.files()
        phrasebooks = msgspec.json.decode(files.get(DOMAINS_FILE, b"{}"), type=dict[str, msgspec.Raw])
        if domain not in phrasebooks or domain == self._domain:
            return self
        files = {**files, PHRASEBOOK_FILE: bytes(phrasebooks[domain])}
        return FormModel(self.parser.name, files, self.training | {"domain": domain})

    def parse_many(self, texts: Iterable[str]) -> list[Parse]:
        parses, waiting = [], {}
        for number, text in enumerate(several(texts)):
            try:
                utterance, question, unknown = self._read(text)
                known = any(features[0] in self.decoder.inputs.features for features in question.features)
                if known and not unknown:
                    waiting[number] = utterance, question
                message = _unplaced(unknown) if known else "found no word that it knows"
            except LimitError as problem:
                message = str(problem)
            parses.append(Parse(text=text, status="not_understood", message=message))
        for wide, (width, margin, floor) in enumerate(self.search.rounds()):
            floor = max(floor, math.log(_MIN_RUNNER_UP)) if wide and self._coverage else floor
            found = self.decoder.readings(
                [question for _, question in waiting.values()], width, margin, floor
            )
            for number, readings in zip(list(waiting), found, strict=True):
                parses[number] = self._covering(parses[number].text, *waiting[number], readings)
                if parses[number].form:
                    del waiting[number]
        return parses

    def _read(self, text: str) -> tuple[Utterance, Question, list[str]]:
        """A text in words that training met, for the check and for the network; and its other words."""
        utterance, unknown = utterance_of(text, self.phrasebook), list[str]()
        if self._coverage:
            text = respelled(text, self._coverage.in_known_words(utterance)[1], self._neighbours)
            typed = utterance_of(text, self.phrasebook)
            utterance, unknown, _ = self._coverage.in_known_words(typed)
            unknown = conditions_among(unknown, typed)
        known = {word.start: word.text for word in utterance.words if not word.referents}
        return utterance, question_of(text, self.phrasebook, self._domain, known), unknown

    def _covering(
        self, text: str, utterance: Utterance, question: Question, readings: Sequence[Reading]
    ) -> Parse:
        """The best form that drops nothing; failing that, a refusal that names what the best one drops."""
        unplaced: list[str] = []
        for form, probability in self._ranked(question, readings):
            dropped = self._coverage and self._coverage.unplaced(utterance, *symbols_of(form, utterance))
            if not dropped and (not unplaced or probability >= _MIN_RUNNER_UP):
                written, graph = self.notation.write(form), graph_of(self.system, form)
                return Parse(text=text, status="answered", score=probability, form=written, graph=graph)
            unplaced = unplaced or dropped or []
        return Parse(text=text, status="not_understood", message=_unplaced(unplaced))

    def _ranked(self, question: Question, readings: Sequence[Reading]) -> list[tuple[Tree, float]]:
        """Forms that differ only in the order of conjuncts, or the names of variables, count as one."""
        spellings: dict[Tree, Tree] = {}
        totals: dict[Tree, float] = {}
        weights: dict[Tree, float] = {}
        for form, probability, actions in readings:
            assert isinstance(form, Tree)
            with suppress(NotationError):
                self.notation.write(form)  # Refuses a tree that is no form of the notation.
                key = self.notation.canonical(form)
                spellings.setdefault(key, form)
                totals[key] = totals.get(key, 0) + probability
                used = {at for m in question.mentions if m.action in actions for at in range(m.first, m.end)}
                weights[key] = math.log(totals[key]) + self._bonus * len(used)
        return [(spellings[key], min(totals[key], 1)) for key in sorted(weights, key=lambda k: -weights[k])]


def _unplaced(words: Sequence[str]) -> str:
    return could_not_place(dict.fromkeys(words)) if words else "found no form for it"
