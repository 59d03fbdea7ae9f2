"""What to make of words that no lexicon has: parts of names, typos, free text and verbs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from scanner.parsers.grammar import literals
from scanner.parsers.grammar.matching import Matcher
from scanner.parsers.grammar.mentions import Mentions
from scanner.parsers.grammar.morphology import is_participle
from scanner.parsers.grammar.phrases import Category, Phrase
from scanner.parsers.grammar.sentence import Sentence, covered
from scanner.parsers.grammar.wording import lemma
from scanner.text.embeddings import embedder
from scanner.text.english import plural
from scanner.text.wording import TITLES

_BEFORE_NOUN = frozenset(["the", "a", "of", "in", "by", "their", "each", "distinct", "ask", "wh", "other"])
_BEFORE_EITHER = ("to", "which", "one", "ones")
_COUNTING = ("count", "sum", "avg", "most")
_NOT_VERBS = ("ic", "al", "ous", "ive", "ful", "ble", "less", "ly", "ant", "ent", "est", "er", "ion", "ions")
_MIN_TYPO = 4
_MIN_TYPO_UNCHECKED = 7
"""With no list of real words, shorter ones are too often a letter from another: "county" and "country"."""


class Guesser:
    def __init__(self, matcher: Matcher, mentions: Mentions) -> None:
        self.matcher, self.mentions = matcher, mentions
        self.lexicon, self.wording = matcher.lexicon, matcher.wording

    def names(self, sentence: Sentence) -> Iterator[Phrase]:
        words = sentence.words
        plain = {at for at, word in enumerate(words) if word in self.wording.cues or word in TITLES}
        sure = (
            p
            for p in sentence.entries
            if is_sure(p) or p.category is Category.CONDITION or not sentence.is_capitalised(p.start)
        )
        done: set[int] = set()
        unknown = sentence.uncovered(sure)
        names = {at for at in unknown if sentence.is_capitalised(at) and at not in plain}
        for at in unknown:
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
                if not (misspelled or capitalised) and len(guess.senses[0].tests) > 2 and _is_word(words[at]):
                    continue  # A common word that many names have, such as "quiet".
                stored = (str(t.operands[0]) for s in guess.senses if s.step for t in s.tests)
                if not (misspelled or capitalised) and any(f" {words[at]}" in text for text in stored):
                    continue  # Inside a text, a word with no capital is no name.
                before = guess.start - 1 in names and not sentence.pauses[guess.start]
                if before or (guess.end in names and not sentence.pauses[guess.end]):
                    continue  # "Maria Rossi" is neither Maria Lopez nor Mario Rossi.
                done.update(range(guess.start, guess.end))
                yield replace(guess, start=guess.start - (titled and guess.start == at))

    def mend(self, sentence: Sentence, unknown: Sequence[int]) -> bool:
        """Replaces misspelled words with the known words that they are a letter from."""
        mended = False
        for at in unknown:
            word = sentence.words[at]
            if at + 1 in unknown and {word[:-1], moved := word[-1] + sentence.words[at + 1]} <= set(
                self._vocabulary
            ):
                sentence.words[at : at + 2], mended = (word[:-1], moved), True  # "Costo f".
                continue
            if (
                len(word) >= _MIN_TYPO
                and word.isalpha()
                and not sentence.is_capitalised(at)
                and not self.matcher.is_listed(word)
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
        own, wording = self.lexicon.spellings, self.wording
        phrases = (*own, *map(plural, own), *wording.operators, *wording.adjectives, *wording.cues)
        return list(dict.fromkeys(word for phrase in phrases for word in phrase.split()))

    def texts(self, sentence: Sentence) -> Iterator[Phrase]:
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

    def verbs(self, sentence: Sentence) -> Iterator[Phrase]:
        """A verb between two things only says that they are linked; the schema tells how."""
        entries, lists = sentence.entries, self.wording.lists
        relations = {p.start for p in entries if p.category is Category.VERB}
        if any(p.operator == "person" for p in entries):  # "Who handles it" is its assignee.
            relations |= {
                p.start for p in entries for s in p.senses if s.kind == "text" and "hinted" in s.features
            }
        labelled = covered(
            p for p in entries if p.end - p.start > 1 and any(len(s.features) == 1 for s in p.senses)
        )
        times = {p.start for p in entries if p.operator in ("year", "date")}
        unknown = sentence.uncovered()
        for at, word in enumerate(sentence.words):
            is_beginning = lemma(word) in lists["beginnings"]
            if is_beginning and at + 1 in times:
                yield Phrase(at, at + 1, Category.CUE, features=("skip_odd_verb",))
            is_listed = is_beginning or lemma(word) in lists["verbs"]
            is_verb = (
                is_listed or is_participle(word) or (at in unknown and self._follows_subject(sentence, at))
            )
            if is_verb and self._may_be_verb(sentence, at):
                features = (
                    "skip_verb" if is_listed else "skip_odd_verb",
                    *("skip_schema_verb",) * (at in relations),
                    *("skip_schema_word",) * (at in labelled),
                )
                cue = "begin" if is_beginning else "verb"
                yield Phrase(at, at + 1, Category.CUE, features=features, operator=cue, verb=lemma(word))

    def _may_be_verb(self, sentence: Sentence, at: int) -> bool:
        """A word is no verb where a noun is due: after "the", or in "how many rides"."""
        words, cues = sentence.words, self.wording.cues
        word = words[at]
        if (
            at == 0
            or sentence.is_capitalised(at)
            or lemma(word) in self.wording.lists["contrary"]
            or word in cues
        ):
            return False
        if word.endswith("s") and any(p.end == at and p.operator in _COUNTING for p in sentence.entries):
            return False
        before = set(cues.get(words[at - 1], ()))
        is_noun = (
            before & _BEFORE_NOUN and not before & {"that", "who"} and words[at - 1] not in _BEFORE_EITHER
        )
        return not is_noun or (
            is_participle(word) and "".join(words[at + 1 : at + 2]) in self.wording.operators
        )

    def _follows_subject(self, sentence: Sentence, at: int) -> bool:
        """Whether an unknown word stands after "that" or "do", or agrees with the noun before it."""
        word, previous = sentence.words[at], sentence.words[at - 1]
        before = set(self.wording.cues.get(previous, ()))
        if before & {"that", "who", "do", "not"} and "have" not in before:
            return word.isalpha() and previous not in ("no", "without", "non")
        following = (p for p in sentence.entries if p.start == at + 1)
        return (
            word.endswith("s") != previous.endswith("s")
            and not word.endswith(_NOT_VERBS)
            and any(p.end == at and p.category is Category.NOUN for p in sentence.entries)
            and any(p.category is not Category.CUE or p.operator in ("the", "a", "both") for p in following)
        )


def is_sure(entry: Phrase, *doubts: str) -> bool:
    """Whether an entry is a word of the grammar, or of the schema with no guessing."""
    guessed = {"abbreviated", "derived", *doubts}
    return entry.category is not Category.NOUN or any(
        guessed.isdisjoint(sense.features) for sense in entry.senses
    )


def _is_word(word: str) -> bool:
    model = embedder()
    return model.is_word(word) if model else len(word) < _MIN_TYPO_UNCHECKED
