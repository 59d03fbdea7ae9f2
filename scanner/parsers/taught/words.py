"""Puts words that the parser knows in the place of taught ones."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice, product, takewhile

from msgspec import Struct
from msgspec.structs import replace

from scanner.funql.tree import ALL, PARAMETER, Form, call, substitute
from scanner.grounding.linker import Linker
from scanner.grounding.utterance import NUMBER, Utterance, Word
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.taught.meanings import Meaning, Measure, Name, Restriction, Wording, members
from scanner.parsers.taught.phrases import Phrases, Use
from scanner.text.english import comparative, participle, plural, stem, superlative, third_person
from scanner.text.tokens import name_key
from scanner.text.wording import FUNCTION_WORDS, OPERATOR_WORDS

MAX_VARIANTS = 12
_STAND_INS = 4
_MODIFIERS = 3
_CONDITION = "qzqzq"
"""A word that means nothing else to any parser."""
_SCOPING = frozenset(["only", "neither", "nor"])
"""With these, a restriction that is put in afterwards would have the wrong scope."""
_BEFORE_VERBS = frozenset(["that", "which", "who", "do", "does", "not"])
_BEFORE_NOUNS = OPERATOR_WORDS | {"a", "an", "the", "each", "every", "any", "which", "what", "is", "are"}


class Edit(Struct, frozen=True):
    """What the parser is shown of one use, and what must then be done to its form."""

    use: Use
    text: str = ""
    words: tuple[Word, ...] = ()
    head: Word | None = None
    """For a restriction, the word for the things that it restricts."""
    stand_in: str = ""
    negated: bool = False
    member: Form | None = None
    """The constant that stands in for a fixed set."""
    condition: Form | None = None
    """The set that the parser is given to use as it is."""


class TaughtWords:
    def __init__(self, kb: KnowledgeBase, linker: Linker) -> None:
        self._kb, self._linker = kb, linker
        self._members = cache(partial(members, kb))
        entries = [*kb.schema.classes.items(), *kb.schema.properties.items()]
        self._nouns = {noun for name, entry in entries for noun in entry.nouns(name)}
        verbs = [verb for entry in kb.schema.properties.values() for verb in entry.verbs]
        self._phrases = Phrases({*map(name_key, (*self._nouns, *verbs)), *FUNCTION_WORDS, *OPERATOR_WORDS})
        self.knows, self.uses = self._phrases.knows, self._phrases.uses

    def add(self, phrase: str, meaning: Meaning) -> None:
        """A word for another word that is not a class or property may have degrees."""
        key = name_key(phrase)
        if isinstance(meaning, Wording) and key.isascii() and key.isalpha():
            has_degrees = meaning.nouns[0].isalpha() and meaning.nouns[0] not in self._nouns
            for grade in (comparative, superlative) if has_degrees else ():
                self._phrases.add(grade(key), Wording((grade(meaning.nouns[0]),)), derived=True)
        self._phrases.add(key, meaning)

    def with_names(self, utterance: Utterance, uses: Sequence[Use]) -> Utterance:
        names = [use for use in uses if isinstance(use.meaning, Name)]
        return _edited(utterance, [edit for use in names for edit in self._edits(utterance, use, uses)])

    def variants(self, utterance: Utterance, uses: Sequence[Use]) -> list[tuple[Utterance, tuple[Edit, ...]]]:
        """Ways to put the question in known words. `utterance` has the taught names in it already."""
        ways = (self._as_condition, self._edits) if any(map(_is_restriction, uses)) else (self._edits,)
        return [
            (_edited(utterance, edits), edits)
            for way in ways
            for edits in islice(product(*(way(utterance, use, uses) for use in uses)), MAX_VARIANTS)
        ]

    def is_noun_of(self, word: Word, classes: Sequence[str]) -> bool:
        schema, sorts = self._kb.schema, self._kb.language.sorts
        wanted = self._kb.language.sorts_of(classes)
        nouns = (
            noun
            for name, entry in schema.classes.items()
            if sorts[name] & wanted
            for noun in entry.nouns(name)
        )
        return not word.referents and any(
            stem(word.text) == stem(name_key(noun).rpartition(" ")[2]) for noun in nouns
        )

    def _as_condition(self, utterance: Utterance, use: Use, uses: Sequence[Use]) -> Iterator[Edit]:
        """A restriction as the set that it picks out, which the grammar parser can put anywhere."""
        if not isinstance(use.meaning, Restriction):
            yield from self._edits(utterance, use, uses)
            return
        classes = use.meaning.classes
        said = [name for name in classes if any(self.is_noun_of(word, [name]) for word in utterance.words)]
        if not (use.meaning.whole or len(classes) == 1 or len(said) == 1):
            return
        name = (said or classes)[0]
        things = use.meaning.whole or substitute(use.meaning.body, PARAMETER, call(name, ALL))
        before = next((word for word in reversed(utterance.words) if word.end <= use.start), None)
        after = next((word for word in utterance.words if word.start >= use.end), None)
        text = f"not {_CONDITION}" if use.denied else _CONDITION
        if before and before.text == "non":
            use, things = replace(use, start=before.start), call("exclude", call(name, ALL), things)
        elif before and _counts(before) and not (after and _is_content(after)):
            text = f"{plural(self._kb.schema.classes[name].nouns(name)[0])} {text}"
        yield Edit(use, text, (Word(_CONDITION, use.start, use.end, condition=things),), condition=things)

    def _edits(self, utterance: Utterance, use: Use, uses: Sequence[Use]) -> Iterator[Edit]:
        meaning = use.meaning
        if isinstance(meaning, Name):
            yield _naming(use, meaning)
        elif isinstance(meaning, Wording):
            yield from (self._worded(use, text) for text in self._inflections(meaning, utterance, use))
        elif isinstance(meaning, Measure):
            yield from islice(self._measuring(utterance, use, meaning), _STAND_INS)
        elif not use.denied and _SCOPING.isdisjoint(word.text for word in utterance.words):
            if edit := self._modifying(utterance, use, meaning.classes, uses):
                yield edit
            if not (edit and edit.head and not edit.head.referents):
                yield from self._as_member(utterance, use, meaning) or self._as_noun(use, meaning.classes)

    def _measuring(self, utterance: Utterance, use: Use, meaning: Measure) -> Iterator[Edit]:
        """A stand-in must be a property that the question does not name itself."""
        said = {stem(word.text) for word in utterance.words}
        for name in meaning.stand_ins:
            noun = self._kb.schema.properties[name].nouns(name)[0]
            if said.isdisjoint(map(stem, name_key(noun).split())):
                yield replace(self._worded(use, noun), stand_in=name)

    def _as_member(self, utterance: Utterance, use: Use, meaning: Restriction) -> list[Edit]:
        if not (meaning.whole and _stands_as_name(utterance, use)):
            return []
        said = {word.text for word in utterance.words}
        free = [member for member in self._members(meaning.whole) if name_key(member.text) not in said]
        return [replace(_naming(use, member), member=member.referents[0].form) for member in free[:2]]

    def _as_noun(self, use: Use, classes: Sequence[str]) -> Iterator[Edit]:
        """Which of several classes is meant must not be left to the parser, which cannot know."""
        if len(classes) == 1:
            noun = self._kb.schema.classes[classes[0]].nouns(classes[0])[0]
            for text in dict.fromkeys([plural(noun)] if use.inflected else [noun, plural(noun)]):
                edit = self._worded(use, text)
                yield replace(edit, head=edit.words[-1])

    def _modifying(
        self, utterance: Utterance, use: Use, classes: Sequence[str], uses: Sequence[Use]
    ) -> Edit | None:
        """A restriction read as an adjective, which the parser is not shown: "cheap Irish books"."""
        before = [word for word in utterance.words if word.end <= use.start]
        after = [word for word in utterance.words if word.start >= use.end]
        said = ["", "", *(word.text for word in before)]
        denial = replace(use, start=before[-1].start) if said[-1] in ("not", "non") else None
        run = list(takewhile(_is_content, after[:_MODIFIERS]))
        nouns = [word for word in run if self._is_or_means_noun(word, classes, uses)]
        if head := next(iter(nouns or [word for word in run[-1:] if word.referents]), None):
            negated = said[-1] == "non"
            return None if said[-1] == "or" else Edit((negated and denial) or use, head=head, negated=negated)
        nouns = [word for word in before if self._is_or_means_noun(word, classes, uses)]
        if len(nouns) != 1 or after:
            return None
        # "Which books are not cheap?"
        if said[-2 if denial else -1] in ("is", "are"):
            return Edit(denial or use, head=nouns[0], negated=bool(denial))
        # "Customers who do not owe money".
        between = [word for word in before if word.start > nouns[0].start]
        if _BEFORE_VERBS.issuperset(word.text for word in between):
            start = between[0].start if between else use.start
            return Edit(replace(use, start=start), head=nouns[0], negated=bool(denial))
        return None

    def _is_or_means_noun(self, word: Word, classes: Sequence[str], uses: Sequence[Use]) -> bool:
        taught = [use.meaning for use in uses if use.start <= word.start < use.end]
        nouns = [noun for meaning in taught if isinstance(meaning, Wording) for noun in meaning.nouns]
        return any(self.is_noun_of(w, classes) for w in [word, *(replace(word, text=n) for n in nouns)])

    def _inflections(self, meaning: Wording, utterance: Utterance, use: Use) -> list[str]:
        typed = utterance.question[use.start : use.end].lower()
        many = use.inflected and typed.endswith("s")
        nouns = [plural(noun) for noun in meaning.nouns if many] + list(meaning.nouns)
        verb = participle if use.inflected and typed.endswith("ing") else third_person if many else str
        return list(dict.fromkeys([*nouns, *map(verb, meaning.verbs)]))

    def _worded(self, use: Use, text: str) -> Edit:
        words = self._linker.link(text).words
        return Edit(use, text, tuple(replace(word, start=use.start, end=use.end) for word in words))


def _is_restriction(use: Use) -> bool:
    return isinstance(use.meaning, Restriction)


def _counts(word: Word) -> bool:
    """Whether a noun must follow it, as in "more than 3 bargains"."""
    return word.text in ("most", "fewest", "no") or any(r.symbol == NUMBER for r in word.referents)


def _naming(use: Use, name: Name) -> Edit:
    return Edit(use, name.text, (Word(name_key(name.text), use.start, use.end, name.referents),))


def _stands_as_name(utterance: Utterance, use: Use) -> bool:
    """As "Benelux" does in "the largest city in Benelux": in the singular, and with no article."""
    before = [word.text for word in utterance.words if word.end <= use.start]
    many = use.inflected or utterance.question[use.start : use.end].endswith("s")
    return bool(before) and not many and not (before[-1] in _BEFORE_NOUNS or before[-1].endswith("est"))


def _is_content(word: Word) -> bool:
    return bool(word.referents) or not (word.text in FUNCTION_WORDS or word.text in OPERATOR_WORDS)


def _edited(utterance: Utterance, edits: Sequence[Edit]) -> Utterance:
    kept = [word for word in utterance.words if not any(e.use.start <= word.start < e.use.end for e in edits)]
    words = sorted([*kept, *(word for edit in edits for word in edit.words)], key=lambda word: word.start)
    return Utterance(utterance.question, tuple(words))
