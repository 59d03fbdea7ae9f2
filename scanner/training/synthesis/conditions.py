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
    modifier: str = ""
    """How it is said before the noun, if it can be: "diesel"."""
    clause: str = ""
    """How it is said after "whose", if it can be: "fuel is diesel"."""


def plain(p: Phrases, name: str, depth: int) -> Condition | None:
    """The commonest kind: a link to something, or a category's value."""
    valued = p.categories[name] and (p.chance(0.5) or not p.links[name])
    return (_valued if valued else related if p.links[name] else condition)(p, name, depth)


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
    is_name = p.kb.language.is_leaf(other.form) and not other.text.startswith("the ")
    modifier = other.text if is_name and link.forward and link.other != name else ""
    return Condition(verb, lead + other.text, lambda s: _and(s, link.towards(other.form)), modifier)


def condition(p: Phrases, name: str, depth: int) -> Condition | None:
    kinds = [related, _negated, _negated, _counted, *[_compared, _compared, _rival] * bool(p.measures[name])]
    kinds += [_valued] if p.categories[name] else []
    kinds += [_flagged] if _flags(p, name) else []
    kinds += [_dated] if _times(p, name) else []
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
    return Condition(
        "have", p.pick(*options), lambda s: compare(call(f"{measure}_1", s)), clause=f"{noun} is {bounds}"
    )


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
    if p.chance(0.2):
        average = f"{p.pick('the ', '')}average{p.pick('', f' {noun}')}"
        side = f"a {noun} {'above' if high else 'below'} {average}"
        verb, rest = p.pick((verb, f"{words} than {average}"), ("have", side))
        mean = call("avg", call(step, call(name, ALL)))
        return Condition(verb, rest, lambda s: call(operator, call(step, s), mean))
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


def _valued(p: Phrases, name: str, depth: int) -> Condition:
    link = p.pick(*p.categories[name])
    noun, value = p.property_noun(link.name), p.pick(*p.values(link.name))
    text, having = value, link.towards(Literal(value))
    if p.chance(0.15) and (second := p.pick(*p.values(link.name))) != value:
        if link.via and p.chance(0.5):
            text = f"{p.pick('both ', '')}{value} and {second}"
            having = call("intersection", having, link.towards(Literal(second)))
        else:
            text, having = (
                f"{value} or {second}",
                link.towards(call("union", Literal(value), Literal(second))),
            )
    options = [
        ("have", f"{noun} {text}"),
        ("have", f"the {text} {noun}"),
        ("have", f"{text} as their {noun}"),
    ]
    options += [(verb, text) for verb in p.schema.properties[link.name].verbs or ("are in", "are in", "are")]
    options += [("have", text)] if link.via else [("are in", f"the {text} {noun}")]
    verb, rest = p.pick(*options)
    if p.chance(0.15):
        return Condition(
            _negation(verb), rest, lambda s: call("exclude", s, having), clause=f"{noun} is not {text}"
        )
    return Condition(verb, rest, lambda things: _and(things, having), text, f"{noun} is {text}")


def _flags(p: Phrases, name: str) -> list[str]:
    return [flag for flag in p.attributes[name] if p.schema.properties[flag].kind == "boolean"]


def _flagged(p: Phrases, name: str, depth: int) -> Condition:
    flag = p.pick(*_flags(p, name))
    word, having = p.property_noun(flag).removeprefix("is "), call(f"{flag}_2", Call("true"))
    if p.chance(0.2):
        return Condition("are not", word, lambda things: call("exclude", things, having))
    return Condition("are", word, lambda things: _and(things, having), word)


def _times(p: Phrases, name: str) -> list[str]:
    return [*p.dates[name], *(measure for measure in p.measures[name] if "year" in measure.split("_"))]


def _dated(p: Phrases, name: str, depth: int) -> Condition:
    attribute, year = p.pick(*_times(p, name)), p.rng.randint(1950, 2030)
    word, operator = p.pick(
        ("before", "less"), ("after", "greater"), ("since", "at_least"), ("equal to", "equal")
    )
    text = p.pick(str(year), f"{year}-05-17") if attribute in p.dates[name] else str(year)
    bound = Literal(float(year)) if text.isdigit() else call("date", Literal(text))
    verb, rest = "have", f"{p.pick('a ', '')}{p.property_noun(attribute)} {word} {text}"
    # Such a verb does not say which time is meant, so there must be just one, with no name of its own.
    if (
        _times(p, name) == [attribute]
        and attribute in ("year", "date")
        and operator != "equal"
        and p.chance(0.7)
    ):
        verb = p.pick("are", "are made", "are produced", "are built", "are released", "are published")
        rest = f"{word} {text}"
    return Condition(verb, rest, lambda things: call(operator, call(f"{attribute}_1", things), bound))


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
