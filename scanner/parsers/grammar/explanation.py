"""The ungrounded tree behind a reading: its form, with the question's words in place of the symbols."""

from __future__ import annotations

from collections.abc import Iterator

from scanner.funql.language import Language
from scanner.funql.operators import OPERATORS
from scanner.funql.tree import Call, Form, Literal
from scanner.parsers.grammar.phrases import Category, Phrase, Sense
from scanner.parsers.grammar.preprocessor import Sentence
from scanner.parsers.grammar.state import State
from scanner.parsers.parser import Link

NO_WORD = "_"
_VALUES = (Category.NUMBER, Category.DATE, Category.TEXT)


def leaves(phrase: Phrase) -> Iterator[Phrase]:
    """The lexicon entries that a phrase is made of."""
    if not phrase.parts:
        yield phrase
    for part in phrase.parts:
        yield from leaves(part)


def entry_of(phrase: Phrase, sense: Sense) -> Phrase:
    """The words of a phrase that gave it this sense."""
    own = [
        leaf
        for leaf in leaves(phrase)
        if any(s.step is sense.step and s.sorts & sense.sorts for s in leaf.senses)
    ]
    return own[-1] if own else phrase


def explain(
    form: Form, state: State, sentence: Sentence, language: Language
) -> tuple[Form, tuple[Link, ...]]:
    words: dict[str | Form, list[Phrase]] = {}
    for phrase, sense in state.used:
        if sense is None:
            continue
        entry = entry_of(phrase, sense)
        names = [sense.name, sense.step.name if sense.step else "", *(test.operator for test in sense.tests)]
        is_value = bool(sense.tests) and sense.tests[0].operator == "is" and sense.kind != "boolean"
        for name in names * (not is_value):
            words.setdefault(name, []).append(entry)
        values = [
            leaf for leaf in leaves(phrase) if leaf.category in _VALUES or leaf.category is Category.CONDITION
        ]
        for operand in (operand for test in sense.tests for operand in test.operands):
            own = (v for v in values if any(operand in t.operands for s in (v, *v.senses) for t in s.tests))
            words.setdefault(operand, []).append(next(own, values[0] if values else entry))
    links: list[Link] = []
    count = 0

    def unground(part: Form) -> Form:
        nonlocal count
        place, count = count, count + 1
        is_leaf = language.is_leaf(part)
        if isinstance(part, Call) and (part.name in OPERATORS or part.name in ("all", "it")):
            return Call(part.name, tuple(map(unground, part.args)))
        assert is_leaf or isinstance(part, Call)
        symbol = str(part) if is_leaf or isinstance(part, Literal) else part.name
        found = words.get(part if is_leaf else language.operator(symbol).subject)
        entry = (found.pop(0) if len(found) > 1 else found[0]) if found else None
        span = (sentence.tokens[entry.start].start, sentence.tokens[entry.end - 1].end) if entry else None
        links.append(Link(sentence.typed(entry.start, entry.end) if entry else NO_WORD, symbol, place, span))
        text = "_".join(sentence.words[entry.start : entry.end]) if entry else NO_WORD
        return (
            Call(text)
            if is_leaf or isinstance(part, Literal)
            else Call(text, tuple(map(unground, part.args)))
        )

    return unground(form), tuple(links)
