"""Random things to say of the members of a class."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from scanner.funql.tree import ALL, Call, Form, Literal, call
from scanner.text import wording
from scanner.text.english import comparative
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
    if not p.links[name]:
        return None
    link = p.link(name)
    (verb, lead), other = p.verb(link), p.any(link.other, depth)
    if p.chance(0.08):
        other, second, both = p.named(link.other), p.named(link.other), p.chance(0.5)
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
    kinds = (
        related,
        _negated,
        _compared,
        _compared,
        _rival,
        _counted,
        _valued,
    )
    return next(filter(None, (p.pick(*kinds)(p, name, depth) for _ in range(3))), None)


def _negated(p: Phrases, name: str, depth: int) -> Condition | None:
    if p.chance(0.2) and (counted := p.countable(name)):
        verb, nouns, count = counted
        assert isinstance(count, Call)
        verb, rest = p.pick((verb, f"no {nouns}"), (_negation(verb), f"any {nouns}"))
        return Condition(verb, rest, lambda things: call("equal", call("per", things, count), Literal(0.0)))
    if p.chance(0.15):
        other = p.named(name)
        return Condition(
            "are", f"{p.usual(wording.EXCEPT)} {other.text}", lambda s: call("exclude", s, other.form)
        )
    if not p.links[name]:
        return None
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
    if not p.measures[name]:
        return None
    measure = p.pick(*p.measures[name])
    noun, units = p.property_noun(measure), p.schema.properties[measure].units
    bounds, compare = _bounds(p, lambda: (str(value := p.rng.randrange(11, 10**6)), float(value)))
    options = [f"{article}{noun} {of}{bounds}" for article in ("a ", "") for of in ("of ", "")]
    if units:
        options += [f"{bounds} {p.usual(units)}"] * 4 + [f"a {noun} of {bounds} {p.usual(units)}"]
    return Condition("have", p.pick(*options), lambda things: compare(call(f"{measure}_1", things)))


def _rival(p: Phrases, name: str, depth: int) -> Condition | None:
    if not p.measures[name]:
        return None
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
    verb, nouns, count = counted
    bounds, compare = _bounds(p, lambda: (p.small_number(value := p.rng.randint(1, 10)), float(value)))
    if p.chance(0.25):
        number = p.rng.randint(1, 10)
        text = f"{p.pick('exactly ', 'only ', '')}{p.small_number(number)} {nouns}"
        return Condition(verb, text, lambda s: call("equal", call("per", s, count), Literal(float(number))))
    return Condition(verb, f"{bounds} {nouns}", lambda things: compare(call("per", things, count)))


def _valued(p: Phrases, name: str, depth: int) -> Condition | None:
    options = [a for a in p.attributes[name] if p.schema.properties[a].categorical and p.values(a)]
    if not options:
        return None
    attribute = p.pick(*options)
    value, noun = p.rng.choice(p.values(attribute)), p.property_noun(attribute)
    verb, rest = p.pick(("have", f"{noun} {value}"), ("have", f"the {noun} {value}"), ("are", value))
    return Condition(verb, rest, lambda things: _and(things, call(f"{attribute}_2", Literal(value))))


def _and(things: Form, others: Form) -> Form:
    """The things that are among `others`."""
    if isinstance(things, Call) and things.args == (ALL,):
        return call(things.name, others)
    return call("intersection", things, others)


def _negation(verb: str) -> str:
    return f"are not{verb[3:]}" if verb.partition(" ")[0] == "are" else f"do not {verb}"
