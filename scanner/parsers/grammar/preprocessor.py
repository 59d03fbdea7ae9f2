"""From a question to all the lexicon entries that its words may be. They overlap; the search chooses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from scanner.parsers.grammar import literals
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.matching import Matcher
from scanner.parsers.grammar.mentions import Mentions
from scanner.parsers.grammar.morphology import is_participle
from scanner.parsers.grammar.operators import Operators
from scanner.parsers.grammar.phrases import Category, Phrase
from scanner.parsers.grammar.wording import lemma
from scanner.text.embeddings import embedder
from scanner.text.tokens import Token, tokenize
from scanner.text.wording import TITLES

_SURE = frozenset(["", "inflected", "synonym", "hinted", "derived"])
_BEFORE_NOUN = frozenset(["the", "a", "of", "in", "by", "their", "each", "distinct", "ask", "wh", "other"])
_MIN_TYPO = 4
_MIN_TYPO_UNCHECKED = 7
"""With no list of real words, shorter ones are too often a letter from another: "county" and "country"."""


class Sentence(Struct):
    question: str
    tokens: list[Token]
    words: list[str]
    """The tokens, with typos mended."""
    pauses: list[str]
    """The punctuation before each token: "comma", "stop" or none."""
    entries: list[Phrase]

    def typed(self, start: int, end: int) -> str:
        return self.question[self.tokens[start].start : self.tokens[end - 1].end]

    def is_capitalised(self, at: int) -> bool:
        """Whether a capital marks this word as a name: it does not at the start, or in Title Case."""
        question, tokens = self.question, self.tokens
        if at == 0 or self.pauses[at] == "stop":
            return question[tokens[at].start : tokens[at].end][1:].isupper() and not question.isupper()
        return question[tokens[at].start].isupper() and any(question[t.start].islower() for t in tokens)

    def uncovered(self, entries: Iterable[Phrase] | None = None) -> list[int]:
        covered = {
            at
            for entry in (self.entries if entries is None else entries)
            for at in range(entry.start, entry.end)
        }
        return [at for at in range(len(self.words)) if at not in covered]


class Preprocessor:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.wording = lexicon, lexicon.wording
        self.matcher, self.mentions, self.operators = (
            Matcher(lexicon),
            Mentions(lexicon.graph),
            Operators(lexicon),
        )

    def read(self, question: str) -> Sentence:
        tokens = tokenize(question)
        sentence = Sentence(question, tokens, [token.text for token in tokens], _pauses(question, tokens), [])
        self._look_up(sentence)
        guesses = list(self._guessed_names(sentence))
        if self._mend(sentence, sentence.uncovered([*sentence.entries, *guesses])):
            self._look_up(sentence)
        sentence.entries += guesses
        unknown = [
            at
            for at in sentence.uncovered()
            if not sentence.is_capitalised(at) and sentence.words[at].isalpha()
        ]
        if unknown := [at for at in unknown if lemma(sentence.words[at]) not in self.wording.lists["verbs"]]:
            near = self.matcher.phrases(sentence.words, unknown)
            sentence.entries += [p for p in near if any(p.start <= at < p.end for at in unknown)]
        sentence.entries += [*self._free_text(sentence), *self._verbs(sentence)]
        return sentence

    def _look_up(self, sentence: Sentence) -> None:
        words = sentence.words
        values = list(literals.literals(sentence.question, sentence.tokens))
        grammar, schema = (
            list(self.operators.phrases(words)),
            [self._in_voice(p, words) for p in self.matcher.phrases(words)],
        )
        entries = [*schema, *(self._priced(entry, schema, grammar) for entry in grammar)]
        ordinary = set(range(len(words))) - set(sentence.uncovered(p for p in entries if _is_sure(p)))
        names = [
            name
            for found in self.mentions.phrases(words)
            if (name := self._name(sentence, found, ordinary, values))
        ]
        marked = [p for p in names if sentence.is_capitalised(p.start) and sentence.words[p.start] != "i"]
        marked += [p for p in values if p.operator == "quoted"]
        names = [
            replace(p, features=(*p.features, "fragment")) if _is_name_and_class(p, names, schema) else p
            for p in names
        ]
        wholes = [
            p for p in (*schema, *names) if not p.features and any(len(s.features) == 1 for s in p.senses)
        ]
        wholes = [
            p
            for p in (*wholes, *(p for p in grammar if p.category is Category.AGGREGATOR and not p.features))
            if p.end - p.start > 1
        ]
        names = [_as_fragment(name, wholes) for name in names]
        entries = [
            entry if entry.category is Category.CUE else _as_fragment(entry, wholes) for entry in entries
        ]
        for number, entry in enumerate(entries):
            if any(p.start <= entry.start and entry.end <= p.end for p in marked):
                entries[number] = replace(
                    entry,
                    features=(
                        *entry.features,
                        "skip_name" if entry.category is Category.CUE else "key_attribute",
                    ),
                )
        titles = [replace(p, start=p.start - 1) for p in names if p.start and words[p.start - 1] in TITLES]
        sentence.entries = [
            p
            for p in (*entries, *names, *titles, *values)
            if p.category is Category.CONDITION or "stop" not in sentence.pauses[p.start + 1 : p.end]
        ]

    def _in_voice(self, verb: Phrase, words: Sequence[str]) -> Phrase:
        """ "Managed by" runs the other way."""
        following = words[verb.end] if verb.category is Category.VERB and verb.end < len(words) else ""
        if "by" not in self.wording.cues.get(following, ()):
            return verb
        own = [s for s in verb.senses if s.step and following in self.lexicon.words_of(s.step)]
        turned = (
            s if s in own or not s.step else replace(s, sorts=s.step.target, step=s.step.back)
            for s in verb.senses
        )
        return replace(verb, end=verb.end + 1, senses=tuple(turned))

    def _priced(self, entry: Phrase, schema: Sequence[Phrase], grammar: Sequence[Phrase]) -> Phrase:
        """A filler is not passed over for free where it is a word of the schema, or part of a longer cue."""
        if entry.category is not Category.CUE:
            return entry
        same = [p for p in schema if (p.start, p.end) == (entry.start, entry.end)]
        exact = any(len(sense.features) == 1 for p in same for sense in p.senses)
        near = any("synonym" in sense.features for p in same for sense in p.senses)
        longer = any(
            p.start <= entry.start
            and entry.end <= p.end
            and p.end - p.start > entry.end - entry.start
            and p.category is Category.CUE
            and p.operator
            for p in grammar
        )
        is_command = entry.operator == "ask" and entry.start == 0
        return replace(
            entry,
            features=entry.features
            + ("skip_schema_word",) * (exact and not is_command)
            + ("reordered",) * longer
            + ("skip_verb",) * (near and not exact and not is_command),
        )

    def _name(
        self, sentence: Sentence, name: Phrase, ordinary: set[int], values: Sequence[Phrase]
    ) -> Phrase | None:
        """Ordinary words name things too (a town called Of, or Metro), so context must allow it."""
        span, words = range(name.start, name.end), sentence.words
        if any(p.operator == "quoted" and (p.start, p.end) == (name.start, name.end) for p in values):
            return name
        if any(p.category is Category.NUMBER and p.start <= name.start and name.end <= p.end for p in values):
            return replace(name, features=("name_partial",))
        if any(map(sentence.is_capitalised, span)):
            return name
        if all(words[at] in self.wording.cues for at in span):
            follows_article = (
                name.start > 0 and words[name.start - 1] == "the" and name.operator in self.wording.names
            )
            return (
                name
                if follows_article
                else replace(name, features=("name_ordinary",))
                if len(name.operator) > 3
                else None
            )
        if ordinary.issuperset(span):
            return replace(name, features=("name_partial" if len(span) > 1 else "name_ordinary",))
        ends_phrase = name.end == len(words) or words[name.end] in self.wording.cues
        if (
            len(span) == 1
            and name.start
            and words[name.start - 1] in ("a", "an", "no", "any")
            and ends_phrase
        ):
            kinds = tuple(s for s in name.senses if self._is_kind(s.sorts, s.step))
            return replace(name, senses=kinds) if kinds else None
        return name

    def _is_kind(self, sorts: int, step: object) -> bool:
        """Whether a name may follow "a": that of a category may, as "a republic" does."""
        graph = self.lexicon.graph
        if step is not None:
            return any(step is s and s.entry.categorical for s in graph.attributes)
        return graph.is_category(sorts)

    def _guessed_names(self, sentence: Sentence) -> Iterator[Phrase]:
        words = sentence.words
        plain = {at for at, word in enumerate(words) if word in self.wording.cues or word in TITLES}
        sure = (
            p
            for p in sentence.entries
            if _is_sure(p) or p.category is Category.CONDITION or not sentence.is_capitalised(p.start)
        )
        done: set[int] = set()
        for at in sentence.uncovered(sure):
            titled = at > 0 and words[at - 1] in TITLES
            capitalised = titled or sentence.is_capitalised(at)
            if at in done or at in plain or (not capitalised and self.matcher.is_verb(words[at])):
                continue
            for guess in self.mentions.guesses(
                words, at, plain, capitalised or at == 0 or sentence.question.islower()
            ):
                misspelled = "name_misspelled" in guess.senses[0].features
                if misspelled and guess.end - guess.start == 1 and not capitalised and _is_word(words[at]):
                    continue
                done.update(range(guess.start, guess.end))
                yield replace(guess, start=guess.start - (titled and guess.start == at))

    def _mend(self, sentence: Sentence, unknown: Sequence[int]) -> bool:
        """Replaces misspelled words with the known words that they are a letter from."""
        mended = False
        for at in unknown:
            word = sentence.words[at]
            if (
                len(word) >= _MIN_TYPO
                and word.isalpha()
                and not sentence.is_capitalised(at)
                and lemma(word) not in self.wording.lists["verbs"]
            ):
                from rapidfuzz import process
                from rapidfuzz.distance import OSA

                near = process.extractOne(
                    word, self._vocabulary, scorer=OSA.distance, score_cutoff=1 + (len(word) > 9)
                )
                if near and not _is_word(word):
                    sentence.words[at], mended = near[0], True
        return mended

    @cached_property
    def _vocabulary(self) -> list[str]:
        from scanner.text.english import plural

        own, wording = self.lexicon.spellings, self.wording
        phrases = (*own, *map(plural, own), *wording.operators, *wording.adjectives, *wording.cues)
        return list(dict.fromkeys(word for phrase in phrases for word in phrase.split()))

    def _free_text(self, sentence: Sentence) -> Iterator[Phrase]:
        """Unquoted text that an attribute may be said to equal or contain."""
        unknown, count = set(sentence.uncovered()), len(sentence.words)
        matchers = [p.end for p in sentence.entries if p.operator in ("contains", "starts_with", "ends_with")]
        for start in range(1, count):
            capitalised = sentence.is_capitalised(start)
            if capitalised and sentence.is_capitalised(start - 1):
                continue
            end = start + 1
            while (
                end < count
                and not sentence.pauses[end]
                and (
                    (capitalised and sentence.is_capitalised(end))
                    or not any(
                        map(
                            str.isspace,
                            sentence.question[sentence.tokens[end - 1].end : sentence.tokens[end].start],
                        )
                    )
                )
            ):
                end += 1
            is_new = not unknown.isdisjoint(range(start, end))
            if any(0 <= start - after <= 2 for after in matchers) and (capitalised or is_new or end == count):
                yield literals.text(start, end, sentence.typed(start, end), "part")
            elif capitalised and is_new:
                yield literals.text(start, end, sentence.typed(start, end), "unknown")

    def _verbs(self, sentence: Sentence) -> Iterator[Phrase]:
        """A verb between two things only says that they are linked; the schema tells how."""
        words, lists, cues = sentence.words, self.wording.lists, self.wording.cues
        unknown = set(sentence.uncovered())
        noun_ends = {p.end for p in sentence.entries if p.category is Category.NOUN}
        objects = {
            p.start
            for p in sentence.entries
            if p.category is not Category.CUE or p.operator in ("the", "a", "in", "both")
        }
        relations = {p.start for p in sentence.entries if p.category is Category.VERB}
        times = {p.start for p in sentence.entries if p.operator in ("year", "date")}
        for at, word in enumerate(words):
            if lemma(word) in lists["beginnings"] and at + 1 in times:
                yield Phrase(at, at + 1, Category.CUE, features=("skip_odd_verb",))
            before = set(cues.get(words[at - 1], ())) if at else {"ask"}
            if at == 0 or sentence.is_capitalised(at) or lemma(word) in lists["contrary"] or word in cues:
                continue
            if (
                before & _BEFORE_NOUN
                and not before & {"that", "who"}
                and words[at - 1] not in ("to", "which", "one", "ones")
                and not (
                    is_participle(word) and at + 1 < len(words) and words[at + 1] in self.wording.operators
                )
            ):
                continue
            listed = lemma(word) in lists["verbs"] or lemma(word) in lists["beginnings"]
            after_subject = (
                at in unknown
                and (before & {"that", "who", "do", "not"})
                and "have" not in before
                and word.isalpha()
                and words[at - 1] not in ("no", "without", "non")
            )
            after_subject = after_subject or (
                at in unknown
                and at in noun_ends
                and word.endswith("s") != words[at - 1].endswith("s")
                and at + 1 in objects
            )
            if listed or is_participle(word) or after_subject:
                cue = "begin" if lemma(word) in lists["beginnings"] else "verb"
                yield Phrase(
                    at,
                    at + 1,
                    Category.CUE,
                    features=(
                        "skip_verb" if listed else "skip_odd_verb",
                        *("skip_schema_verb",) * (at in relations),
                    ),
                    operator=cue,
                )


def _is_name_and_class(whole: Phrase, names: Sequence[Phrase], nouns: Sequence[Phrase]) -> bool:
    """In "the Colorado river" the last word tells the class, though the whole may be a name as well."""
    shorter = [
        s for p in names if (p.start, p.end + 1) == (whole.start, whole.end) for s in p.senses if not s.step
    ]
    classes = (s for p in nouns if (p.start + 1, p.end) == (whole.end, whole.end) for s in p.senses if s.name)
    return bool(shorter) and any(
        len(noun.features) == 1 and noun.sorts & name.sorts for noun in classes for name in shorter
    )


def _as_fragment(entry: Phrase, wholes: Sequence[Phrase]) -> Phrase:
    """The longest name or label is the likeliest reading of its words."""
    inside = any(
        p.start <= entry.start and entry.end <= p.end and p.end - p.start > entry.end - entry.start
        for p in wholes
    )
    return replace(entry, features=(*entry.features, "fragment")) if inside else entry


def _is_sure(entry: Phrase) -> bool:
    """Whether an entry is a word of the grammar, or of the schema with no guessing."""
    guessed = {"abbreviated", "derived"}
    return entry.category is not Category.NOUN or any(
        guessed.isdisjoint(sense.features) for sense in entry.senses
    )


def _is_word(word: str) -> bool:
    model = embedder()
    return model.is_word(word) if model else len(word) < _MIN_TYPO_UNCHECKED


def _pauses(question: str, tokens: Sequence[Token]) -> list[str]:
    pauses = [""]
    for before, token in zip(tokens, tokens[1:], strict=False):
        between = question[before.end : token.start]
        ends = any(mark in between for mark in "?!;？。") or (
            ". " in between and len(before.text) > 1 and before.text not in (*TITLES, "st", "no")
        )
        pauses.append(
            "stop"
            if ends
            else "comma"
            if any(mark in between for mark in (",", "，", "、", ":", "—", " - "))
            else ""
        )
    return pauses
