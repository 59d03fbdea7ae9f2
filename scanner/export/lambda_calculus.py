"""A form in lambda calculus, in the style of Zettlemoyer and Collins.

    λx.country(x) ∧ borders(x, countryid('Peru'))

A set is its characteristic function, and keyed values are a relation `λkey.λvalue`. Aggregates,
superlatives and a knowledge base's definitions stay as functions of those.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from msgspec import Struct

from scanner.funql import meanings, types
from scanner.funql.language import Language
from scanner.funql.lowering import Bound, Lowering, find_entities
from scanner.funql.operators import Operator
from scanner.funql.rows import Rows, paired
from scanner.funql.tree import ALL, IT, Call, Form, Literal

_SIGNS = {"greater": ">", "less": "<", "at_least": "≥", "at_most": "≤", "equal": "=", "unequal": "="}
_SIGNS |= {"add": "+", "subtract": "-", "multiply": "*", "divide": "/"}
_FUNCTIONS = {"largest_one": "argmax", "smallest_one": "argmin"}
_RANKINGS = ("largest_one", "smallest_one", "top", "bottom", "descending", "ascending")

Conjuncts = list[str]


class _Scope(Struct, frozen=True):
    """The term that `it` is, and its rows, by which kinds and keys are told."""

    term: str = ""
    rows: Rows | None = None
    group: bool = False
    """Whether the term is a set, all of whose members `it` stands for."""


def to_lambda(form: Form, language: Language) -> str:
    while isinstance(form, Call) and form.name == "answer":
        form = form.args[0]
    writer = _Writer(language)
    if isinstance(form, Call) and form.name in ("columns", "row"):
        return writer.table(form)
    if isinstance(form, Call) and form.name == "per_pair" and form.name in language.general:
        return writer.pairs(form)
    return writer.term(form, _Scope()) or writer.function(form, _Scope(), keyed=False)


def _all(conjuncts: Conjuncts) -> str:
    return " ∧ ".join(conjuncts) or "true"


def _some(variables: list[str], conjuncts: Conjuncts) -> Conjuncts:
    return [f"{''.join(f'∃{name}' for name in variables)}({_all(conjuncts)})"] if variables else conjuncts


class _Writer:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.numbers = count()

    def fresh(self) -> str:
        round_, letter = divmod(next(self.numbers), 3)
        return f"{'xyz'[letter]}{round_ or ''}"

    def rows(self, form: Form, scope: _Scope) -> Rows:
        return Lowering(self.language).rows(form, Bound(scope.rows))

    def within(self, form: Form, term: str, scope: _Scope) -> _Scope:
        return _Scope(term, meanings.item(self.rows(form, scope)))

    def term(self, form: Form, scope: _Scope) -> str:
        """The form as one value, or "" if it is a set."""
        if isinstance(form, Literal) or self.language.is_leaf(form):
            names_entities = isinstance(form, Call) and form.args and form.name != "date"
            several = (
                isinstance(form, Call) and names_entities and len(find_entities(form, self.language)) != 1
            )
            if form == IT:
                return "" if scope.group else scope.term
            return "" if several or form == ALL else str(form)
        if form.name == "exists":
            return _all(self.nonempty(form.args[0], scope))
        if form.name == "not" and isinstance(form.args[0], Call) and form.args[0].name == "exists":
            return f"¬{self.term(form.args[0], scope)}"
        if isinstance(self.language.operator(form.name).signature, types.Reduce):
            return f"{form.name}({self.function(form.args[0], scope, keyed=form.name in ('sum', 'avg'))})"
        return ""

    def function(self, form: Form, scope: _Scope, keyed: bool = True) -> str:
        key = self.fresh() if keyed and self.rows(form, scope).key_kind else ""
        value = self.fresh()
        conjuncts = self.holds(form, value, key, scope)
        body = _all(conjuncts)
        if not key and len(conjuncts) == 1 and body.endswith(f")({value})"):
            return body.removesuffix(f"({value})")
        return f"λ{key}.λ{value}.{body}" if key else f"λ{value}.{body}"

    def nonempty(self, form: Form, scope: _Scope) -> Conjuncts:
        value = self.fresh()
        return _some([value], self.holds(form, value, "", scope))

    def named(self, form: Form, key: str, scope: _Scope) -> tuple[str, list[str], Conjuncts]:
        """A term for a value of the form, any variable that it needs, and what must hold of that."""
        if term := self.term(form, scope):
            return term, [], []
        value = self.fresh()
        return value, [value], self.holds(form, value, key, scope)

    def holds(self, form: Form, value: str, key: str, scope: _Scope) -> Conjuncts:
        """That `value` is among the form's values: under `key`, if one is given."""
        if term := self.term(form, scope):
            return [f"{value} = {term}"]
        assert isinstance(form, Call)
        if self.language.is_leaf(form):
            return [] if form == ALL else [f"{value} ∈ {scope.term if form == IT else form}"]
        operator, (first, *later) = self.language.operator(form.name), form.args
        if operator.bodies or form.name == "tally" or form.name in _RANKINGS:
            args = [self.term(arg, scope) or self.function(arg, scope) for arg in form.args]
            applied = f"{_FUNCTIONS.get(form.name, form.name)}({', '.join(args)})"
            if key or not self.rows(form, scope).key_kind:
                return [f"{applied}({key}, {value})" if key else f"{applied}({value})"]
            key = self.fresh()
            return _some([key], [f"{applied}({key}, {value})"])
        if isinstance(operator.signature, types.Step | types.Per):
            return self.step(form, operator, value, key, scope)
        if isinstance(operator.signature, types.Select):
            return self.comparison(form, value, scope)
        if isinstance(operator.signature, types.Compute) or form.name == "not":
            return self.computed(form, value, key, scope)
        own = self.holds(first, value, key, scope)
        if form.name == "having":
            inner = self.within(first, value, scope)
            truth = self.rows(later[0], inner).kind == "boolean"
            term = self.term(later[0], inner) if truth else ""
            return own + (
                [term]
                if term
                else self.holds(later[0], "true", "", inner)
                if truth
                else self.nonempty(later[0], inner)
            )
        if operator.binds:
            item = self.fresh()
            by = self.function(later[0], self.within(first, item, scope), keyed=False)
            return [*own, f"{form.name}({value}, λ{item}.{by})"]
        if not later:
            return own if form.name == "answer" else [f"{form.name}({value})", *own]
        other = self.holds(later[0], value, key if form.name == "union" else "", scope)
        if form.name == "union":
            return [f"({_all(own)} ∨ {_all(other)})"]
        return own + (other if form.name == "intersection" else [f"¬({_all(other)})"])

    def step(self, form: Call, operator: Operator, value: str, key: str, scope: _Scope) -> Conjuncts:
        source = form.args[0]
        key, variables, given = (
            (key, [], self.holds(source, key, "", scope)) if key else self.named(source, "", scope)
        )
        if operator.binds:
            return _some(
                variables, given + self.holds(form.args[1], value, "", self.within(source, key, scope))
            )
        pair = f"{value}, {key}" if operator.inverse else f"{key}, {value}"
        return _some(variables, [*given, f"{operator.subject or form.name}({pair})"])

    def comparison(self, form: Call, chosen: str, scope: _Scope) -> Conjuncts:
        first, *bounds = form.args
        rows = self.rows(first, scope)
        variables = [self.fresh()] if rows.key_kind else []
        value, key = (variables[0], chosen) if variables else (chosen, "")
        conjuncts = self.holds(first, value, key, scope)
        for name, bound in zip(
            ["at_least", "at_most"] if form.name == "between" else [form.name], bounds, strict=True
        ):
            other = self.rows(bound, scope)
            left = f"year({value})" if (rows.kind, other.kind) == ("date", "number") else value
            right, own, given = self.named(bound, key if paired(rows, other) else "", scope)
            test = _some(
                own,
                [*given, f"{left} {_SIGNS[name]} {right}" if name in _SIGNS else f"{name}({left}, {right})"],
            )
            conjuncts += [f"¬({_all(test)})"] if name == "unequal" else test
        return _some(variables, conjuncts)

    def computed(self, form: Call, value: str, key: str, scope: _Scope) -> Conjuncts:
        rows = [self.rows(argument, scope) for argument in form.args]
        pairs = len(rows) == 2 and paired(*rows)
        variables = [self.fresh()] if pairs and not key else []
        key = variables[0] if variables else key
        terms: list[str] = []
        conjuncts: Conjuncts = []
        for argument, own_rows in zip(form.args, rows, strict=True):
            term, own, given = self.named(argument, key if own_rows.key_kind else "", scope)
            terms, variables, conjuncts = [*terms, term], variables + own, conjuncts + given
            key = key if pairs or not own_rows.key_kind else ""
        result = (
            f" {_SIGNS[form.name]} ".join(terms)
            if form.name in _SIGNS
            else f"{form.name}({', '.join(terms)})"
        )
        return _some(variables, [*conjuncts, f"{value} = {result}"])

    def table(self, form: Call) -> str:
        cells, scope = form.args, _Scope()
        outputs = [self.fresh() for _ in cells[form.name == "columns" :]]
        variables: list[str] = []
        conjuncts: Conjuncts = []
        if form.name == "columns":
            item, variables, conjuncts = self.named(cells[0], "", scope)
            cells, scope = cells[1:], self.within(cells[0], item, scope)
        return self.tabulated(outputs, cells, scope, variables, conjuncts)

    def pairs(self, form: Call) -> str:
        things, *cells = form.args
        outputs, item, group = [self.fresh() for _ in cells], self.fresh(), self.fresh()
        members, each = self.holds(things, item, "", _Scope()), self.within(things, item, _Scope())
        for output, side in zip(outputs, cells[:2], strict=False):
            members += self.holds(side, output, "", each)
        rows = meanings.groups(self.rows(things, _Scope()), meanings.same, meanings.same)[0]
        conjuncts = [f"{group} = (λ{item}.{_all(members)})", f"∃{item}({item} ∈ {group})"]
        return self.tabulated(outputs, cells[2:], _Scope(group, rows, True), [group], conjuncts)

    def tabulated(
        self, outputs: list[str], cells: Sequence[Form], scope: _Scope, variables: list[str], given: Conjuncts
    ) -> str:
        """`cells` give the last of the outputs. `optional(S)` is S, or else a missing cell."""
        conjuncts = list(given)
        for output, cell in zip(outputs[-len(cells) :], cells, strict=True):
            term = self.term(cell, scope)
            conjuncts.append(
                f"{output} = {term}" if term else f"optional({self.function(cell, scope, False)})({output})"
            )
        return "".join(f"λ{output}." for output in outputs) + _all(_some(variables, conjuncts))
