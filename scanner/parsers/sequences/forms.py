"""The decoder as a parser of lambda and lambda-DCS forms, which need no knowledge base."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from scanner.errors import LimitError
from scanner.notations import NOTATIONS, NotationError, Tree
from scanner.parsers.answer import Parse
from scanner.parsers.model import several
from scanner.parsers.sequences.decoder import Decoder, Reading, Trained
from scanner.parsers.sequences.inputs import Mention, Question
from scanner.parsers.structure import StructureModel
from scanner.text.english import stem
from scanner.text.phrasebook import Phrasebook
from scanner.transition.sequences.system import CONSTANT, Action, Setting, graph_of, make_system

PHRASEBOOK_FILE = "phrasebook.json"
DOMAINS_FILE = "domains.json"
"""If the network has learned several domains: the phrasebook of each."""


def question_of(text: str, phrasebook: Phrasebook, domain: str = "") -> Question:
    """A word is known by its stem, spelling and digits, any domain, and the types of its mentions."""
    tokens, found = phrasebook.mentions(text)
    words = [token.text for token in tokens]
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

    def in_domain(self, domain: str) -> FormModel:
        """The same network in another domain, if it has learned that one too."""
        files = self.parser.files()
        phrasebooks = msgspec.json.decode(files.get(DOMAINS_FILE, b"{}"), type=dict[str, msgspec.Raw])
        if domain not in phrasebooks or domain == self.training["domain"]:
            return self
        files = {**files, PHRASEBOOK_FILE: bytes(phrasebooks[domain])}
        return FormModel(self.parser.name, files, self.training | {"domain": domain})

    def parse_many(self, texts: Iterable[str]) -> list[Parse]:
        parses, waiting = [], {}
        for number, text in enumerate(several(texts)):
            try:
                question = question_of(text, self.phrasebook, self.training.get("domain", ""))
                if any(features[0] in self.decoder.inputs.features for features in question.features):
                    waiting[number] = question
                message = "found no form for it" if number in waiting else "found no word that it knows"
            except LimitError as problem:
                message = str(problem)
            parses.append(Parse(text=text, status="not_understood", message=message))
        for width, margin, floor in self.search.rounds():
            found = self.decoder.readings(list(waiting.values()), width, margin, floor)
            for number, readings in zip(list(waiting), found, strict=True):
                if parse := self._best(parses[number].text, waiting[number], readings):
                    parses[number] = parse
                    del waiting[number]
        return parses

    def _best(self, text: str, question: Question, readings: Sequence[Reading]) -> Parse | None:
        """Forms that differ only in the order of conjuncts, or the names of variables, count as one."""
        spellings: dict[Tree, tuple[Tree, str]] = {}
        totals: dict[Tree, float] = {}
        weights: dict[Tree, float] = {}
        for form, probability, actions in readings:
            assert isinstance(form, Tree)
            with suppress(NotationError):
                key = self.notation.canonical(form)
                spellings.setdefault(key, (form, self.notation.write(form)))
                totals[key] = totals.get(key, 0) + probability
                used = {at for m in question.mentions if m.action in actions for at in range(m.first, m.end)}
                weights[key] = math.log(totals[key]) + self._bonus * len(used)
        if not totals:
            return None
        best = max(weights, key=weights.__getitem__)
        form, written = spellings[best]
        graph = graph_of(self.system, form)
        return Parse(text=text, status="answered", score=min(totals[best], 1), form=written, graph=graph)
