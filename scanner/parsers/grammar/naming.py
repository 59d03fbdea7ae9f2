"""The rules for names and values: lists of them, denials, and blanks."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from scanner.parsers.grammar.chart import Grammar
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import Category, Gap, Phrase, Sense, Test

NOUN, CONDITION, WORD = Category.NOUN, Category.CONDITION, Category.WORD

NAMING = Grammar()
rule = NAMING.rule


@rule(CONDITION, CONDITION, gap="or and nor comma in the of a not versus have")
def several_names(lexicon: Lexicon, first: Phrase, second: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "And" between names may mean both, or either: "speak Dutch and French", "of Asia and Europe"."""
    is_joined = gap.cues & {"or", "and", "nor", "comma", "versus"} and (
        "versus" in gap.cues or "have" not in gap.cues
    )
    if not is_joined or first.operator == "list" or any(p.modifiers or p.negated for p in (first, second)):
        return
    if senses := tuple(
        made
        for one in filter(_is_name, first.senses)
        for other in filter(_is_name, second.senses)
        if one.step is other.step and one.sorts & other.sorts
        for made in _joined(one, other, gap, second.operator == "list")
    ):
        yield Phrase(0, 0, CONDITION, senses, operator="list")


def _joined(one: Sense, other: Sense, gap: Gap, is_list: bool) -> Iterator[Sense]:
    features = one.features + other.features + ("versus",) * ("versus" in gap.cues)
    both = replace(other, sorts=one.sorts | other.sorts, tests=one.tests + other.tests, features=features)
    if "not" in gap.cues:
        if not other.every and "or" not in gap.cues:
            yield replace(
                both, tests=(*one.tests, *(replace(t, denied=True) for t in other.tests)), every=True
            )
    elif "and" in gap.cues:
        yield replace(both, every=True)
        if not both.tests[-1].denied and "but" not in gap.features:
            yield replace(both, every=False, features=(*features, "and_as_or"))
    elif (is_list or gap.cues & {"or", "nor", "versus"}) and not any(test.denied for test in other.tests):
        yield both


@rule(CONDITION, Category.CUE, gap="be do", cost="postposed")
def is_not(lexicon: Lexicon, name: Phrase, negation: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "Where English is not spoken" denies the name before it."""
    if gap.cues and not name.negated and all(map(_is_name, name.senses)):
        yield replace(name, negated=True, operator="subject")


@rule(CONDITION, WORD, gap="be")
def flag_is(lexicon: Lexicon, flag: Phrase, word: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "Paid is no"."""
    senses = tuple(sense for sense in flag.senses if sense.kind == "boolean")
    if senses and word.operator in ("true", "false") and not flag.parts:
        yield replace(flag, senses=senses, negated=word.operator == "false")


@rule(Category.VERB, Category.CUE)
def verb_no(lexicon: Lexicon, verb: Phrase, negation: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "Borders no country" denies the verb."""
    yield replace(verb, negated=not verb.negated)


@rule(Category.CUE, CONDITION, cost="postposed")
def non(lexicon: Lexicon, negation: Phrase, name: Phrase, gap: Gap) -> Iterator[Phrase]:
    if not name.negated and all(map(_is_name, name.senses)) and negation.end - negation.start == 1:
        yield replace(name, negated=True)


@rule(CONDITION, NOUN, cost="echo")
def value_and_attribute(lexicon: Lexicon, value: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "High priority" is the value "high"."""
    own = {s.step: s.features for s in noun.senses if s.kind == "text" and not s.aggregates}
    senses = tuple(
        replace(s, features=s.features + own[s.step]) for s in value.senses if _is_name(s) and s.step in own
    )
    if senses and not (
        noun.owner or noun.modifiers or noun.plural or value.modifiers or value.operator == "echoed"
    ):
        yield replace(value, senses=senses, operator="echoed")


@rule(NOUN, NOUN, gap="versus the")
def two_kinds(lexicon: Lexicon, first: Phrase, second: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "Petrol cars than diesel cars" is "petrol than diesel cars"."""
    is_same = first.senses[0].name == second.senses[0].name != ""
    if "versus" in gap.cues and is_same and len(first.modifiers) == len(second.modifiers) == 1:
        for both in several_names(lexicon, *first.modifiers, *second.modifiers, gap):
            yield replace(second, modifiers=(replace(both, start=first.start, end=second.modifiers[0].end),))


@rule(NOUN, WORD, gap="be not that")
def is_blank(lexicon: Lexicon, noun: Phrase, word: Phrase, gap: Gap) -> Iterator[Phrase]:
    if word.operator == "blank" and not (noun.operator or noun.modifiers):
        stored = (s for s in noun.senses if s.kind != "entity" and not s.aggregates)
        if senses := tuple(replace(sense, tests=(Test("missing"),)) for sense in stored):
            yield replace(noun, category=CONDITION, senses=senses, negated="not" in gap.cues)


@rule(WORD, NOUN)
def blank_notes(lexicon: Lexicon, word: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    return iter(is_blank(lexicon, noun, word, gap))


@rule(CONDITION, cost="name_as_noun")
def name_as_noun(lexicon: Lexicon, name: Phrase) -> Iterator[Phrase]:
    """ "How many republics" counts the things that have that value."""
    if name.modifiers or name.owner or name.negated or not all(map(_is_name, name.senses)):
        return
    graph, holders, kinds = lexicon.graph, dict[int, None](), []
    for sense in name.senses:
        if sense.step and (
            sense.step.entry.categorical
            or sense.step.kind == "boolean"
            or not graph.is_single(sense.step.back)
        ):
            holders[sense.sorts] = None
            kinds.append(sense)
        elif not sense.step and graph.is_category(sense.sorts):
            holders |= {step.source: None for step in graph.relations if step.target & sense.sorts}
            kinds.append(sense)
    if holders:
        yield Phrase(
            0,
            0,
            NOUN,
            tuple(map(Sense, holders)),
            operator="holder",
            plural=name.senses[0].features[-1:] == ("name_inflected",),
            modifiers=(replace(name, senses=tuple(kinds)),),
        )


def _is_name(sense: Sense) -> bool:
    return bool(sense.tests) and sense.tests[0].operator == "is"
