"""The SPARQL for terms, and for the members, facts and labels of a schema, wherever its RDF has them."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count

from scanner.errors import KBError
from scanner.export.iris import entity_iri, rdf_class, rdf_property
from scanner.funql.core import Value
from scanner.schema.rdf import ANY, CANONICAL, RDF, REWRITES, RdfClass, RdfProperty
from scanner.schema.schema import LABEL, Kind, Schema
from scanner.text.numbers import write_date

_CASTS = {"number": "xsd:double", "date": "xsd:dateTime", "text": "STR", "boolean": "xsd:boolean"}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"})
_NOT_IN_IRI = frozenset('<>"{}|^`\\ \n\r\t')

Lines = list[str]


def braced(opening: str, lines: Lines, closing: str = "") -> Lines:
    return [f"{opening} {{".lstrip(), *[f"  {line}" for line in lines], f"}} {closing}".rstrip()]


def select(head: str, body: Lines, modifiers: str = "") -> Lines:
    return braced(f"SELECT {head} WHERE", body, modifiers)


def union(branches: Sequence[Lines]) -> Lines:
    if len(branches) == 1:
        return branches[0]
    return [line for n, branch in enumerate(branches) for line in braced("UNION" if n else "", branch)]


@lru_cache(maxsize=1 << 12)
def iri(text: str) -> str:
    if not _NOT_IN_IRI.isdisjoint(text):
        raise KBError(f"{text!r} is not an IRI")
    return f"<{text}>"


def string(text: str) -> str:
    r"""Some engines expand \u0022 before they parse, even after a backslash, so a "u" there is escaped."""
    return '"' + re.sub(r"(?<=\\)[uU]", _code_point, text.translate(_ESCAPES)) + '"'


def _code_point(match: re.Match[str]) -> str:
    return f"\\U{ord(match[0]):08X}"


def date_time(seconds: float) -> str:
    """A date as the text of an `xsd:dateTime`. Without its zone it would not compare with zoned ones."""
    text = write_date(seconds)
    return f"{text}Z" if "T" in text else f"{text}T00:00:00Z"


def in_language(variable: str, language: str) -> str:
    return f'(LANG({variable}) = "" || LANGMATCHES(LANG({variable}), {string(language)}))'


def _rewritten(variable: str, names: Iterable[str]) -> str:
    text = f"STR({variable})"
    for name in names:
        text = f"REPLACE({text}, {', '.join(map(string, REWRITES[name]))})"
    return text


class Patterns:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self._numbers = count(1)

    def fresh(self) -> str:
        return f"?x{next(self._numbers)}"

    def constant(self, kind: Kind, value: Value) -> str:
        if isinstance(value, str):
            return iri(entity_iri(value)) if kind == "entity" else string(value)
        if kind == "date":
            return f'"{date_time(value)}"^^xsd:dateTime'
        if kind == "boolean":
            return str(bool(value)).lower()
        digits = repr(value + 0.0).removesuffix(".0")
        return digits if "e" in digits else f"{digits}e0"

    def cast(self, kind: Kind, expression: str) -> str:
        return f"{_CASTS[kind]}({expression})"

    def values(self, kind: Kind, items: Sequence[Value], variable: str) -> Lines:
        blank = [item for item in items if kind == "entity" and str(item).startswith("_:b")]
        named = [item for item in items if item not in blank]
        branches = [self.listed(kind, named, variable)] if named or not blank else []
        if blank:
            names = {str(item).partition("/")[2] for item in blank}
            if "" in names:
                raise KBError("SPARQL cannot refer to a blank node that has no label")
            for parts in self.schema.rdf.labels:
                lines, _, label = self._name(variable, parts)
                among = f"isBlank({variable}) && {label} IN ({', '.join(map(string, sorted(names)))})"
                branches.append(braced("", select(variable, [*lines, f"FILTER({among})"])))
        return union(branches)

    def listed(self, kind: Kind, items: Sequence[Value], variable: str) -> Lines:
        return [f"VALUES {variable} {{ {' '.join(self.constant(kind, item) for item in items)} }}"]

    def members(self, classes: Iterable[str], variable: str) -> Lines:
        entries = [rdf_class(self.schema, name) for name in classes]
        branches = []
        if types := [each for entry in entries for each in entry.iris]:
            lines, kind = self.one_of(types)
            branches.append([*lines, f"{variable} a {kind} ."])
        for entry in entries:
            if entry.subjects_of or entry.objects_of:
                branches.append(self._untyped(entry, variable))
        return union(branches) if branches else self.listed("entity", (), variable)

    def one_of(self, iris: Sequence[str]) -> tuple[Lines, str]:
        """A term that stands for any of these IRIs, after the lines that make it so."""
        if len(set(iris)) == 1 and iris[0] != ANY:
            return [], iri(iris[0])
        variable = self.fresh()
        if iris[0] == ANY:
            return [f"FILTER({variable} != <{RDF}type>)"], variable
        return [f"VALUES {variable} {{ {' '.join(map(iri, dict.fromkeys(iris)))} }}"], variable

    def _untyped(self, entry: RdfClass, variable: str) -> Lines:
        branches, rdf = [], self.schema.rdf
        if entry.subjects_of:
            lines, predicate = self.one_of(entry.subjects_of)
            branches.append([*lines, f"{variable} {predicate} {self.fresh()} ."])
        if entry.objects_of:
            lines, predicate = self.one_of(entry.objects_of)
            branches.append(
                [*lines, f"{self.fresh()} {predicate} {variable} .", f"FILTER(!isLiteral({variable}))"]
            )
        lines = union(branches)
        if rdf.typeless is not None:
            kind = self.fresh()
            telling = f" FILTER({kind} NOT IN ({', '.join(map(iri, rdf.typeless))}))" if rdf.typeless else ""
            lines.append(f"FILTER NOT EXISTS {{ {variable} a {kind}{telling} }}")
        for parts in rdf.labels if entry.unlabelled else ():
            lines.append(f"FILTER NOT EXISTS {{ {variable} {iri(parts[0])} {self.fresh()} }}")
        if entry.excluded:
            lines.append(f"FILTER({variable} NOT IN ({', '.join(map(iri, entry.excluded))}))")
        return braced("", select(f"DISTINCT {variable}", lines))

    def facts(self, name: str, kind: Kind, subject: str, value: str) -> tuple[Lines, str | None]:
        """A property's pattern, and the expression that gives `value` if the pattern does not bind it."""
        if name == LABEL and self.schema.rdf.labels:
            return self.labels(subject, value), None
        rdf = rdf_property(self.schema, name)
        stored = value if kind == "entity" else self.fresh()
        lines = [f"{subject} {iri(rdf.iri)} {stored} ."]
        if rdf.also or rdf.inverses:
            branches = [lines, *([f"{subject} {iri(each)} {stored} ."] for each in rdf.also)]
            lines = union(branches + [[f"{stored} {iri(each)} {subject} ."] for each in rdf.inverses])
        if rdf.shared:
            lines += self.members(dict.fromkeys(a for a, _ in self.schema.properties[name].links), subject)
        if rdf.mixed:
            lines.append(f"FILTER({_fits(rdf, kind, stored)})")
        if kind == "entity":
            return lines, None
        as_stored = kind == "text" or rdf.rewrites is None
        return lines, self.cast(kind, stored if as_stored else self.spelling(rdf, stored))

    def spelling(self, rdf: RdfProperty, stored: str) -> str:
        return _rewritten(stored, rdf.rewrites or ())

    def _name(self, subject: str, parts: Sequence[str]) -> tuple[Lines, list[str], str]:
        """The pattern for a name's parts, their variables, and the expression that joins them."""
        names = [self.fresh() for _ in parts]
        lines = [f"{subject} {iri(part)} {name} ." for part, name in zip(parts, names, strict=True)]
        joined = ', " ", '.join(f"STR({name})" for name in names)
        return lines, names, f"CONCAT({joined})" if len(names) > 1 else joined

    def labels(self, subject: str, value: str) -> Lines:
        """Each entity with the label that the RDF reader chooses for it."""
        rdf = self.schema.rdf
        lines, choices = self.members(self.schema.classes, subject), []
        for negation in ("", "!"):
            for parts in rdf.labels:
                (found, names, joined), whole = self._name(subject, parts), self.fresh()
                found += [
                    f'FILTER({negation}{in_language(name, rdf.language)} && STR({name}) != "")'
                    for name in names
                ]
                least = select(f"{subject} (MIN({joined}) AS {whole})", found, f"GROUP BY {subject}")
                lines += braced("OPTIONAL", least)
                choices.append(whole)
        label = f"COALESCE({', '.join(choices)}, {_rewritten(subject, rdf.from_iri)})"
        return braced("", select(f"DISTINCT {subject} ({label} AS {value})", lines))


def _fits(rdf: RdfProperty, kind: Kind, stored: str) -> str:
    """The condition under which one of a predicate's objects is a value of this property."""
    if kind == "entity":
        return f"!isLiteral({stored})"
    shape = CANONICAL.get(rdf.besides or kind)
    if shape is None or (rdf.rewrites is None and not rdf.besides):
        return f"isLiteral({stored})"
    negation = "!" if rdf.besides else ""
    return (
        f"isLiteral({stored}) && {negation}REGEX({_rewritten(stored, rdf.rewrites or ())}, {string(shape)})"
    )
