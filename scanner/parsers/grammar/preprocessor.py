"""From a question to all the lexicon entries that its words may be. They overlap; the search chooses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from scanner.funql.types import ENTITY
from scanner.grounding.utterance import Word
from scanner.parsers.grammar import literals
from scanner.parsers.grammar.guessing import Guesser, is_sure
from scanner.parsers.grammar.joins import Step
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.matching import Matcher
from scanner.parsers.grammar.mentions import Mentions
from scanner.parsers.grammar.operators import Operators
from scanner.parsers.grammar.phrases import Category, Phrase, Sense, Test
from scanner.parsers.grammar.sentence import Sentence, covered
from scanner.text.dates import may_have_date
from scanner.text.wording import TITLES


class Preprocessor:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.wording = lexicon, lexicon.wording
        self.matcher, self.mentions, self.operators = (
            Matcher(lexicon),
            Mentions(lexicon.graph),
            Operators(lexicon),
        )
        self._guesser = Guesser(self.matcher, self.mentions)

    def read(self, question: str, linked: Sequence[Word] = ()) -> Sentence:
        """Some of the `linked` words may come with the condition that a lesson gives them."""
        sentence = Sentence.of(question)
        taught = list(self._taught(sentence, linked))
        self._look_up(sentence)
        sentence.entries += taught
        guesses = list(self._guesser.names(sentence))
        if self._guesser.mend(sentence, sentence.uncovered([*sentence.entries, *guesses])):
            self._look_up(sentence)
            sentence.entries += taught
        sentence.entries += guesses
        if may_have_date(question):
            nouns = {p.start for p in sentence.entries if any(sense.name for sense in p.senses)}
            sentence.entries += literals.yearless(question, sentence.tokens, self.lexicon.years, nouns)
        unknown = [
            at
            for at in sentence.uncovered()
            if not sentence.is_capitalised(at) and sentence.words[at].isalpha()
        ]
        if unknown := [at for at in unknown if not self.matcher.is_listed(sentence.words[at])]:
            near = self.matcher.phrases(sentence.words, unknown)
            sentence.entries += [p for p in near if any(p.start <= at < p.end for at in unknown)]
        sentence.entries += [*self._guesser.texts(sentence), *self._guesser.verbs(sentence)]
        return sentence

    def _taught(self, sentence: Sentence, linked: Sequence[Word]) -> Iterator[Phrase]:
        for word in linked:
            if word.condition:
                at = sum(token.end < word.end for token in sentence.tokens)
                sorts = self.lexicon.graph.kb.language.type_of(word.condition).values & ENTITY
                sense = Sense(sorts, None, ("name",), tests=(Test("among", (word.condition,)),))
                yield Phrase(at, at + 1, Category.CONDITION, (sense,))

    def _look_up(self, sentence: Sentence) -> None:
        question, tokens, words = sentence.question, sentence.tokens, sentence.words
        times = list(literals.dates(question, tokens, self.lexicon.years)) if may_have_date(question) else []
        values = [*literals.literals(question, tokens, times), *times]
        days = [p for p in times if p.category is Category.DATE]
        grammar = [
            p for p in self.operators.phrases(words) if self._may_be(sentence, p) and not _is_in(p, days)
        ]
        schema = [self._in_voice(p, words) for p in self.matcher.phrases(words)]
        entries = [*schema, *(self._priced(entry, schema, grammar) for entry in grammar)]
        units = {p.start for p in grammar if p.unit or p.operator == "share"} & {
            p.end for p in values if p.category is Category.NUMBER
        }
        entries = [p for p in entries if p.start not in units or not _hides_unit(p)]
        names = list(self._names(sentence, entries, values))
        marked = [p for p in names if sentence.is_capitalised(p.start) and words[p.start] != "i"]
        marked += [p for p in values if p.operator == "quoted"]
        names = [_charged(p, "fragment") if _is_name_and_class(p, names, schema) else p for p in names]
        wholes = [
            p for p in (*schema, *names) if not p.features and any(len(s.features) == 1 for s in p.senses)
        ]
        wholes += [
            p for p in grammar if p.category in (Category.AGGREGATOR, Category.COMPARATOR) and not p.features
        ]
        names = [_as_fragment(name, wholes) for name in names]
        exact = {(p.start, p.end) for p in names if not p.features}
        titles = [replace(p, start=p.start - 1) for p in names if p.start and words[p.start - 1] in TITLES]
        sentence.entries = [
            p
            for p in (*(_beside_names(p, wholes, exact, marked) for p in entries), *names, *titles, *values)
            if p.category is Category.CONDITION or "stop" not in sentence.pauses[p.start + 1 : p.end]
        ]

    def _names(
        self, sentence: Sentence, entries: Sequence[Phrase], values: Sequence[Phrase]
    ) -> Iterator[Phrase]:
        ordinary = covered(p for p in entries if is_sure(p, "synonym", "hinted"))
        exact = covered(filter(_is_exact, entries))
        for found in self.mentions.phrases(sentence.words):
            if name := self._name(sentence, found, exact if _is_kind(found) else ordinary, values):
                yield name

    def _may_be(self, sentence: Sentence, entry: Phrase) -> bool:
        """Whether a word of the grammar can be that where it stands."""
        if entry.operator == "ask":
            return self._is_command(sentence, entry)
        if entry.operator == "that" and not entry.start:
            return "comma" in sentence.pauses  # A "when" that opens a lone clause asks.
        if entry.operator == "million":  # "10m", and not "10 m".
            return (
                entry.start > 0 and sentence.tokens[entry.start - 1].end == sentence.tokens[entry.start].start
            )
        if entry.unit and entry.unit.dimension == "share" and entry.start > 1:
            return sentence.words[entry.start - 2] not in ("top", "bottom")  # FunQL has no percentiles.
        return sentence.words[entry.start : entry.end] != ["a"] or not sentence.is_capitalised(entry.start)

    def _is_command(self, sentence: Sentence, entry: Phrase) -> bool:
        """ "Name" and "state" are verbs where a sentence starts, and nouns after "the"."""
        is_listed = (
            sentence.words[entry.end : entry.end + 1] == ["and"]
            or "comma" in sentence.pauses[entry.end : entry.end + 1]
        )
        if is_listed and sentence.words[entry.start] in self.wording.operators:
            return False  # "Name and age of ...".
        if entry.start == 0 or sentence.pauses[entry.start] == "stop":
            return True
        before = set(self.wording.cues.get(sentence.words[entry.start - 1], ()))
        if sentence.words[entry.start] in self.wording.operators:
            return "" in before
        return before.isdisjoint(("the", "a", "their", "of", "each", "wh"))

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
        cues = (p for p in grammar if p.category is Category.CUE and p.operator)
        longer = _is_in(entry, (p for p in cues if p.end - p.start > entry.end - entry.start))
        is_command = entry.operator == "ask" and entry.start == 0
        return replace(
            entry,
            features=entry.features
            + ("skip_schema_word",) * (exact and not is_command)
            + ("reordered",) * longer
            + ("restated",) * (near and not exact and not is_command),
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
            and words[name.start - 1] in ("a", "an", "no", "any", "with", "without")
            and ends_phrase
        ):
            kinds = tuple(s for s in name.senses if self._follows_a(s.sorts, s.step))
            return replace(name, senses=kinds) if kinds else None
        return name

    def _follows_a(self, sorts: int, step: Step | None) -> bool:
        """Whether a name may follow "a": that of a category may, as "a republic" does."""
        graph = self.lexicon.graph
        if step is not None:
            return step.entry.categorical
        return graph.is_category(sorts)


def _is_kind(name: Phrase) -> bool:
    """Values such as "open" and "high" are meant to be ordinary words."""
    return all(sense.step and sense.step.entry.categorical for sense in name.senses)


def _is_exact(entry: Phrase) -> bool:
    if entry.category is Category.NOUN:
        return any(len(sense.features) <= 1 for sense in entry.senses)
    return entry.category not in (Category.ADJECTIVE, Category.UNIT)


def _is_name_and_class(whole: Phrase, names: Sequence[Phrase], nouns: Sequence[Phrase]) -> bool:
    """In "the Colorado river" the last word tells the class, though the whole may be a name as well."""
    shorter = [
        s for p in names if (p.start, p.end + 1) == (whole.start, whole.end) for s in p.senses if not s.step
    ]
    classes = (s for p in nouns if (p.start + 1, p.end) == (whole.end, whole.end) for s in p.senses if s.name)
    return bool(shorter) and any(
        len(noun.features) == 1 and noun.sorts & name.sorts for noun in classes for name in shorter
    )


def _beside_names(
    entry: Phrase, wholes: Sequence[Phrase], exact: set[tuple[int, int]], marked: Sequence[Phrase]
) -> Phrase:
    """A word is less likely itself where it is an `exact` name, or in one `marked` by capitals or quotes."""
    is_cue = entry.category is Category.CUE
    entry = entry if is_cue else _as_fragment(entry, wholes)
    if (entry.start, entry.end) in exact and not is_sure(entry, "synonym", "hinted", "inflected"):
        entry = _charged(entry, "shadowed")
    return _charged(entry, "skip_name" if is_cue else "key_attribute") if _is_in(entry, marked) else entry


def _as_fragment(entry: Phrase, wholes: Sequence[Phrase]) -> Phrase:
    """The longest name or label is the likeliest reading of its words."""
    longer = (p for p in wholes if p.end - p.start > entry.end - entry.start)
    return _charged(entry, "fragment") if _is_in(entry, longer) else entry


def _is_in(entry: Phrase, others: Iterable[Phrase]) -> bool:
    return any(p.start <= entry.start and entry.end <= p.end for p in others)


def _charged(entry: Phrase, feature: str) -> Phrase:
    return replace(entry, features=(*entry.features, feature))


def _hides_unit(entry: Phrase) -> bool:
    """After a number, "days" are no dates and "%" asks for no share."""
    is_date = bool(entry.senses) and all(sense.kind == "date" for sense in entry.senses)
    return is_date or entry.operator in ("day", "share")
