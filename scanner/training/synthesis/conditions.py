"""Random things to say of the members of a class."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from scanner.funql.tree import ALL, IT, Call, Form, Literal, call
from scanner.text import wording
from scanner.text.english import comparative, participle, third_person
from scanner.training.synthesis.vocabulary import Phrase

if TYPE_CHECKING:
    from scanner.training.synthesis.phrases import Phrases


class Condition(NamedTuple):
    """Something said of the members of a class."""

    verb: str
    """For a plural subject: "border", "have"."""
    rest: str
    apply: Callable[[Form], Form]


def related(p: Phrases, name: str, depth: int) -> Condition | None:
    link = p.link(name)
    (verb, lead), other = p.verb(link), p.any(link.other, depth)
    if p.chance(0.1):
        other, second, both = p.named(link.other), p.named(link.other), p.chance(0.5)
        if link.other == name and p.chance(0.25):
            text, unwanted = (
                f"{lead}{other.text} {p.pick('but', 'and')} not {second.text}",
                link.towards(second.form),
            )
            return Condition(
                verb, text, lambda s: call("exclude", _and(s, link.towards(other.form)), unwanted)
            )
        if both and link.other == name:
            text = f"{p.pick('both ', '')}{other.text} and {second.text}"
            return Condition(
                verb,
                lead + text,
                lambda s: _and(_and(s, link.towards(other.form)), link.towards(second.form)),
            )
        joint = "and" if both and verb == "are in" else "or"
        text = f"{p.pick('either ', '', '') if joint == 'or' else ''}{other.text} {joint} {second.text}"
        other = Phrase(text, call("union", other.form, second.form))
    return Condition(verb, lead + other.text, lambda things: _and(things, link.towards(other.form)))


def condition(p: Phrases, name: str, depth: int) -> Condition | None:
    kinds = [related, _negated, _negated, _counted, *[_compared, _compared, _rival] * bool(p.measures[name])]
    kinds += [_valued, _valued] if p.attributes[name] else []
    kinds += [_dated] if p.dates[name] else []
    if p.chance(0.07):
        kinds = [_spelled, _spelled, _unequal, _having]
    return (_called if p.chance(0.06) else p.pick(*kinds))(p, name, depth)


def _negated(p: Phrases, name: str, depth: int) -> Condition | None:
    if p.chance(0.25) and (counted := p.countable(name)):
        verb, nouns, _, link = counted
        having = link.towards(call(link.other, ALL))
        verb, rest = p.pick((verb, f"no {nouns}"), (_negation(verb), f"any {nouns}"))
        return Condition(verb, rest, lambda things: call("exclude", things, having))
    if p.chance(0.15):
        other = p.named(name)
        return Condition(
            "are", f"{p.usual(wording.EXCEPT)} {other.text}", lambda s: call("exclude", s, other.form)
        )
    link = p.link(name)
    (verb, lead), other = p.verb(link), p.any(link.other, depth)
    verb = p.pick("are outside", "are outside of") if verb == "are in" and p.chance(0.25) else _negation(verb)
    return Condition(
        verb, lead + other.text, lambda things: call("exclude", things, link.towards(other.form))
    )


def _bounds(p: Phrases, number: Callable[[], tuple[str, float]]) -> tuple[str, Callable[[Form], Form]]:
    (text, value), operator = number(), p.pick("between", "greater", *wording.COMPARISONS)
    if operator == "between":
        (text, value), (high_text, high) = sorted([(text, value), number()], key=lambda pair: pair[1])
        words = p.pick(*[f"between {text} and {high_text}"] * 3, f"from {text} to {high_text}")
        return words, lambda measure: call("between", measure, Literal(value), Literal(high))
    words = f"{p.usual(wording.COMPARISONS[operator])} {text}"
    if operator.startswith("at_") and p.chance(0.2):
        words = f"{text} or {'more' if operator == 'at_least' else p.pick('less', 'fewer')}"
    return words, lambda measure: call(operator, measure, Literal(value))


def _compared(p: Phrases, name: str, depth: int) -> Condition | None:
    measure = p.pick(*p.measures[name])
    noun, units = p.property_noun(measure), p.schema.properties[measure].units
    if p.chance(0.15):
        number = p.rng.randrange(2, 3000)
        # With no word for it, any stray number ("in 1990") could be read as this.
        amount = f"{p.pick('exactly', 'equal to')} {number}"
        text = p.pick(f"{noun} {amount}", f"a {noun} of {amount}", f"{amount} {p.usual(units or (noun,))}")
        return Condition(
            "have", text, lambda s: call("equal", call(f"{measure}_1", s), Literal(float(number)))
        )
    bounds, compare = _bounds(p, lambda: (str(value := p.rng.randrange(11, 10**6)), float(value)))
    options = [f"{article}{noun} {of}{bounds}" for article in ("a ", "") for of in ("of ", "")]
    if units:
        options += [f"{bounds} {p.usual(units)}"] * 4 + [f"a {noun} of {bounds} {p.usual(units)}"]
    return Condition("have", p.pick(*options), lambda things: compare(call(f"{measure}_1", things)))


def _rival(p: Phrases, name: str, depth: int) -> Condition | None:
    measure, high = p.pick(*p.measures[name]), p.chance(0.6)
    units, more = p.schema.properties[measure].units, "more" if high else p.pick("fewer", "less")
    greater = p.pick("larger", "higher", "greater", "bigger") if high else p.pick("smaller", "lower")
    noun = p.property_noun(measure)
    options = [("have", f"a {greater} {noun}"), ("have", f"a {noun} {greater}")]
    options += [("have", f"{more} {p.usual(units)}")] * 2 if units else []
    options += [("are", comparative(adjective)) for adjective in p.adjectives(name, measure, high)]
    (verb, words), other, step = p.pick(*options), p.one(name, depth), f"{measure}_1"
    operator = "greater" if high else "less"
    return Condition(
        verb,
        f"{words} than {other.text}",
        lambda s: call(operator, call(step, s), call(step, other.form)),
    )


def _counted(p: Phrases, name: str, depth: int) -> Condition | None:
    if not (counted := p.countable(name)):
        return None
    verb, nouns, count, _ = counted
    bounds, compare = _bounds(p, lambda: (p.small_number(value := p.rng.randint(1, 10)), float(value)))
    if p.chance(0.25):
        number = p.rng.randint(1, 10)
        text = f"{p.pick('exactly ', 'only ', 'just ')}{p.small_number(number)} {nouns}"
        return Condition(verb, text, lambda s: call("equal", call("per", s, count), Literal(float(number))))
    return Condition(verb, f"{bounds} {nouns}", lambda things: compare(call("per", things, count)))


def _valued(p: Phrases, name: str, depth: int) -> Condition | None:
    attribute = p.pick(*p.attributes[name])
    entry, noun = p.schema.properties[attribute], p.property_noun(attribute)
    if entry.kind == "boolean":
        verb, rest, having = "are", noun.removeprefix("is "), call(f"{attribute}_2", Call("true"))
    elif entry.categorical:
        value = p.pick(*p.values(attribute))
        verb, rest = p.pick(("have", f"{noun} {value}"), ("have", f"the {value} {noun}"), ("are", value))
        having = call(f"{attribute}_2", Literal(value))
    else:
        return None
    if p.chance(0.2):
        return Condition(_negation(verb), rest, lambda things: call("exclude", things, having))
    return Condition(verb, rest, lambda things: _and(things, having))


def _dated(p: Phrases, name: str, depth: int) -> Condition:
    attribute, year = p.pick(*p.dates[name]), p.rng.randint(1950, 2030)
    word, operator = p.pick(
        ("before", "less"), ("after", "greater"), ("since", "at_least"), ("equal to", "equal")
    )
    text = p.pick(str(year), f"{year}-05-17")
    bound = Literal(float(year)) if text.isdigit() else call("date", Literal(text))
    rest = f"{p.pick('a ', '')}{p.property_noun(attribute)} {word} {text}"
    return Condition("have", rest, lambda things: call(operator, call(f"{attribute}_1", things), bound))


def _spelled(p: Phrases, name: str, depth: int) -> Condition:
    operator, verb = p.pick(("contains", "contain"), ("starts_with", "start with"), ("ends_with", "end with"))
    letters = "".join(p.rng.sample("bcdkmz", 3))
    said = p.pick(participle(verb), f"that {third_person(verb)}")
    return Condition(
        "have", f"a name {said} '{letters}'", lambda s: call(operator, call("label", s), Literal(letters))
    )


def _unequal(p: Phrases, name: str, depth: int) -> Condition:
    measure, number = p.pick(*p.measures[name]), p.rng.randrange(2, 3000)
    rest = f"a {p.property_noun(measure)} {p.pick('different from', '!=')} {number}"
    return Condition("have", rest, lambda s: call("unequal", call(f"{measure}_1", s), Literal(float(number))))


def _having(p: Phrases, name: str, depth: int) -> Condition | None:
    if not (counted := p.countable(name)):
        return None
    verb, nouns, _, link = counted
    return Condition(verb, f"some {nouns}", lambda things: call("having", things, link.from_(IT)))


def _called(p: Phrases, name: str, depth: int) -> Condition:
    bearer = p.pick(*p.names(name))
    return Condition(
        "are", f"{p.pick('named', 'called')} {bearer.text}", lambda things: _and(things, bearer.form)
    )


def _and(things: Form, others: Form) -> Form:
    """The things that are among `others`."""
    if isinstance(things, Call) and things.args == (ALL,):
        return call(things.name, others)
    return call("intersection", things, others)


def _negation(verb: str) -> str:
    return f"are not{verb[3:]}" if verb.partition(" ")[0] == "are" else f"do not {verb}"
