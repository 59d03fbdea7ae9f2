"""The rules for counts, sums, averages and superlatives."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from scanner.funql.tree import call
from scanner.parsers.grammar.bounds import measures
from scanner.parsers.grammar.chart import Grammar
from scanner.parsers.grammar.lexicon import Lexicon
from scanner.parsers.grammar.phrases import QUESTION_WORDS, Category, Gap, Phrase, Rank, Sense, Test

NOUN, CONDITION, WORD = Category.NOUN, Category.CONDITION, Category.WORD
AGGREGATOR, SUPERLATIVE = Category.AGGREGATOR, Category.SUPERLATIVE

AGGREGATES = Grammar()
rule = AGGREGATES.rule


@rule(AGGREGATOR, NOUN, gap="of the a distinct their")
def aggregated(lexicon: Lexicon, aggregator: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    functions = tuple(aggregator.operator.split())
    senses = [
        made
        for sense in noun.senses
        if _can_grade(lexicon, aggregator, sense)
        for made in _aggregated(lexicon, functions, sense, "distinct" in gap.cues)
    ]
    senses = _stored(lexicon, aggregator.operator, noun, "of" in gap.cues) or senses
    if senses and noun.operator not in (*QUESTION_WORDS, "grouping", "margin"):
        yield replace(noun, senses=tuple(senses), operator="")


def _stored(lexicon: Lexicon, function: str, noun: Phrase, has_of: bool) -> list[Sense]:
    """ "How many pencils" adds up quantities, and "total sales" or "the average bill" amounts."""
    lists, sense = lexicon.wording.lists, noun.senses[0]
    steps = []
    if function in ("count", "sum") and noun.operator == "holder":
        column, is_total = noun.modifiers[0].senses[0].step, function == "sum" and not noun.plural
        is_goods = column and lexicon.words_of(column)[-1] in lists["goods"]
        steps, function = lexicon.measures_of(sense.sorts, "quantities") if is_goods else [], "sum"
        steps = steps or (lexicon.measures_of(sense.sorts, "additive") if is_total else [])
    elif sense.name and not sense.aggregates:
        said = {feature.partition(":")[0] for feature in sense.features}
        is_money = has_of or not lists["additive"].isdisjoint({*said, *lexicon.nouns_of(sense.sorts)})
        if (function == "sum" and is_money) or (function == "avg" and not noun.plural):
            steps = lexicon.measures_of(sense.sorts, "additive")
    return [Sense(sense.sorts, steps[0], sense.features, aggregates=(function,))] if len(steps) == 1 else []


@rule(AGGREGATOR, CONDITION, gap="of the", cost="name_as_noun")
def stock_of(lexicon: Lexicon, aggregator: Phrase, name: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "How many blue mugs" is the quantity that is stored for the thing of that name."""
    if aggregator.operator != "count" or name.modifiers or name.negated:
        return
    for sense in name.senses:
        is_name = sense.step is None and sense.tests and sense.tests[0].operator == "is"
        if is_name and len(steps := lexicon.measures_of(sense.sorts, "quantities")) == 1:
            stock = Sense(sense.sorts, steps[0], aggregates=("amount",))
            yield Phrase(0, 0, NOUN, (stock,), modifiers=(replace(name, senses=(sense,)),))


@rule(NOUN, WORD, cost="per")
def broken_down(lexicon: Lexicon, noun: Phrase, word: Phrase, gap: Gap) -> Iterator[Phrase]:
    """ "Status breakdown" counts the things of each status."""
    senses = tuple(s for s in noun.senses if s.step and not s.aggregates and not lexicon.is_additive(s.step))
    if word.operator == "breakdown" and senses and not (noun.operator or noun.modifiers):
        yield replace(noun, senses=senses, operator="grouping")


