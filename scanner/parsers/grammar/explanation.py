"""What the user is told of a reading: its ungrounded tree, what was guessed, and what could not be placed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from scanner.funql.language import Language
from scanner.funql.operators import OPERATORS
from scanner.funql.tree import Call, Form, Literal, subforms
from scanner.grounding.utterance import Referent, Utterance, Word
from scanner.parsers.grammar.phrases import Category, Phrase, Sense, Test
from scanner.parsers.grammar.sentence import Sentence
from scanner.parsers.grammar.state import State
from scanner.parsers.parser import Link

NO_WORD = "_"
_DOUBTFUL = frozenset(
    ["vector_near", "vector_fair", "vector_far", "abbreviated", "skip_odd_verb", "skip_name", "name_ordinary"]
)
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
    """The form with the question's words in place of the symbols, and the links between the two."""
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
            own = (value for value in values if any(operand in test.operands for test in _tests(value)))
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
        span = sentence.span(entry) if entry else None
        links.append(Link(sentence.typed(entry.start, entry.end) if entry else NO_WORD, symbol, place, span))
        text = "_".join(sentence.words[entry.start : entry.end]) if entry else NO_WORD
        return (
            Call(text)
            if is_leaf or isinstance(part, Literal)
            else Call(text, tuple(map(unground, part.args)))
        )

    return unground(form), tuple(links)


def _tests(entry: Phrase) -> list[Test]:
    return [*entry.tests, *(test for sense in entry.senses for test in sense.tests)]


def as_read(sentence: Sentence, state: State, known: Mapping[Form, Referent]) -> Utterance:
    """The names that a reading uses, so that the model can offer their namesakes."""
    words = []
    for phrase, sense in state.used:
        if sense and sense.tests and sense.tests[0].operator == "is":
            entry = entry_of(phrase, sense)
            referents = tuple(known[form] for test in sense.tests for form in test.operands if form in known)
            guessed = not {"name_partial", "name_misspelled"}.isdisjoint(sense.features)
            labels = (
                p for t in sense.tests for f in t.operands for p in subforms(f) if isinstance(p, Literal)
            )
            text = ", ".join(str(label.value) for label in labels) if guessed else entry.operator
            words.append(Word(text, *sentence.span(entry), referents * (len(referents) == 1), guessed))
    return Utterance(sentence.question, tuple(words))


def corrected(sentence: Sentence, state: State) -> list[tuple[str, str]]:
    """The typos that were mended, and the words that were taken for others by their vectors."""
    found = [
        (sentence.typed(at, at + 1), word)
        for at, word in enumerate(sentence.words)
        if word != sentence.tokens[at].text
    ]
    for phrase, sense in state.used:
        if sense is None and phrase.operator == "verb" and "skip_odd_verb" in phrase.features:
            found.append((sentence.typed(phrase.start, phrase.end), "is linked to"))
        if sense and any(name.startswith("vector") for name in sense.features):
            entry = entry_of(phrase, sense)
            meant = sense.step.entry.nouns(sense.step.name)[0] if sense.step else sense.name.replace("_", " ")
            found.append((sentence.typed(entry.start, entry.end), meant))
    return found


def unplaced(sentence: Sentence, best: State | None, loose: Sequence[int]) -> list[str]:
    """The words that were only guessed at, that fit in no phrase, or that the best reading wastes."""
    doubtful = sentence.uncovered(filter(_is_plain, sentence.entries)) or loose
    unmeasured = [
        e.start
        for e in sentence.entries
        if e.category is Category.SUPERLATIVE and not (e.senses or e.operator) and best is None
    ]
    doubtful = sorted({*doubtful, *unmeasured})
    if best and ("universal" in best.features or "only" in best.cues):
        doubtful = doubtful or [e.start for e in sentence.entries if e.operator in ("all", "each", "only")]
    if doubtful or best is None:
        return [sentence.typed(at, at + 1) for at in doubtful]
    marked = {best.nodes[mark.node].attribute for mark in best.marks if mark.role != "guess"}
    idle = [
        entry_of(phrase, sense) if sense else phrase
        for phrase, sense in best.used
        if (sense is None and phrase.operator == "verb")
        or (
            sense and (phrase.operator == "unstated" or (sense.kind != "entity" and sense.step not in marked))
        )
    ]
    return [sentence.typed(phrase.start, phrase.end) for phrase in idle]


def _is_plain(entry: Phrase) -> bool:
    if entry.category is Category.TEXT or not _DOUBTFUL.isdisjoint(entry.features):
        return False
    return not entry.senses or any(_DOUBTFUL.isdisjoint(sense.features) for sense in entry.senses)
