"""Finds the mentions in a question: names from the knowledge base, numbers and dates.

The longest name wins, from left to right. A mention keeps one referent for each kind of thing that
it may be, and the parser chooses among them by type.
"""

import re
from collections.abc import Callable, Sequence

from scanner.funql.tree import Call, Literal, call
from scanner.grounding.guessing import is_capitalised, is_common_noun, key_of, with_guesses, with_titles
from scanner.grounding.names import Names
from scanner.grounding.utterance import DATE, NUMBER, TEXT, Referent, Utterance, Word
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.text.english import stem
from scanner.text.numbers import Quantity, find_numbers, read_date
from scanner.text.phrasebook import Mention, Phrasebook
from scanner.text.tokens import MAX_CHARACTERS, MAX_TOKENS, Token, name_key, question_tokens, within_limit
from scanner.text.wording import FUNCTION_WORDS, NAMING, OPERATOR_WORDS

__all__ = ["MAX_CHARACTERS", "MAX_TOKENS", "Linker", "is_pronoun_one", "link_phrases"]

_BEFORE_TEXT = frozenset(["contain", "contains", "containing", "with"])
_BEFORE_US = frozenset(["give", "tell", "show", "let"])
_QUOTED = re.compile(r"""\s+("[^"]+"|'[^']+'|“[^”]+”|‘[^’]+’)(?!\w)""")


class Linker:
    def __init__(self, kb: KnowledgeBase) -> None:
        self.names = Names(kb)
        schema = kb.schema
        self._class_nouns = {
            name: {stem(word) for noun in entry.nouns(name) for word in name_key(noun).split()}
            for name, entry in schema.classes.items()
        }
        nouns = [noun for name, entry in schema.properties.items() for noun in entry.nouns(name)]
        self._plain_nouns = {noun for name, entry in schema.classes.items() for noun in entry.nouns(name)}
        self._schema_stems = {stem(name_key(noun)) for noun in nouns}.union(*self._class_nouns.values())
        self._reserved = self._schema_stems.union(map(stem, FUNCTION_WORDS | OPERATOR_WORDS))

    def link(self, question: str, knows: Callable[[str], bool] | None = None) -> Utterance:
        """With `knows`, a word for which it is false may be a misspelled name or part of one."""
        if phrasebook := self.names.kb.schema.phrasebook:
            return link_phrases(question, phrasebook, self._member)
        tokens = question_tokens(question)
        if knows is not None and not question.isascii():
            from scanner.text.thai import segmented

            tokens = within_limit(
                list(segmented(question, tokens, lambda w: self.names.begins(w) or knows(w)))
            )
        numbers = {n.start: n for n in find_numbers(question, tokens) if n.role not in ("part", "least")}
        words: list[Word] = []
        at, previous, begins = 0, "", self.names.begins
        while at < len(tokens):
            text, start, end = tokens[at]
            is_open = begins(text) or at in numbers or text in self._plain_nouns or previous in _BEFORE_TEXT
            if (is_open or text[0].isdigit()) and (
                found := self._mention(question, tokens, at, numbers.get(at))
            ):
                words.append(Word(key_of(tokens[at : found[0]]), start, tokens[found[0] - 1].end, found[1]))
                at = found[0]
            else:
                words.append(Word("me" if text == "us" and previous in _BEFORE_US else text, start, end))
                at += 1
            previous = tokens[at - 1].text
        if knows is not None:
            words = with_guesses(question, words, self.names, knows, self._reserved)
        return Utterance(question, tuple(with_titles(words)))

    def _mention(
        self, question: str, tokens: Sequence[Token], at: int, number: Quantity | None
    ) -> tuple[int, tuple[Referent, ...]] | None:
        """The end and the referents of the mention that starts at `at`."""
        text = tokens[at].text
        if at and tokens[at - 1].text in _BEFORE_TEXT and (quoted := _quoted(question, tokens, at)):
            return quoted
        end, referents = self._name(question, tokens, at)
        if not referents and text in self._plain_nouns and (referents := self._sole_member(tokens, at)):
            return at + 1, referents
        if number and number.end >= end and not is_pronoun_one(tokens, at):
            also = referents if number.end == end else ()
            return number.end, (Referent(NUMBER, Literal(float(number.value))), *also)
        if not referents and len(text) == 10 and read_date(text) is not None:
            return at + 1, (Referent(DATE, call("date", Literal(text))),)
        return (end, referents) if referents else None

    def _member(self, mention: Mention, words: Sequence[str]) -> Referent:
        """Its words are kept as subjects, since "first" and "early" may be ordinary words after all."""
        constructor = self.names.kb.schema.constructor(mention.type)
        shapes = (f"={re.sub(r'[0-9]', '0', word)}" for word in words)
        return Referent(constructor, call(constructor, Literal(mention.constant)), (mention.type, *shapes))

    def _name(self, question: str, tokens: Sequence[Token], start: int) -> tuple[int, tuple[Referent, ...]]:
        """The end and the referents of the name that starts at `start`."""
        everyone = start > 0 and tokens[start - 1].text in NAMING
        found = [
            (end, self.names.referents(key, everyone=everyone)) for end, key in self._keys(tokens, start)
        ]
        found = [(end, referents) for end, referents in found if referents]
        if not found or not self._may_be_name(question, tokens, start, *found[-1]):
            return start, ()
        end, referents = found[-1]
        if len(found) > 1 and found[-2][0] == end - 1 and self._is_class_noun(tokens[end - 1], found[-2][1]):
            # In "the Colorado river" the last word tells the class, though the whole is a name as well.
            end, shorter = found[-2]
            symbols = {referent.symbol for referent in shorter}
            return end, (*shorter, *(referent for referent in referents if referent.symbol not in symbols))
        key = key_of(tokens[start:end])
        following = {end + 1: tokens[end].text} if end < len(tokens) else {}
        for later, qualifier in reversed((following | dict(self._keys(tokens, end))).items()):
            if stem(qualifier) not in self._reserved and (chosen := self.names.qualified(key, qualifier)):
                return later, chosen
        return end, referents

    def _sole_member(self, tokens: Sequence[Token], at: int) -> tuple[Referent, ...]:
        """ "In the country" names the country, if the knowledge base has just one."""
        if (
            at < 2
            or tokens[at - 1].text != "the"
            or tokens[at - 2].text not in ("in", "of", "across", "through")
        ):
            return ()
        if at + 1 < len(tokens) and tokens[at + 1].text not in ("is", "are", "has", "have", "do", "does"):
            return ()
        classes = self.names.kb.schema.classes
        nouns = (name for name, entry in classes.items() if tokens[at].text in entry.nouns(name))
        return tuple(referent for name in nouns for referent in self.names.sole_member(name))

    def _keys(self, tokens: Sequence[Token], start: int) -> list[tuple[int, str]]:
        """The runs of tokens from `start` that begin some name, each with its end."""
        keys = []
        for end in range(start + 1, len(tokens) + 1):
            if not self.names.begins(key := key_of(tokens[start:end])):
                break
            keys.append((end, key))
        return keys

    def _may_be_name(
        self, question: str, tokens: Sequence[Token], start: int, end: int, referents: Sequence[Referent]
    ) -> bool:
        """Ordinary words name things too (a town called Of, or Metro), so context must allow it."""
        if is_capitalised(question, tokens, start):
            return True
        words = [token.text for token in tokens[start:end]]
        if FUNCTION_WORDS.issuperset(words) or _is_pronoun_us(tokens, start):
            return False
        # The status "returned" has nothing to do with the command "return".
        is_state = words[0].endswith("ed") and all(referent.symbol == TEXT for referent in referents)
        reserved = self._schema_stems if is_state else self._reserved
        return len(words) > 1 or not (stem(words[0]) in reserved or is_common_noun(tokens, start))

    def _is_class_noun(self, token: Token, referents: Sequence[Referent]) -> bool:
        classes = (name for referent in referents for name in referent.subjects)
        return any(stem(token.text) in self._class_nouns.get(name, ()) for name in classes)


