"""The kinds of question."""

import random
from collections.abc import Callable
from contextlib import suppress

from scanner.data.examples import Example
from scanner.errors import DataError
from scanner.funql.tree import call
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.text.english import comparative, participle, plural, third_person
from scanner.training.synthesis import categories, conditions, tables
from scanner.training.synthesis.links import Link
from scanner.training.synthesis.phrases import Phrases
from scanner.training.synthesis.vocabulary import Phrase, Unsayable

_DEPTHS = (0, 0, 0, 1, 1, 2)
_OPENINGS = (
    "please ",
    "can you tell me ",
    "could you tell me ",
    "do you know ",
    "i want to know ",
    "tell me ",
)


def synthesise(kb: KnowledgeBase, count: int, seed: int) -> list[Example]:
    if not count:
        return []
    p = Phrases(kb, random.Random(seed))
    if not p.classes:
        raise DataError("the knowledge base has nothing to ask about")
    weights = [(1 + len(p.links[name]) + 2 * len(p.measures[name])) ** 1.5 for name in p.classes]
    examples: list[Example] = []
    while len(examples) < count:
        (name,) = p.rng.choices(p.classes, weights)
        (kind,) = p.rng.choices(list(_KINDS), list(_KINDS.values()))
        with suppress(Unsayable):
            if question := kind(p, name, p.pick(*_DEPTHS)):
                opening = p.pick(*_OPENINGS) if p.chance(0.05) else ""
                examples.append(
                    Example(" ".join((opening + question.text).split()), call("answer", question.form))
                )
    return examples


def _which(p: Phrases) -> str:
    return p.pick("which", "what")


def _listing(p: Phrases, name: str, depth: int) -> Phrase | None:
    things = p.things(name, depth, p.pick(0, 1, 1, 1, 1, 1, 2))
    things = things._replace(noun=p.distinct() + things.noun)
    if p.chance(0.15) and not things.tails:
        return Phrase(
            f"{_which(p)} {p.words(things, True)} {p.pick('are there', 'exist', 'do you know')}", things.form
        )
    return Phrase(
        p.request(p.pick("the ", "the ", "all ", "all the ") + p.words(things, True), True), things.form
    )


def _selection(p: Phrases, name: str, depth: int) -> Phrase | None:
    """Which countries in Asia border Russia? How many do?"""
    things = p.things(name, 0, p.pick(0, 0, 1))
    if not (condition := (conditions.plain if p.chance(0.35) else conditions.condition)(p, name, depth)):
        return None
    form, many = condition.apply(things.form), p.chance(0.8)
    if (
        p.chance(0.1)
        and not things.tails
        and (place := conditions.related(p, name, 0))
        and place.verb == "are in"
    ):
        return Phrase(
            f"in {place.rest} {_which(p)} {p.words(things, many)} {p.said(condition, many)}",
            condition.apply(place.apply(things.form)),
        )
    if p.chance(0.25):
        return Phrase(f"how many {p.words(things, True)} {p.said(condition, True)}", call("count", form))
    return Phrase(f"{_which(p)} {p.words(things, many)} {p.said(condition, many)}", form)


def _counting(p: Phrases, name: str, depth: int) -> Phrase | None:
    things = p.things(name, depth, p.pick(0, 1, 1, 1, 2))
    things = things._replace(noun=p.distinct() + things.noun)
    words, noun = p.words(things, True), plural(things.noun)
    options = [
        f"how many {words} are there",
        f"how many {noun} are there{words.removeprefix(noun)}",
        f"how many {words}",
        p.request(f"the {p.pick('', '', 'total ')}number of {words}"),
        f"count {p.pick('the ', '', 'the number of ')}{words}",
    ]
    return Phrase(p.pick(*options), call("count", things.form))


def _property(p: Phrases, name: str, depth: int) -> Phrase | None:
    """What is the capital of Peru? What are the populations of its neighbours?"""
    chosen, many = p.pick(*p.properties(name)), p.chance(0.3)
    owner = p.several(name, depth) if many else p.one(name, depth + 1)
    asked = p.property_of(chosen, owner, many or p.chance(0.25))
    if not many and owner.text.count(" ") < 2 and p.chance(0.1):
        noun = p.property_noun(chosen)
        return Phrase(p.pick(f"{owner.text} {noun}", f"{noun} {owner.text}"), asked.form)
    if not many and p.chance(0.08):
        return Phrase(f"what {p.property_noun(chosen)} does {owner.text} have", asked.form)
    return Phrase(p.request(asked.text, many), asked.form)


