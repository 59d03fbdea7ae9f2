"""How each domain-general operator is put into English, given the phrases of its arguments."""

import calendar
import re
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from scanner.export.phrases import Clause, Measure, Phrase, for_which, invariable, whose
from scanner.funql import types
from scanner.funql.operators import OPERATORS
from scanner.funql.tree import Call, Literal
from scanner.funql.types import Type

_OF_DATES = {
    "greatest": "latest",
    "least": "earliest",
    "is more than": "is after",
    "is less than": "is before",
    "is at least": "is not before",
    "is at most": "is not after",
}
_OF_TEXT = {words: dated.replace("is ", "is alphabetically ") for words, dated in _OF_DATES.items()}
_OF_TEXT |= {"greatest": "alphabetically last", "least": "alphabetically first"}
_FROM_THE_START = {_OF_TEXT["least"]: "from A to Z", _OF_TEXT["greatest"]: "from Z to A"}
_WORDS_BY_SORT = {types.DATE: _OF_DATES, types.TEXT: _OF_TEXT}
IN_THE_GROUP = Clause("in the group", "in the group", "it is in the group")


class Use(Struct, frozen=True):
    """An operator as it stands in a form."""

    form: Call
    words: str
    type: Type

    def words_for(self, values: Phrase) -> str:
        return _WORDS_BY_SORT.get(values.type.values, {}).get(self.words, self.words)


def quoted(text: str) -> str:
    return (
        '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r") + '"'
    )


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeio' else 'a'} {noun}"


def each(found: Type, measure: Measure) -> Phrase:
    """The values of a measure, one thing at a time."""
    words = f"its {measure.words}" if measure.simple else measure.words
    text = f"for each {measure.things.counted(False)}: {words}"
    return Phrase(found, "value", fixed=text, loose=True, measure=measure)


def _value(use: Use, text: str, loose: bool = False, claim: str = "") -> Phrase:
    return Phrase(use.type, "value", (), False, text, loose=loose, claim=claim)


def _typed(use: Use, phrase: Phrase) -> Phrase:
    return replace(phrase, type=use.type)


def _intersection(use: Use, first: Phrase, second: Phrase) -> Phrase:
    conditions = not (second.fixed or second.sealed or second.measure)
    if conditions and not first.type.values & ~second.type.values:
        return _typed(use, first.where(*second.clauses) if second.clauses else first)
    if conditions and not (
        first.fixed or first.sealed or first.measure or second.type.values & ~first.type.values
    ):
        return Phrase(use.type, second.noun, first.clauses + second.clauses)
    return _typed(
        use, first.where(Clause("that is also", "that are also", "it is", second.some(), second.open))
    )


def _exclude(use: Use, first: Phrase, second: Phrase) -> Phrase:
    said = "it is not among" if second.many else "it is not"
    return _typed(use, first.where(Clause(use.words, use.words, said, second.inner(), second.open)))


def _union(use: Use, first: Phrase, second: Phrase) -> Phrase:
    noun = first.noun if first.noun == second.noun else "thing" if use.type.values & types.ENTITY else "value"
    if first.name and second.name:
        return Phrase(use.type, noun, fixed=f"{first.fixed} or {second.fixed}", name=True)
    claim = f"({first.claim}) or ({second.claim})" if first.claim and second.claim else ""
    return Phrase(
        use.type, noun, fixed=f"{first.inner()}, {use.words} {second.inner()}", loose=True, claim=claim
    )


def _count(use: Use, values: Phrase) -> Phrase:
    different = "" if values.type.values & types.ENTITY else "different "
    return _value(use, f"the {use.words} of {different}{values.counted()}")


def _aggregate(use: Use, values: Phrase) -> Phrase:
    words, measure = use.words_for(values), values.measure
    if measure and measure.simple and not values.fixed:
        return _value(use, f"the {words} {values.counted(False)}")
    if measure and not measure.things.name:
        of = f"its {measure.words}" if measure.simple else measure.words
        return _value(use, f"the {words}, over each {measure.things.counted(False)}, of {of}")
    return _value(use, f"the {words} of {values.inner()}")


def _claim(phrase: Phrase) -> str:
    """That the phrase denotes something; if it denotes truth values, true."""
    if phrase.type.values == types.BOOLEAN:
        return phrase.claim if phrase.fixed.startswith("whether ") else f"{phrase.closed()} is true"
    return _existence(phrase)


def _existence(phrase: Phrase) -> str:
    if phrase.claim and phrase.type.values != types.BOOLEAN:
        return phrase.claim
    if (
        phrase.name
        and phrase.fixed.startswith("its ")
        and phrase.measure
        and phrase.measure.things.fixed == "it"
    ):
        return f"it has {with_article(phrase.noun)}"
    return f"there are any {phrase.counted()}"