def _leaf(mention: Mention, words: Sequence[str]) -> Referent:
    return Referent(mention.type, Call(mention.constant))


def link_phrases(
    question: str, phrasebook: Phrasebook, referent: Callable[[Mention, Sequence[str]], Referent] = _leaf
) -> Utterance:
    """The longest mention wins here too. Those of other types within it are further readings of it."""
    tokens, mentions = phrasebook.mentions(question)
    words, at = [], 0
    while at < len(tokens):
        end = next((mention.end for mention in mentions if mention.start == at), at + 1)
        within: dict[str, Mention] = {}
        for mention in mentions:
            if at <= mention.start and mention.end <= end:
                within.setdefault(mention.type, mention)
        referents = tuple(referent(mention, [t.text for t in tokens[at:end]]) for mention in within.values())
        words.append(Word(key_of(tokens[at:end]), tokens[at].start, tokens[end - 1].end, referents))
        at = end
    return Utterance(question, tuple(words))


def _quoted(question: str, tokens: Sequence[Token], at: int) -> tuple[int, tuple[Referent, ...]] | None:
    """The end and referent of the text in quotes that something contains, starts with or ends with."""
    is_affix = at > 1 and stem(tokens[at - 2].text) in ("start", "begin", "end")
    match = _QUOTED.match(question, tokens[at - 1].end)
    if not match or (tokens[at - 1].text == "with" and not is_affix) or match.end() <= tokens[at].start:
        return None
    end = sum(token.start < match.end() for token in tokens)
    return end, (Referent(TEXT, Literal(match[1][1:-1])),)


def _is_pronoun_us(tokens: Sequence[Token], at: int) -> bool:
    return at > 0 and tokens[at].text == "us" and tokens[at - 1].text in _BEFORE_US


def is_pronoun_one(tokens: Sequence[Token], at: int) -> bool:
    """As in "which one" and "the longest one"."""
    before = tokens[at - 1].text if at else ""
    return tokens[at].text == "one" and (before in ("which", "the") or before.endswith("est"))