def _amount(p: Phrases, name: str, depth: int) -> Phrase | None:
    """How large is Peru? How many people live there?"""
    measure, owner = p.pick(*p.measures[name]), p.one(name, depth + 1)
    units = p.schema.properties[measure].units
    options = [f"how {adjective} is {owner.text}" for adjective in p.adjectives(name, measure, True)]
    if p.schema.classes[name].size == measure:
        options.append(p.request(f"the size of {owner.text}"))
    if units:
        unit = p.usual(units)
        options += [
            f"how many {unit} {verb} {owner.text}"
            for verb in ("live in", "live in", "are in", "are there in", "in")
        ]
        options += [
            f"how many {unit} does {owner.text} have",
            p.request(f"the number of {unit} in {owner.text}"),
        ]
        options.append(p.request(f"the {p.property_noun(measure)} of {owner.text} in {unit}"))
    return Phrase(p.pick(*options), call(f"{measure}_1", owner.form)) if options else None


def _object(p: Phrases, name: str, depth: int) -> Phrase | None:
    """Which countries does Peru border? Which continent is it in? How many cities does it have?"""
    link, subject = p.pick(*p.links[name]), p.one(name, depth + 1)
    (verb, lead), noun = p.verb(link), p.noun(link.other)
    form = call(link.other, link.from_(subject.form))
    if p.chance(0.3) and link.other == name and link.forward:
        nouns = plural(p.property_noun(link.name))
        text = p.pick(f"how many {nouns} does {subject.text} have", f"number of {nouns} of {subject.text}")
        return Phrase(text, call("count", link.from_(subject.form)))
    if lead:
        return None
    if link.forward and verb == "are in" and p.chance(0.15) and link == _home(p, name):
        return Phrase(f"where is {subject.text}{p.pick('', '', ' located')}", form)
    counting = p.chance(0.25) and (link.other == name or not link.forward)
    asked = f"how many {plural(noun)}" if counting else f"{_which(p)} {p.pick(noun, noun, plural(noun))}"
    if verb.startswith("are "):
        *before, preposition = participle(verb).split()
        options = [
            f"{asked} is {subject.text} {participle(verb)}",
            f"{preposition} {asked} is {subject.text} {' '.join(before)}",
        ]
        options += (
            [f"{asked} is {subject.text} located in", f"{subject.text} is in {asked}"]
            if verb == "are in"
            else []
        )
    else:
        options = [f"{asked} does {subject.text} {verb}"] * 4 + [
            f"{subject.text} {third_person(verb)} {asked}"
        ]
    return Phrase(p.pick(*options), call("count", form) if counting else form)


def _home(p: Phrases, name: str) -> Link | None:
    """The link to the narrowest kind of place that members of a class are in."""
    places = [
        link for link in p.links[name] if link.forward and "are in" in p.schema.properties[link.name].verbs
    ]
    return max(places, key=lambda link: len(p.names(link.other)), default=None)


def _owner(p: Phrases, name: str, depth: int) -> Phrase | None:
    """Lima is the capital of which country?"""
    link = p.pick(*(link for link in p.links[name] if link.forward and not link.via))
    value, noun, asked = p.named(link.other), p.property_noun(link.name), f"{_which(p)} {p.noun(name)}"
    options = [
        f"{value.text} is the {noun} of {asked}",
        f"{asked} is {value.text} the {noun} of",
        f"{asked} has {value.text} as its {noun}",
        f"{asked}'s {noun} is {value.text}",
        p.request(f"the {p.pick(p.noun(name), plural(p.noun(name)))} whose {noun} is {value.text}"),
    ]
    return Phrase(p.pick(*options), call(name, link.towards(value.form)))