def _exists(use: Use, values: Phrase) -> Phrase:
    return _value(use, f"{use.words} {_existence(values)}", claim=_existence(values))


def _not(use: Use, truth: Phrase) -> Phrase:
    if not truth.fixed.startswith("whether "):
        return _value(use, f"the opposite of {truth.inner()}")
    none, found = re.subn("^there are any ", "there are no ", truth.claim)
    if not found:
        none, found = re.subn("^it has an? ", "it has no ", truth.claim)
    claim = none if found else f"{use.words} {truth.claim}"
    return _value(use, f"whether {claim}", claim=claim)


def _measure(values: Phrase) -> Measure | None:
    """The keys of `values` and what the values are to them, if there are keys."""
    if values.measure or not values.type.keys & types.SCALAR:
        return values.measure
    things = Phrase(Type(values.type.keys), "item", (invariable("behind", values.inner(), values.open),))
    return Measure(things, Literal(values.text()), values.noun)


def _ranked(use: Use, values: Phrase, limit: Phrase | None = None) -> Phrase:
    words, measure = use.words_for(values), _measure(values)
    count = "" if limit is None or limit.fixed == "1" else limit.closed()
    if measure is None:
        return Phrase(
            use.type, values.noun, fixed=f"the {f'{count} ' * bool(count)}{words} of {values.inner()}"
        )
    if measure.simple:
        clause = invariable(f"with the {words} {measure.words}")
    elif measure.words.startswith("the "):
        clause = invariable(f"with the {words}", measure.words[4:], True)
    else:
        clause = for_which(f"{measure.words} is {words}")
    return _typed(use, measure.things.best(clause, count))


def _ordered(use: Use, values: Phrase) -> Phrase:
    things, by = values, ""
    if measure := _measure(values):
        things, by = measure.things, f" by {measure.words}"
    order = _FROM_THE_START.get(words := use.words_for(values), f"{words} first")
    text = f"{things.inner()}, sorted{by}, {order}"
    return Phrase(use.type, things.noun, fixed=text, loose=True)


def _then(use: Use, things: Phrase, key: Phrase) -> Phrase:
    order = _FROM_THE_START.get(words := use.words_for(key), f"{words} first")
    is_sorted = isinstance(first := use.form.args[0], Call) and first.name.endswith("scending")
    before = f"{things.text()}, then" if is_sorted else f"{things.inner()}, with ties sorted"
    text = f"{before} by {key.inner().removeprefix('its ')}, {order}"
    return Phrase(use.type, things.noun, fixed=text, loose=True)


def _compared(use: Use, values: Phrase, *bounds: Phrase) -> Phrase:
    measure, predicate = _measure(values), use.words_for(values)
    targets = [_bound(measure, values, bound) for bound in bounds]
    target, is_open = targets[-1], bounds[-1].open
    if use.form.name == "between" and (period := _period(*targets)):
        predicate, target = "is", period
    elif len(bounds) == 2:
        target = f"({targets[0]}) and {target}" if bounds[0].open else f"{targets[0]} and {target}"
    elif use.form.name == "unequal" and target.startswith("any "):
        target = with_article(target[4:])
    elif use.form.name in ("equal", "unequal") and target.startswith("the year "):
        predicate += " in"
    if measure is None:
        claim = f"{values.some() if values.many else values.inner()} {predicate} {target}"
        text = f"{values.inner()}, {'each ' * values.many}if it {predicate} {target}"
        return Phrase(use.type, values.noun, (), values.many, text, loose=True, claim=claim)
    if measure.simple:
        return _typed(use, measure.things.where(whose(measure.words, predicate, target, is_open)))
    return _typed(use, measure.things.where(for_which(f"{measure.words} {predicate} {target}")))


def _period(first: str, last: str) -> str:
    """The day or month that runs from one instant to the other, if one does."""
    if not (day := re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)", first)):
        return ""
    if last == f"{first}T23:59:59":
        return f"on {first}"
    year, month = int(day[1]), int(day[2])
    if (
        day[3] == "01"
        and 1 <= month <= 12
        and last == f"{first[:8]}{calendar.monthrange(year, month)[1]}T23:59:59"
    ):
        return f"in {calendar.month_name[month]} {year}"
    return ""


def _bound(measure: Measure | None, values: Phrase, bound: Phrase) -> str:
    if (values.type.values, bound.type.values) == (types.DATE, types.NUMBER):
        written = bound.name and bound.fixed[:1].isdigit()
        return f"the year {bound.fixed.replace(',', '') if written else bound.some()}"
    other = bound.measure
    if measure and other and not bound.name:
        if other.about == measure.about:
            return (
                f"{'their' if measure.things.many else 'its'} own {other.words}"
                if other.simple
                else other.words
            )
        if other.simple and other.words == measure.words and not bound.fixed:
            return f"that of {other.things.some()}"
    return bound.some()


