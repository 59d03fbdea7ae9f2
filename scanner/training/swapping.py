"""New examples from old: two examples that differ in one phrase and one symbol show a swap.

"The largest city" and "the smallest city" show that "largest" with `largest` can give way to "smallest"
with `smallest`, which turns "rivers in the largest state" into a new example. It works in any language.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, permutations, product

from scanner.funql.language import Language
from scanner.funql.tree import Call, Form, Literal, subforms
from scanner.grounding.utterance import Utterance

_LONGEST_PHRASE = 3
_MAX_ALIKE = 12
_MIN_SHARE = 0.2
"""Of a phrase's uses, this share must have the symbol. "Population in" and "population density of" do not
show that "in" stands for the population."""
_MENTION = "\0"

Phrase = tuple[str, ...]


def swapped(
    examples: Sequence[tuple[Utterance, Form]], language: Language, rng: random.Random
) -> Iterator[tuple[str, Form]]:
    """Questions and forms without end; none if the examples show no swap."""
    shapes = [(_words(utterance), _symbols(form, language)) for utterance, form in examples]
    swaps = _swaps(list(dict.fromkeys(shapes)))
    choices = []
    for (utterance, form), (words, symbols) in zip(examples, shapes, strict=True):
        places = [
            (start, end, symbol)
            for start, end in _spans(words)
            for symbol in dict.fromkeys(symbols)
            if (words[start:end], symbol) in swaps
            and symbols.count(symbol) == 1 == _occurrences(words, start, end)
        ]
        if places:
            choices.append((utterance, form, words, places))
    while choices:
        utterance, form, words, places = rng.choice(choices)
        start, end, symbol = rng.choice(places)
        phrase, other = rng.choice(swaps[words[start:end], symbol])
        before, after = (
            utterance.question[: utterance.words[start].start],
            utterance.question[utterance.words[end - 1].end :],
        )
        yield f"{before} {' '.join(phrase)} {after}", _renamed(form, symbol, other)


def _swaps(shapes: Sequence[tuple[Phrase, Phrase]]) -> dict[tuple[Phrase, str], list[tuple[Phrase, str]]]:
    """For each phrase and symbol, those that have stood in the same place."""
    alike: dict[tuple[Phrase, ...], list[tuple[Phrase, str]]] = defaultdict(list)
    phrases = [{words[start:end] for start, end in _spans(words)} for words, _ in shapes]
    uses = Counter(chain.from_iterable(phrases))
    together = Counter(
        pair for own, (_, symbols) in zip(phrases, shapes, strict=True) for pair in product(own, set(symbols))
    )
    for words, symbols in shapes:
        for start, end in _spans(words):
            for at, symbol in enumerate(symbols):
                phrase = words[start:end]
                if symbol != "answer" and together[phrase, symbol] >= _MIN_SHARE * uses[phrase]:
                    context = (words[:start], words[end:], symbols[:at], symbols[at + 1 :])
                    alike[context].append((phrase, symbol))
    swaps: dict[tuple[Phrase, str], dict[tuple[Phrase, str], None]] = defaultdict(dict)
    for fillers in alike.values():
        for (phrase, symbol), (other_phrase, other) in permutations(fillers[:_MAX_ALIKE], 2):
            if phrase[0] != other_phrase[0] and phrase[-1] != other_phrase[-1] and symbol != other:
                swaps[phrase, symbol][other_phrase, other] = None
    return {filler: list(others) for filler, others in swaps.items()}


def _words(utterance: Utterance) -> Phrase:
    return tuple(_MENTION if word.referents else word.text for word in utterance.words)


def _symbols(form: Form, language: Language) -> Phrase:
    operators = [part for part in subforms(form) if isinstance(part, Call) and not language.is_leaf(part)]
    return tuple(part.name for part in operators)


def _spans(words: Phrase) -> Iterator[tuple[int, int]]:
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            if words[end - 1] == _MENTION:
                break
            yield start, end


def _occurrences(words: Phrase, start: int, end: int) -> int:
    return sum(words[at : at + end - start] == words[start:end] for at in range(len(words)))


def _renamed(form: Form, old: str, new: str) -> Form:
    if isinstance(form, Literal):
        return form
    return Call(new if form.name == old else form.name, tuple(_renamed(arg, old, new) for arg in form.args))
