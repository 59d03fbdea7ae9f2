"""Kinds of question whose answers are tables, ordered lists or computed figures."""

from scanner.funql.tree import ALL, IT, call
from scanner.text import wording
from scanner.text.english import plural
from scanner.training.synthesis.phrases import Phrases
from scanner.training.synthesis.vocabulary import Phrase


def columns(p: Phrases, name: str, depth: int) -> Phrase:
    """What are the population and area of Peru?"""
    first, second = p.pick(*p.properties(name)), p.pick(*p.properties(name))
    many = p.chance(0.5)
    owner = p.several(name, 0) if many else p.one(name, depth)
    nouns, cells = [p.property_noun(first)], [call(f"{first}_1", IT)]
    if second != first and p.chance(0.7):
        nouns.append(p.property_noun(second))
        cells.append(call(f"{second}_1", IT))
    if len(cells) == 1 or p.chance(0.2):
        nouns, cells = ["name", *nouns], [IT, *cells]
    nouns = list(map(plural, nouns)) if many and p.chance(0.5) else nouns
    listed = f"{' '.join(nouns[:-1])} and {nouns[-1]}"
    return Phrase(p.request(f"the {listed} of {owner.text}", many), call("columns", owner.form, *cells))


def grouped(p: Phrases, name: str, depth: int) -> Phrase:
    """How many cities does each country have? What is their total population?"""
    link = p.pick(*(link for link in p.links[name] if not link.forward))
    members, nouns = call(link.other, link.from_(IT)), plural(p.noun(link.other))
    each = f"{p.pick('for each', 'in each', 'per', 'of each', 'by')} {p.noun(name)}"
    if p.measures[link.other] and p.chance(0.5):
        function, words = p.aggregate()
        measure = p.pick(*p.measures[link.other])
        text = p.request(f"the {words} {p.property_noun(measure)} of {nouns} {each}")
        cell = call(function, call(f"{measure}_1", members))
    else:
        options = [f"how many {nouns} {each}", f"how many {nouns} are there {each}"]
        options += [
            f"how many {nouns} does each {p.noun(name)} have",
            p.request(f"the number of {nouns} {each}"),
        ]
        text, cell = p.pick(*options), call("count", members)
    return Phrase(text, call("columns", call(name, ALL), IT, cell))


def ordered(p: Phrases, name: str, depth: int) -> Phrase:
    things, measure = p.things(name, 0, p.pick(0, 1, 1)), p.pick(*p.measures[name], *p.dates[name])
    noun, direction = p.property_noun(measure), p.pick("ascending", "descending")
    word = p.pick(direction, direction, "increasing" if direction == "ascending" else "decreasing")
    options = [f"in {word} order of {noun}", f"{p.pick('sorted', 'ordered', '')} by {noun} {word}"]
    options += [f"{p.pick('sorted', 'ordered')} by {noun}"] if direction == "ascending" else []
    text = p.request(f"the {p.words(things, True)} {p.pick(*options)}", True)
    return Phrase(text, call(direction, call(f"{measure}_1", things.form)))


def computed(p: Phrases, name: str, depth: int) -> Phrase:
    measure, first, second = p.pick(*p.measures[name]), p.named(name), p.named(name)
    noun = p.property_noun(measure)
    operator, text = p.pick(
        ("subtract", f"the {noun} of {first.text} minus the {noun} of {second.text}"),
        ("subtract", f"the difference in {noun} between {first.text} and {second.text}"),
        ("multiply", f"the {noun} of {first.text} times the {noun} of {second.text}"),
        ("divide", f"the {noun} of {first.text} divided by the {noun} of {second.text}"),
        ("add", f"the {p.usual(wording.TOTAL)} {noun} of {first.text} and {second.text}"),
    )
    return Phrase(p.request(text), call(operator, *(call(f"{measure}_1", x.form) for x in (first, second))))


def summary(p: Phrases, name: str, depth: int) -> Phrase:
    """What are the minimum and maximum area of the countries?"""
    measure = p.pick(*p.measures[name])
    pair = p.pick(*[(("min", "minimum"), ("max", "maximum"))] * 2, (("avg", "average"), ("max", "maximum")))
    text = p.request(
        f"the {pair[0][1]} and {pair[1][1]} {p.property_noun(measure)} of the {plural(p.noun(name))}"
    )
    values = call(f"{measure}_1", call(name, ALL))
    return Phrase(text, call("row", *(call(function, values) for function, _ in pair)))


def year(p: Phrases, name: str, depth: int) -> Phrase:
    asked = p.property_of(p.pick(*p.dates[name]), p.one(name, depth))
    return Phrase(p.request(f"the year of {asked.text}"), call("year", asked.form))