def _arithmetic(use: Use, first: Phrase, second: Phrase) -> Phrase:
    left, right = _measure(first), _measure(second)
    keyed, opening = left or right, "the days from " * (use.form.name == "days_between")
    if keyed is None or keyed.things.name:
        words = f"{opening}{_operand(first)} {use.words} {_operand(second)}"
        return Phrase(
            use.type, "value", (), first.many or second.many, words, loose=True, measure=_as(keyed, words)
        )
    parts = [
        (f"its {measure.words}" if measure.simple else measure.words)
        if measure and measure.about == keyed.about
        else phrase.closed()
        for phrase, measure in ((first, left), (second, right))
    ]
    return each(
        use.type, Measure(keyed.things, keyed.about, f"({opening}{parts[0]} {use.words} {parts[1]})", False)
    )


def _operand(phrase: Phrase) -> str:
    return phrase.inner() if phrase.measure and phrase.measure.things.name else phrase.closed()


def _as(measure: Measure | None, words: str) -> Measure | None:
    return measure and Measure(measure.things, measure.about, f"({words})", False)


def _of_dates(use: Use, dates: Phrase) -> Phrase:
    measure = dates.measure
    if measure is not None:
        words = f"{measure.words} {use.words}" if measure.simple else f"the {use.words} of {measure.words}"
        measure = replace(measure, words=words)
    if dates.many:
        clause = Clause("of", "of", f"it is the {use.words} of", dates.inner(), dates.open)
        return Phrase(use.type, use.words, (clause,), measure=measure)
    return Phrase(use.type, use.words, (), False, f"the {use.words} of {dates.inner()}", measure=measure)


def _per(use: Use, things: Phrase, body: Phrase) -> Phrase:
    own = body.measure
    if own and own.things.fixed == "it":
        return each(use.type, Measure(things, use.form.args[0], own.words, own.simple))
    return each(use.type, Measure(things, use.form.args[0], body.inner(), False))


def _having(use: Use, things: Phrase, condition: Phrase) -> Phrase:
    if condition.fixed and condition.clauses:
        return _typed(use, things.where(*condition.clauses))
    return _typed(use, things.where(for_which(_claim(condition))))


def _columns(use: Use, things: Phrase, *cells: Phrase) -> Phrase:
    own = [cell.fixed.removeprefix("its ") for cell in cells if cell.name and cell.fixed.startswith("its ")]
    if cells[0].fixed == "it" and 0 < len(own) == len(cells) - 1:
        listed = " and ".join(filter(None, [", ".join(own[:-1]), own[-1]]))
        return _value(use, f"{things.text()}, {'each ' * things.many}with its {listed}")
    texts = [f"the {cell.noun}" if cell.fixed == "it" else cell.inner() for cell in cells]
    each_one = things.inner() if things.fixed and not things.many else f"each {things.counted(False)}"
    each_one = f"each of {things.inner()}" if things.fixed and things.many else each_one
    return _value(use, f"for {each_one}: {'; '.join(texts)}")


def _per_pair(use: Use, things: Phrase, first: Phrase, second: Phrase, *cells: Phrase) -> Phrase:
    sides = " and ".join(side.inner() for side in (first, second))
    texts = "; ".join(cell.inner() for cell in cells)
    return _value(use, f"with each {things.counted(False)} grouped by {sides}: {texts}")


def _row(use: Use, *cells: Phrase) -> Phrase:
    return _value(use, "; ".join(cell.inner() for cell in cells))


WORDINGS: dict[str, Callable[..., Phrase]] = {
    **{name: _compared for name, operator in OPERATORS.items() if type(operator.signature) is types.Select},
    **dict.fromkeys(["largest_one", "smallest_one", "top", "bottom"], _ranked),
    **dict.fromkeys(["descending", "ascending"], _ordered),
    **dict.fromkeys(["sum", "avg", "min", "max"], _aggregate),
    **dict.fromkeys(["add", "subtract", "multiply", "divide", "percent_of", "days_between"], _arithmetic),
    **dict.fromkeys(["then_descending", "then_ascending"], _then),
    **dict.fromkeys(["year", "quarter_of", "month_of", "day_of", "weekday_of"], _of_dates),
    "intersection": _intersection,
    "union": _union,
    "exclude": _exclude,
    "count": _count,
    "exists": _exists,
    "not": _not,
    "per": _per,
    "having": _having,
    "columns": _columns,
    "per_pair": _per_pair,
    "row": _row,
}