@rule(NOUN, WORD)
def win_rate(lexicon: Lexicon, kind: Phrase, word: Phrase, gap: Gap) -> Iterator[Phrase]:
    if word.operator == "rate" and kind.operator == "holder":
        senses = tuple(replace(sense, aggregates=("count",), outer="share") for sense in kind.senses)
        yield replace(kind, senses=senses, operator="")


@rule(WORD, NOUN, gap="of the", cost="per")
def breakdown_of(lexicon: Lexicon, word: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    return iter(broken_down(lexicon, noun, word, gap))


@rule(WORD, NOUN, gap="of the", cost="rival")
def all_of_them(lexicon: Lexicon, word: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    """Whoever "took all the courses" has as many as there are."""
    if word.operator != "every" or noun.operator or noun.owner or noun.modifiers:
        return
    graph, senses = lexicon.graph, []
    for sense in noun.senses:
        if not (sense.aggregates or sense.is_measure):
            things = graph.everything(sense.sorts)
            count = call("count", graph.follow(sense.step, things) if sense.step else things)
            senses.append(replace(sense, aggregates=("count",), tests=(Test("at_least", (count,)),)))
    if senses:
        yield Phrase(0, 0, CONDITION, tuple(senses), operator="every")


@rule(AGGREGATOR, NOUN, cost="on_average")
def average_monthly(lexicon: Lexicon, aggregator: Phrase, period: Phrase, gap: Gap) -> Iterator[Phrase]:
    if aggregator.operator == "avg" and period.operator == "grouping" and not period.parts:
        yield period


@rule(NOUN, AGGREGATOR, cost="postposed")
def noun_count(lexicon: Lexicon, noun: Phrase, aggregator: Phrase, gap: Gap) -> Iterator[Phrase]:
    if aggregator.end - aggregator.start == 1 and not any(
        s.aggregates or s.kind == "text" for s in noun.senses[:1]
    ):
        yield from aggregated(lexicon, aggregator, noun, gap)


@rule(AGGREGATOR, AGGREGATOR, gap="and comma the")
def several_aggregates(lexicon: Lexicon, first: Phrase, second: Phrase, gap: Gap) -> Iterator[Phrase]:
    if (
        gap.cues & {"and", "comma"}
        and " " not in first.operator
        and "count" not in first.operator + second.operator
    ):
        yield replace(first, operator=f"{first.operator} {second.operator}")
    elif not gap.cues and first.operator == "sum" and second.operator in ("count", "sum"):
        yield second


@rule(SUPERLATIVE, SUPERLATIVE, gap="and comma the")
def both_extremes(lexicon: Lexicon, first: Phrase, second: Phrase, gap: Gap) -> Iterator[Phrase]:
    if "and" in gap.cues and first.high != second.high:
        yield Phrase(0, 0, AGGREGATOR, operator="max min" if first.high else "min max")


@rule(SUPERLATIVE, cost="reordered")
def extreme(lexicon: Lexicon, superlative: Phrase) -> Iterator[Phrase]:
    if superlative.operator in ("", "most") and not superlative.number:
        yield Phrase(0, 0, AGGREGATOR, superlative.senses, operator="max" if superlative.high else "min")


@rule(AGGREGATOR, cost="pronoun")
def the_number(lexicon: Lexicon, aggregator: Phrase) -> Iterator[Phrase]:
    """ "And the count" is of something that was said before, or of the only things that there are."""
    if aggregator.operator in ("count", "avg", "sum") and not aggregator.parts:
        yield Phrase(0, 0, NOUN, (Sense(0, aggregates=(aggregator.operator,)),), operator="again")
    if aggregator.operator == "share" and not aggregator.parts:
        yield Phrase(0, 0, NOUN, (Sense(0, aggregates=("count",), outer="share"),), operator="again")
    if aggregator.parts or len(lexicon.things) != 1:
        return
    (rows,) = lexicon.things
    if (
        aggregator.operator in ("sum", "avg")
        and len(amounts := lexicon.measures_of(rows.sorts, "additive")) == 1
    ):
        yield Phrase(0, 0, NOUN, (Sense(rows.sorts, amounts[0], aggregates=(aggregator.operator,)),))
    if aggregator.operator in ("count", "share"):
        yield Phrase(
            0, 0, NOUN, tuple(_aggregated(lexicon, (aggregator.operator,), Sense(rows.sorts), False))
        )


@rule((SUPERLATIVE, Category.COMPARATIVE), Category.ADJECTIVE)
def most_expensive(lexicon: Lexicon, degree: Phrase, adjective: Phrase, gap: Gap) -> Iterator[Phrase]:
    if degree.operator in ("most", "more"):
        senses = tuple(replace(sense, high=sense.high == degree.high) for sense in adjective.senses)
        yield replace(degree, senses=senses, operator="graded", high=adjective.high == degree.high)


@rule(WORD, (SUPERLATIVE, Category.ADJECTIVE))
def how_old(lexicon: Lexicon, word: Phrase, adjective: Phrase, gap: Gap) -> Iterator[Phrase]:
    """Also "second largest"."""
    if word.operator == "ordinal" and adjective.category is SUPERLATIVE:
        yield replace(adjective, number=word.number)
    # How old something is cannot be told by its date.
    senses = tuple(s for s in adjective.senses if s.high == adjective.high and not s.aggregates)
    if word.operator == "how" and adjective.category is Category.ADJECTIVE and senses:
        yield Phrase(0, 0, NOUN, senses, operator="how")


@rule(SUPERLATIVE, WORD)
def most_times(lexicon: Lexicon, most: Phrase, word: Phrase, gap: Gap) -> Iterator[Phrase]:
    if most.operator == "most" and word.operator == "times":
        yield replace(most, operator="graded", senses=lexicon.measured(("@count",), most.high))


@rule(SUPERLATIVE)
def superlative_alone(lexicon: Lexicon, superlative: Phrase) -> Iterator[Phrase]:
    if senses := tuple(replace(s, rank=Rank(s.high, int(superlative.number))) for s in superlative.senses):
        yield Phrase(0, 0, CONDITION, senses, operator="superlative")


@rule(NOUN, Category.COMPARATIVE)
def pays_more(lexicon: Lexicon, verb: Phrase, more: Phrase, gap: Gap) -> Iterator[Phrase]:
    senses = tuple(replace(s, high=more.high) for s in measures(verb, False) if "hinted" in s.features)
    if senses and more.operator == "more" and not (verb.owner or verb.modifiers):
        yield replace(more, senses=senses, operator="measured")


@rule(Category.COMPARATIVE)
def by_how_much(lexicon: Lexicon, comparative: Phrase) -> Iterator[Phrase]:
    """ "How much cheaper" asks for a difference in price."""
    numbers = (s for s in comparative.senses if s.kind == "number" and s.step)
    senses = tuple(replace(s, features=s.features + ("shortfall",) * (not s.high)) for s in numbers)
    if senses and comparative.operator in ("", "graded"):
        yield Phrase(0, 0, NOUN, senses, operator="margin")


@rule(Category.COMPARATIVE, cost="rival")
def which_is_larger(lexicon: Lexicon, comparative: Phrase) -> Iterator[Phrase]:
    """It must be followed by the things to choose from."""
    senses = tuple(replace(s, rank=Rank(s.high, is_choice=True)) for s in comparative.senses)
    if senses and comparative.operator != "same":
        yield Phrase(0, 0, CONDITION, senses, operator="choice")


@rule(SUPERLATIVE, NOUN, gap="limit distinct of other in the")
def highest_weight(lexicon: Lexicon, superlative: Phrase, noun: Phrase, gap: Gap) -> Iterator[Phrase]:
    """Also "the most makers" and "the largest number of makers"."""
    if "the" in gap.cues and "in" not in gap.cues and superlative.start < noun.start:
        return
    senses = []
    for sense in measures(noun, superlative.operator == "most" and "in" not in gap.cues):
        if (sense.kind == "date" and superlative.operator == "most") or not _can_grade(
            lexicon, superlative, sense
        ):
            continue
        high = next(
            (s.high for s in superlative.senses if s.step is sense.step and sense.step), superlative.high
        )
        sense = _unsigned(lexicon, sense)
        senses.append(replace(sense, rank=Rank(high, int(superlative.number))))
    if senses and noun.operator not in (*QUESTION_WORDS, "again"):
        adds_up = superlative.operator == "most" and (noun.plural or "hinted" in noun.senses[0].features)
        yield replace(noun, category=CONDITION, senses=tuple(senses), operator="", plural=adds_up)


@rule(NOUN, SUPERLATIVE, gap="be the that", cost="postposed")
def weight_is_highest(lexicon: Lexicon, noun: Phrase, superlative: Phrase, gap: Gap) -> Iterator[Phrase]:
    if superlative.operator != "top":
        counts = superlative.operator == "most" and not gap.cues
        yield from highest_weight(
            lexicon, superlative if counts else replace(superlative, operator=""), noun, gap
        )


def _unsigned(lexicon: Lexicon, sense: Sense) -> Sense:
    """The largest "difference between" two attributes may lie either way."""
    if sense.step is None or "unsigned" not in sense.features:
        return sense
    return replace(sense, step=lexicon.graph.computed("gap", *sense.step.operands))


def _can_grade(lexicon: Lexicon, superlative: Phrase, sense: Sense) -> bool:
    """ "The latest balance" is that of the latest row, and not the greatest."""
    is_about_time = superlative.senses and all(own.step in lexicon.times for own in superlative.senses)
    words = lexicon.words_of(sense.step) if sense.step else ()
    return (
        not is_about_time
        or sense.step in lexicon.times
        or not lexicon.wording.lists["times"].isdisjoint(words)
    )


def _aggregated(
    lexicon: Lexicon, functions: tuple[str, ...], sense: Sense, distinct: bool
) -> Iterator[Sense]:
    sense = _unsigned(lexicon, sense) if {"min", "max"}.issuperset(functions) else sense
    is_key = sense.step is not None and sense.step.entry.role == "key"
    if functions == ("share",):
        if sense.aggregates in ((), ("amount",), ("sum",), ("count",)) and not sense.outer:
            if sense.kind == "entity" or sense.aggregates == ("count",):
                yield replace(sense, aggregates=("count",), outer="share")
            elif (
                sense.kind == "number"
                and sense.step
                and (sense.aggregates or lexicon.is_additive(sense.step))
            ):
                yield replace(sense, aggregates=("sum",), outer="share")
    elif sense.aggregates:
        if sense.aggregates == ("amount",) and functions[0] not in ("count", "amount"):
            yield replace(sense, aggregates=functions)
        elif (
            sense.aggregates == ("count",)
            and not sense.outer
            and functions[0] != "amount"
            and len(functions) == 1
        ):
            yield sense if functions[0] in ("sum", "count") else replace(sense, outer=functions[0])
        elif sense.aggregates == functions == ("sum",):
            yield sense
    elif functions[0] in ("count", "amount"):
        # "How many cylinders" asks for a number that is stored, and "how many years" counts them.
        stored = sense.kind == "number" and not (
            is_key
            or distinct
            or sense.step in lexicon.times
            or (sense.step and sense.step.operator == "year")
        )
        if stored or functions == ("count",):
            yield replace(sense, aggregates=("amount",) if stored else functions)
    elif sense.kind == "number" or (sense.kind == "date" and {"min", "max"}.issuperset(functions)):
        yield replace(sense, aggregates=functions, features=sense.features + ("key_attribute",) * 3 * is_key)
    elif functions == ("sum",):
        yield replace(
            sense,
            aggregates=("count",),
            features=(*sense.features, *("vacuous_kind",) * (1 + (sense.kind == "text"))),
        )
