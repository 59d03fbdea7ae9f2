"""Finds the labels of the schema among the words of a question, however those are varied."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from msgspec.structs import replace

from scanner.funql.tree import Call
from scanner.kb.tabular.vocabulary import abbreviates
from scanner.parsers.grammar.lexicon import Label, Lexicon
from scanner.parsers.grammar.morphology import are_related, is_participle
from scanner.parsers.grammar.phrases import Category, Phrase, Sense, Test
from scanner.parsers.grammar.weights import DEFAULTS, Features
from scanner.parsers.grammar.wording import MAX_PHRASE, lemma
from scanner.schema.naming import singular
from scanner.text.embeddings import embedder

Match = tuple[int, str, Features]
"""Where a run of tokens ends, the key of `Lexicon.by_word` that it stands for, and at what cost."""

_FALSE = (Test("is", (Call("false"),)),)
_GLUE = ("of", "the")
_NEARNESS = ((0.74, "vector_near"), (0.63, "vector_fair"), (0.5, "vector_far"))
"""A far word is as often merely related ("mayor", "city"), so it counts only beside a value that fits."""
_CLOSE = 0.06
_NEIGHBOURS = 3
_MAX_VECTORS = 1000
"""Of a larger schema, only so many labels are compared by their vectors."""


class Matcher:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.wording = lexicon, lexicon.wording
        self._variants = lru_cache(maxsize=1 << 14)(self._find_variants)
        self._nearest = lru_cache(maxsize=1 << 14)(self._find_nearest)

    def phrases(self, words: Sequence[str], unknown: Collection[int] = ()) -> list[Phrase]:
        """The phrases that name something of the schema. The `unknown` words are matched by their vectors."""
        matches = [list(self._matches(words, at, at in unknown)) for at in range(len(words))]
        found: dict[tuple[int, int, Category], dict[object, Sense]] = defaultdict(dict)
        for start in range(len(words)):
            for end, label, features in self._labels(words, matches, start):
                for category, sense in self._readings(label, words[start:end], features):
                    senses = found[start, end, category]
                    key = (sense.sorts, sense.step, sense.tests, sense.aggregates)
                    if key not in senses or _cost(sense) > _cost(senses[key]):
                        senses[key] = sense
        plain = {
            span[:2]
            for span, senses in found.items()
            if any(s.name and len(s.features) == 1 for s in senses.values())
        }
        return [
            Phrase(
                start,
                end,
                kind,
                tuple(_shadowed(sense) if (start, end) in plain else sense for sense in senses.values()),
                plural=singular(words[end - 1]) != words[end - 1],
            )
            for (start, end, kind), senses in found.items()
        ]

    def is_listed(self, word: str) -> bool:
        """Whether the tables know the word as a verb. Vectors would take "fired" for "hired"."""
        return any(lemma(word) in self.wording.lists[kind] for kind in ("verbs", "contrary"))

    def is_verb(self, word: str) -> bool:
        return lemma(word) in self.wording.lists["verbs"] or is_participle(word)

    def _readings(
        self, label: Label, words: Sequence[str], features: Features
    ) -> Iterator[tuple[Category, Sense]]:
        sense = label.sense
        if "vector_far" in features and sense.kind == "entity":
            return
        if sense.name and "synonym" in sense.features and features:
            return  # Rows may be called volunteers, but that does not say who "volunteered".
        entry = f"{lemma(' '.join(words))}:{sense.step.name if sense.step else sense.name}"
        sense = replace(sense, features=(*sense.features, *features, entry))
        is_varied = not {"derived", "hinted", "inflected"}.isdisjoint(features)
        if sense.kind == "number":
            yield from ((label.category, made) for made in self._as_number(label, words, sense, is_varied))
        elif is_varied and sense.step and sense.step.target:
            yield from self._as_relation(label.category, words[0], sense, features)
        elif (
            is_varied
            and sense.name
            and self.is_verb(words[0])
            and not sense.sorts & self.lexicon.graph.mediators
        ):
            yield label.category, replace(sense, features=(*sense.features, "skip_verb"))
        else:
            yield label.category, sense

    def _as_number(
        self, label: Label, words: Sequence[str], sense: Sense, is_varied: bool
    ) -> Iterator[Sense]:
        """Some words for a number ask for its sum, if there are several: "total", "spent", "how much"."""
        operators = self.wording.operators
        if "sum" in operators.get(words[0], ()) and singular(words[-1]) == words[-1]:
            yield replace(sense, aggregates=("amount",))
            sense = replace(sense, features=(*sense.features, "reordered"))
        elif lemma(words[-1]) == "total" and "total" not in label.words:
            sense = replace(sense, aggregates=("amount",))
        if is_varied and lemma(words[0]) in self.wording.lists["additive"]:
            sense = replace(sense, features=(*sense.features, "additive"))
        if sense.step and "amount" in operators.get(" ".join(words), ()):
            aggregates = ("amount",) * self.lexicon.is_additive(sense.step)
            sense = replace(sense, aggregates=aggregates, features=(*sense.features, "how_much"))
        yield sense

    def _as_relation(
        self, category: Category, word: str, sense: Sense, features: Features
    ) -> Iterator[tuple[Category, Sense]]:
        """Another word for a relation may be another part of speech, and may run the other way."""
        step, noun, verb = sense.step, Category.NOUN, Category.VERB
        assert step is not None
        turned = replace(sense, sorts=step.target, step=step.back)
        if category is noun and word in self.wording.cues:
            yield verb, sense  # The "from" of "origin".
        elif category is verb and not self.is_verb(word):
            yield noun, sense  # The "boss" of "reports to".
        elif category is noun and self.is_verb(word):
            if word.endswith("ing") and step.source & step.target:
                yield noun, sense  # "The bordering states".
            # A director directs, so the verb runs against the property, unless that is a verb itself.
            against = "inflected" not in features and lemma(word) not in self.wording.lists["towards"]
            yield verb, turned if against else sense
        elif "hinted" in features:
            yield category, turned  # An expert has expertise.
            yield from [(noun, sense)] * (category is noun)
        else:
            yield category, sense

    def _labels(
        self, words: Sequence[str], matches: list[list[Match]], start: int
    ) -> Iterator[tuple[int, Label, Features]]:
        """Labels, or parts of them, whose words follow one another from `start` in any order."""
        open_: list[tuple[int, Label, tuple[str, ...], Features]] = [
            (end, label, tuple(key.split(" ")), features)
            for end, key, features in matches[start]
            for label in self.lexicon.by_word[key]
        ]
        for end, label, said, features in open_:
            if (missing := self._missing(label, said, words[start:end], features)) is not None:
                in_order = said == tuple(word for word in label.words if word in said)
                yield end, label, features + missing + ("reordered",) * (not in_order)
            if len(said) == len(label.words):
                continue
            for at in range(end, min(end + 3, len(words))):
                for later, key, more in matches[at]:
                    is_new = key in label.words and said.count(key) < label.words.count(key)
                    # "Type of document" is a document type, and "documents of type" is not.
                    if is_new and (
                        at == end
                        or "of" in label.words
                        or label.words.index(key) < label.words.index(said[0])
                    ):
                        open_.append((later, label, (*said, key), features + more))
                if words[at] not in _GLUE:
                    break
            # The "first" of "first and last name" borrows the last word.
            is_paired = len(words) > end + 2 and words[end] in ("and", "or")
            if (
                is_paired
                and (*said, lemma(words[end + 2])) == label.words
                and self._is_label(words[end + 1 : end + 3])
            ):
                yield end, label, features

    def _is_label(self, words: Sequence[str]) -> bool:
        return lemma(" ".join(words)) in self.lexicon.by_word

    def _missing(
        self, label: Label, said: Sequence[str], words: Sequence[str], features: Features
    ) -> Features | None:
        """The cost of the words of a label that were not said; None if what was said is too little."""
        generic = self.wording.lists["generic"]
        left = [word for word in label.words if word not in said]
        if not left:
            return ()
        # Part of "out of stock" is not its opposite, and a loose match with part of a label is no match.
        if label.sense.tests[:1] == _FALSE or not {"vector_fair", "vector_far"}.isdisjoint(features):
            return None
        is_class = any(own.sense.name and own.words[-1] == said[-1] for own in self.lexicon.by_word[said[-1]])
        if (is_class and label.implied.issuperset(said)) or (
            not features
            and all(word in self.wording.cues for word in words)
            and generic.issuperset(said)
            and lemma("name") not in said
        ):
            return None
        if self.wording.lists["prepositions"].issuperset(said) and label.words[0] not in said:
            return None
        if all(any(a.degree for a in self.wording.adjectives.get(word, ())) for word in words):
            return None
        if (
            all(word.isdigit() or word in self.wording.lists["prepositions"] for word in words)
            and "hinted" not in features
        ):
            return None
        # "Name" may be the "document type name", but "document name" is not.
        implied = label.implied if label.implied.isdisjoint(said) or label.sense.kind == "entity" else ()
        core = (label.words[0], *takewhile(lambda word: word not in ("of", "on", "per"), label.words[1:]))
        telling = [word for word in core if word not in generic] or core
        if said == (lemma("name"),) and label.sense.step and label.sense.step.entry.role == "value":
            implied = ()  # A thing's name is its label sooner than another column that ends so.
        return tuple(
            "missing_generic"
            if word in generic
            else "missing_head"
            if word == telling[-1]
            else "missing_modifier"
            for word in left
            if word not in implied
        )

    def _matches(self, words: Sequence[str], start: int, by_vector: bool) -> Iterator[Match]:
        known = self.lexicon.by_word
        yield from ((start + 1, key, features) for key, features in self._variants(words[start]))
        for end in range(start + 1, min(start + MAX_PHRASE // 2, len(words)) + 1):
            run = words[start:end]
            key = lemma(" ".join(run))
            inflected = ("inflected",) * (is_participle(run[-1]))
            for feature, table in (("synonym", self.wording.synonyms), ("hinted", self.wording.hints)):
                yield from (
                    (end, other, (feature, *inflected * (feature == "synonym")))
                    for other in table.get(key, ())
                    if other in known
                )
            if len(run) > 1 and (glued := lemma("".join(run))) in known:
                yield end, glued, ()
            initials = "".join(word[0] for word in run)
            if (
                len(run) > 2
                and initials in known
                and self._is_short_form(initials)
                and not {run[0], run[-1]} & self.wording.cues.keys()
            ):
                yield end, initials, ("abbreviated",)
        if by_vector:
            yield from ((start + 1, key, features) for key, features in self._nearest(words[start]))

    def _find_variants(self, word: str) -> list[tuple[str, Features]]:
        lexicon, key = self.lexicon, lemma(word)
        found: dict[str, Features] = {}
        if key in lexicon.by_word and not self._only_lacks_e(word):
            own = (spelling for spelling, other in lexicon.spellings.items() if other == key)
            is_turned = all(is_participle(spelling) != is_participle(singular(word)) for spelling in own)
            found[key] = ("inflected",) * (
                word not in lexicon.spellings and (is_participle(word) or is_turned)
            )
        for adjective in self.wording.adjectives.get(word, ()):
            if adjective.degree and lemma(adjective.base) in lexicon.by_word:
                found.setdefault(lemma(adjective.base), ("inflected",))
        if word in self.wording.cues or word in self.wording.adjectives:
            return list(found.items())
        for spelling, other in lexicon.spellings.items():
            if spelling[0] == word[0] and are_related(word, spelling):
                found.setdefault(other, ("derived",))
            elif key in lexicon.by_word and (other not in lexicon.in_compounds or other == key):
                continue
            elif (abbreviates(spelling, word) and self._is_short_form(other)) or (
                len(word) > 3
                and spelling[1:4] == word[:3]
                and word.startswith(spelling[1:])
                and len(spelling) > 4
            ):
                found.setdefault(other, ("abbreviated",))
            elif (
                key not in lexicon.by_word
                and len(key) > 3
                and len(other) > len(key) + 2
                and (other.endswith(key) or other.startswith(key))
            ):
                found.setdefault(other, ("abbreviated", "missing_modifier"))
        for other in lexicon.by_word:
            if " " in other and key in (other.replace(" ", ""), lemma(other.replace(" ", ""))):
                found[other] = ()
        return list(found.items())

    def _only_lacks_e(self, word: str) -> bool:
        """A lemma has no final "e", but "not" is no form of "notes", nor "plan" of "plane"."""
        alike = [own for own, key in self.lexicon.spellings.items() if key == lemma(word)]
        return bool(alike) and all(singular(own) == f"{singular(word)}e" for own in alike)

    def _is_short_form(self, word: str) -> bool:
        """Whether a word of a label may be cut short, as far as the tables of ordinary words tell."""
        wording = self.wording
        return not (
            word in wording.synonyms
            or word in wording.cues
            or word in ("age", "art")
            or any(word in words for words in wording.lists.values())
        )

    def _find_nearest(self, word: str) -> list[tuple[str, Features]]:
        if lemma(word) in self.wording.lists["periods"] or (model := embedder()) is None:
            return []
        # Opposites have near vectors, so a flag is never matched by them.
        labels = [label for label in self.lexicon.labels if label.sense.kind != "boolean"][:_MAX_VECTORS]
        keys = {label.text: " ".join(label.words) for label in labels}
        keys |= {text: lemma(text) for label in labels for text in label.text.split() if len(text) > 3}
        texts = [text for text in keys if text not in self.wording.cues and not _is_opposite(word, text)]
        if not texts:
            return []
        nearness = model.embed(texts) @ model.embed([singular(word)])[0]
        return [
            (keys[texts[at]], (feature,))
            for at in nearness.argsort()[::-1][:_NEIGHBOURS]
            if nearness[at] >= nearness.max() - _CLOSE
            and (feature := next((name for least, name in _NEARNESS if nearness[at] >= least), None))
        ]


def _is_opposite(word: str, text: str) -> bool:
    return any(word.startswith(prefix + text[:4]) for prefix in ("un", "non", "in", "im", "dis"))


def _shadowed(sense: Sense) -> Sense:
    """A word that is exactly the name of a class seldom means anything else."""
    return sense if len(sense.features) == 1 else replace(sense, features=(*sense.features, "shadowed"))


def _cost(sense: Sense) -> float:
    return sum(DEFAULTS.get(name, 0.0) for name in sense.features)
