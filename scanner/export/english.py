"""A form in plain English: the *reading* by which a user checks what was understood."""

from scanner.funql.language import Language
from scanner.funql.tree import ALL, IT, WILDCARD, Call, Form, Literal
from scanner.funql.types import Narrow, Select, Step
from scanner.text.english import plural
from scanner.text.numbers import plain_number

_THOSE = "those "


def to_english(form: Form, language: Language) -> str:
    if isinstance(form, Literal):
        return f'"{form.value}"' if isinstance(form.value, str) else f"{plain_number(float(form.value)):,}"
    if language.is_leaf(form):
        return _leaf(form, language)
    operator = language.operator(form.name)
    first = form.args[0]
    if isinstance(operator.signature, Select) and (measured := _measure(first, language)):
        things, measure = measured
        bounds = [to_english(argument, language) for argument in form.args[1:]]
        return f"among {things}, {operator.reading.format(measure, *bounds)}"
    args = [to_english(argument, language) for argument in form.args]
    if isinstance(operator.signature, Narrow) and operator.subject:
        return _narrowed(operator.reading.format(), first, args[0], language)
    if form.name == "intersection" and args[1].startswith(_THOSE):
        return f"{args[0]}, and {args[1].removeprefix(_THOSE)}"
    if len(args) > 1 and not operator.binds:
        args = [
            f"({text})" if _is_compound(arg, language) else text
            for arg, text in zip(form.args, args, strict=True)
        ]
    return operator.reading.format(*args, rest="; ".join(args[1:]), all="; ".join(args))


def column_titles(form: Form, language: Language) -> list[str]:
    """A heading for each column of a `columns` or `row` form."""
    while isinstance(form, Call) and form.name == "answer":
        form = form.args[0]
    assert isinstance(form, Call)
    cells = form.args[1:] if language.operator(form.name).binds else form.args
    titles = [to_english(cell, language).removeprefix("the ").removesuffix(" of it") for cell in cells]
    return ["name" if title == "it" else title for title in titles]


def _leaf(form: Call, language: Language) -> str:
    if not form.args:
        return "everything" if form == ALL else form.name
    names = [str(part.value if isinstance(part, Literal) else part) for part in form.args if part != WILDCARD]
    if form.name not in language.constructors:
        return names[0]
    first = language.constructors[form.name][0]
    noun = language.schema.classes[first].nouns(first)[0]
    namesakes = len(language.find(language.constructors[form.name], names[0], (*names, None)[1]))
    if namesakes > 1:
        return f"the {namesakes} {plural(noun)} named {names[0]}"
    return f"the {noun} {names[0]}" + (f" ({names[1]})" if len(names) > 1 else "")


def _narrowed(noun: str, argument: Form, text: str, language: Language) -> str:
    if argument == ALL:
        return f"all {plural(noun)}"
    if text.startswith(_THOSE):
        return f"the {plural(noun)} {text.removeprefix(_THOSE)}"
    if language.is_leaf(argument) and text.startswith((f"the {noun} ", f"the {plural(noun)} ")):
        return text
    return f"the {plural(noun)} among {text}"


def _measure(form: Form, language: Language) -> tuple[str, str] | None:
    """`population_1(X)` as the things measured and the measure: X and "the population"."""
    if isinstance(form, Literal) or language.is_leaf(form) or form.args[0] == IT:
        return None
    operator = language.operator(form.name)
    if form.name == "per":
        return to_english(form.args[0], language), to_english(form.args[1], language)
    if isinstance(operator.signature, Step) and not operator.inverse:
        return to_english(form.args[0], language), operator.reading.format("").removesuffix(" of ")
    return None


def _is_compound(form: Form, language: Language) -> bool:
    return isinstance(form, Call) and len(form.args) > 1 and not language.is_leaf(form)
