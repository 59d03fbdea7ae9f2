"""Finds taught words in a question, and puts words that the parser knows in their place."""

from collections.abc import Iterator, Sequence
from itertools import islice, product, takewhile

from msgspec import Struct
from msgspec.structs import replace

from scanner.funql.tree import Form
from scanner.grounding.linker import Linker
from scanner.grounding.utterance import Utterance, Word
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.taught.meanings import Meaning, Measure, Name, Restriction, Wording
from scanner.text.english import comparative, participle, plural, stem, superlative, third_person
from scanner.text.tokens import name_key, tokenize
from scanner.text.wording import FUNCTION_WORDS, OPERATOR_WORDS

MAX_VARIANTS = 12
_STAND_INS = 4
_MODIFIERS = 3
_BEFORE_NOUNS = OPERATOR_WORDS | {"a", "an", "the", "each", "every", "any", "which", "what", "is", "are"}


class Use(Struct, frozen=True):
    """A taught word where it stands in a question."""

    start: int
    end: int
    meaning: Meaning
    inflected: bool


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


class TaughtWords:
    def __init__(self, kb: KnowledgeBase, linker: Linker) -> None:
        self._kb, self._linker = kb, linker
        self._phrases: dict[tuple[str, ...], tuple[str, Meaning]] = {}
        self._longest = 0
        self._parts: set[str] = set()

    def add(self, phrase: str, meaning: Meaning) -> None:
        key = name_key(phrase)
        spellings = {key: meaning}
        if isinstance(meaning, Wording) and key.isascii() and key.isalpha() and self._is_adjective(meaning):
            spellings |= {
                grade(key): Wording((grade(meaning.nouns[0]),)) for grade in (comparative, superlative)
            }
        for spelling, meant in spellings.items():
            stems = tuple(map(stem, spelling.split()))
            self._phrases[stems] = spelling, meant
            self._longest = max(self._longest, len(stems))
            self._parts.update(stems)

    def knows(self, word: str) -> bool:
        return stem(word) in self._parts

    def uses(self, utterance: Utterance) -> list[Use]:
        """The longest phrase wins, from left to right; a longer name that holds it wins over that."""
        tokens = tokenize(utterance.question) if self._phrases and utterance.words else []
        stems, uses, at = [stem(token.text) for token in tokens], [], 0
        while at < len(tokens):
            for end in range(min(at + self._longest, len(tokens)), at, -1):
                if found := self._phrases.get(tuple(stems[at:end])):
                    typed = " ".join(token.text for token in tokens[at:end])
                    use = Use(tokens[at].start, tokens[end - 1].end, found[1], typed != found[0])
                    if not any(_crosses(word, use) for word in utterance.words):
                        uses.append(use)
                        at = end - 1
                        break
            at += 1
        return uses

    def with_names(self, utterance: Utterance, uses: Sequence[Use]) -> Utterance:
        names = [use for use in uses if isinstance(use.meaning, Name)]
        return _edited(utterance, [edit for use in names for edit in self._edits(utterance, use, uses)])

    def variants(self, utterance: Utterance, uses: Sequence[Use]) -> list[tuple[Utterance, tuple[Edit, ...]]]:
        """Ways to put the question in known words. `utterance` has the taught names in it already."""
        choices = [list(self._edits(utterance, use, uses)) for use in uses]
        return [(_edited(utterance, edits), edits) for edits in islice(product(*choices), MAX_VARIANTS)]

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

    def _edits(self, utterance: Utterance, use: Use, uses: Sequence[Use]) -> Iterator[Edit]:
        schema, meaning = self._kb.schema, use.meaning
        if isinstance(meaning, Name):
            yield _naming(use, meaning)
        elif isinstance(meaning, Wording):
            yield from (self._worded(use, text) for text in self._inflections(meaning, utterance, use))
        elif isinstance(meaning, Measure):
            said = {stem(word.text) for word in utterance.words}
            nouns = {name: schema.properties[name].nouns(name)[0] for name in meaning.stand_ins}
            free = [
                name for name, noun in nouns.items() if said.isdisjoint(map(stem, name_key(noun).split()))
            ]
            for name in free[:_STAND_INS]:
                yield replace(self._worded(use, nouns[name]), stand_in=name)
        elif isinstance(meaning, Restriction):
            if edit := self._modifying(utterance, use, meaning.classes, uses):
                yield edit
                if edit.head and not edit.head.referents:
                    return
            said = {word.text for word in utterance.words}
            members = [member for member in meaning.members if name_key(member.text) not in said]
            if members and _stands_as_name(utterance, use):
                yield from (replace(_naming(use, m), member=m.referents[0].form) for m in members[:2])
                return
            # Which of several classes is meant must not be left to the parser, which cannot know.
            for name in meaning.classes if len(meaning.classes) == 1 else ():
                noun = schema.classes[name].nouns(name)[0]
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
        # "Which books are not cheap?"
        nouns = [word for word in before if self._is_or_means_noun(word, classes, uses)]
        if said[-2 if denial else -1] in ("is", "are") and len(nouns) == 1 and not after:
            return Edit(denial or use, head=nouns[0], negated=bool(denial))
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

    def _is_adjective(self, meaning: Wording) -> bool:
        """Whether it has degrees. Anything but the name of a class or property may."""
        schema = self._kb.schema
        entries = [*schema.classes.items(), *schema.properties.items()]
        return all(meaning.nouns[0] not in entry.nouns(name) for name, entry in entries)


def _naming(use: Use, name: Name) -> Edit:
    return Edit(use, name.text, (Word(name_key(name.text), use.start, use.end, name.referents),))


def _stands_as_name(utterance: Utterance, use: Use) -> bool:
    """As "Benelux" does in "the largest city in Benelux": in the singular, and with no article."""
    before = [word.text for word in utterance.words if word.end <= use.start]
    many = use.inflected or utterance.question[use.start : use.end].endswith("s")
    return bool(before) and not many and not (before[-1] in _BEFORE_NOUNS or before[-1].endswith("est"))


def _is_content(word: Word) -> bool:
    return bool(word.referents) or not (word.text in FUNCTION_WORDS or word.text in OPERATOR_WORDS)


def _crosses(word: Word, use: Use) -> bool:
    return word.start < use.end and use.start < word.end and (word.start < use.start or use.end < word.end)


def _edited(utterance: Utterance, edits: Sequence[Edit]) -> Utterance:
    kept = [word for word in utterance.words if not any(e.use.start <= word.start < e.use.end for e in edits)]
    words = sorted([*kept, *(word for edit in edits for word in edit.words)], key=lambda word: word.start)
    return Utterance(utterance.question, tuple(words))
