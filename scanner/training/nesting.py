"""New examples from old: what one question asks for takes the place of a name in another.

"What is the largest state?" and "Which rivers cross Ohio?" give "Which rivers cross the largest state".
"""

import random
import re
from collections.abc import Iterator, Sequence

from scanner.funql.language import Language
from scanner.funql.tree import Call, Form, subforms, substitute
from scanner.funql.types import ENTITY
from scanner.grounding.utterance import Utterance

_ASKS_FOR = re.compile(
    r"(?:(?:what|which|who) (?:is|are)|give me|show me|name|list)(?: all)? (the .+?)[ .?!]*", re.I
)
_WHICH = re.compile(r"(?:what|which) (\w+) (?!do |does |did |is |are |'s )(.+?)[ .?!]*", re.I)


def nested(
    examples: Sequence[tuple[Utterance, Form]], language: Language, rng: random.Random
) -> Iterator[tuple[str, Form]]:
    """Questions and forms without end; none if the examples cannot be combined."""
    phrases: dict[str, list[tuple[str, Form]]] = {constructor: [] for constructor in language.constructors}
    for utterance, form in examples:
        assert isinstance(form, Call)
        sorts = language.type_of(form).values
        for constructor, classes in language.constructors.items():
            only = sorts & ENTITY and not sorts & ~language.sorts_of(classes)
            if only and (
                phrase := _noun_phrase(utterance, language.schema.classes[classes[0]].nouns(classes[0]))
            ):
                phrases[constructor].append((phrase, form.args[0]))

    holes = []
    for utterance, form in examples:
        parts = list(subforms(form))
        for at, word in enumerate(utterance.words):
            used = [r for r in word.referents if parts.count(r.form) == 1 and phrases.get(r.symbol)]
            if len(used) == 1 and not _is_modified(form, used[0].form, language):
                start = (
                    utterance.words[at - 1].start
                    if at and utterance.words[at - 1].text == "the"
                    else word.start
                )
                holes.append((utterance.question[:start], utterance.question[word.end :], form, used[0]))
    while holes:
        before, after, form, referent = rng.choice(holes)
        phrase, inner = rng.choice(phrases[referent.symbol])
        yield before + phrase + after, substitute(form, referent.form, inner)


def _noun_phrase(utterance: Utterance, nouns: Sequence[str]) -> str | None:
    if match := _ASKS_FOR.fullmatch(utterance.question):
        return match[1]
    match = _WHICH.fullmatch(utterance.question)
    if match and match[1].lower().startswith(tuple(noun[:-1] for noun in nouns)):
        rest = re.sub("^(?:has|have) ", "with ", match[2])
        return f"the {match[1]} {rest if rest != match[2] else 'that ' + rest}"
    return None


def _is_modified(form: Form, constant: Form, language: Language) -> bool:
    """Whether the name stands with its class, as in "the state of Ohio", where no phrase could."""
    return any(
        isinstance(part, Call) and part.args == (constant,) and part.name in language.schema.classes
        for part in subforms(form)
    )