def _extreme(p: Phrases, name: str, depth: int) -> Phrase | None:
    """What is the largest city in Peru? Which country has the most people?"""
    things = p.things(name, depth, p.pick(0, 1, 1, 1, 1, 2) if p.chance(0.8) else 0)
    if p.chance(0.55):
        limit = p.rng.randint(2, 10) if p.chance(0.25) else None
        asked = p.extreme(things, limit)
        return asked and Phrase(p.request(asked.text, limit is not None), asked.form)
    high = p.chance(0.6)
    if not (ranking := p.ranking(things, high)):
        return None
    adjective, condition, measure = ranking
    said = (
        f"is {p.pick('the ', 'the ', '')}{adjective}"
        if adjective and p.chance(0.35)
        else p.said(condition, False)
    )
    words = p.words(things, False)
    text = f"{things.noun} {said}{words.removeprefix(things.noun)}" if p.chance(0.3) else f"{words} {said}"
    text = f"of the {p.words(things, True)} {said}" if p.chance(0.07) else text
    return Phrase(f"{_which(p)} {text}", call("largest_one" if high else "smallest_one", measure))


def _total(p: Phrases, name: str, depth: int) -> Phrase | None:
    things, measure = p.things(name, depth, p.pick(0, 1, 1, 1)), p.pick(*p.measures[name])
    function, words = p.aggregate()
    if function == "sum" and p.chance(0.25):
        owner = p.named(name)
        return Phrase(
            p.request(f"the {words} {p.property_noun(measure)} of {owner.text}"),
            call("sum", call(f"{measure}_1", owner.form)),
        )
    owners = f"{p.usual(('of', 'among', 'across'))} {p.usual(('the ', '', 'all ', 'all the '))}"
    owners += p.words(things, True)
    text = p.request(f"the {words} {p.property_noun(measure)} {owners}")
    units = p.schema.properties[measure].units
    if function == "sum" and units and p.chance(0.5):
        place = f"{p.pick('live in', 'are in')} {p.pick('the ', '')}{p.words(things, True)}"
        text = f"how many {p.usual(units)} {place}"
    return Phrase(text, call(function, call(f"{measure}_1", things.form)))


def _choice(p: Phrases, name: str, depth: int) -> Phrase | None:
    """Which is larger, Peru or Chile?"""
    measure, high, first, second = p.pick(*p.measures[name]), p.chance(0.7), p.named(name), p.named(name)
    units = p.schema.properties[measure].units
    options = [f"is {comparative(adjective)}" for adjective in p.adjectives(name, measure, high)]
    greater = p.pick("larger", "higher") if high else p.pick("smaller", "lower")
    options.append(f"has {p.pick('a', 'the')} {greater} {p.property_noun(measure)}")
    options += [f"has {'more' if high else 'fewer'} {p.usual(units)}"] if units else []
    text = f"which {p.pick('', '', p.noun(name) + ' ')}{p.pick(*options)} {first.text} or {second.text}"
    both = call(f"{measure}_1", call("union", first.form, second.form))
    return Phrase(text, call("largest_one" if high else "smallest_one", both))


def _yes_or_no(p: Phrases, name: str, depth: int) -> Phrase | None:
    if p.chance(0.15):
        things = p.things(name, 0, p.pick(1, 2))
        text = p.pick(f"are there any {p.words(things, True)}", f"is there a {p.words(things, False)}")
        return Phrase(text, call("exists", things.form))
    if p.chance(0.04):
        things = p.things(name, 0, 1)
        return Phrase(f"are there no {p.words(things, True)}", call("not", call("exists", things.form)))
    condition, subject = (
        (conditions.plain if p.chance(0.65) else conditions.condition)(p, name, 0),
        p.named(name),
    )
    if not condition or "not" in condition.verb.split():
        return None
    auxiliary, verb = (
        ("is", condition.verb[3:]) if condition.verb.partition(" ")[0] == "are" else ("does", condition.verb)
    )
    return Phrase(
        f"{auxiliary} {subject.text} {verb} {condition.rest}", call("exists", condition.apply(subject.form))
    )


def _mention(p: Phrases, name: str, depth: int) -> Phrase:
    named = p.named(name)
    return Phrase(p.pick("", "tell me about ", "what is ", "who is ", "what about ") + named.text, named.form)


_KINDS: dict[Callable[[Phrases, str, int], Phrase | None], int] = {
    _listing: 14,
    _selection: 20,
    _counting: 7,
    _property: 15,
    _amount: 6,
    _object: 12,
    _owner: 3,
    _extreme: 16,
    _total: 6,
    _choice: 2,
    _yes_or_no: 6,
    _mention: 1,
    tables.columns: 5,
    tables.grouped: 3,
    tables.ordered: 2,
    categories.values: 8,
    categories.commonest: 3,
    tables.computed: 1,
    tables.summary: 1,
    tables.year: 1,
}
