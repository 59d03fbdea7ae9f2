"""Gives tables and columns their FunQL names, and their words."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count

from msgspec.structs import replace

from scanner.errors import KBError
from scanner.funql.operators import RESERVED
from scanner.kb.builder import Builder
from scanner.kb.readers.values import is_categorical
from scanner.kb.tabular import keys, vocabulary
from scanner.kb.tabular.draft import Draft
from scanner.kb.tabular.fields import Field
from scanner.kb.tabular.lists import guess_separator
from scanner.kb.tabular.series import series
from scanner.kb.tabular.vocabulary import FILLERS, JOINERS, Words
from scanner.schema.naming import Names, funql_name, singular
from scanner.schema.schema import Class, Property
from scanner.schema.tables import Column, Link, Separator, Table
from scanner.text.english import words_of

_SYMBOL = re.compile(r"[^\W\d]\w*")


def name_symbols(drafts: Mapping[str, Draft], builder: Builder) -> dict[str, Table]:
    """The finished layout. Its classes and properties are declared in `builder`."""
    symbols = _Symbols(drafts, builder)
    # Relations choose first: of a column `maker` and the maker that it stands for, questions mean the latter.
    ordered = sorted(drafts.values(), key=lambda draft: ("class", "extension", "relation").index(draft.role))
    for draft in ordered:
        symbols.name_class(draft)
    wholes = symbols.name_wholes()
    links = {draft.name: symbols.name_links(draft) for draft in ordered}
    columns = {draft.name: symbols.name_columns(draft) for draft in ordered}
    return {
        name: replace(
            draft.stated,
            role=draft.role,
            class_name=symbols.classes.get(name, ""),
            within=wholes.get(name, draft.stated.within),
            key=draft.key if draft.role == "class" else (),
            label=draft.label,
            aliases=draft.aliases,
            links=links[name],
            column=columns[name],
        )
        for name, draft in drafts.items()
    }


class _Symbols:
    def __init__(self, drafts: Mapping[str, Draft], builder: Builder) -> None:
        self.drafts, self.builder = drafts, builder
        self.classes: dict[str, str] = {}
        self.names = Names(RESERVED)
        stated = [draft.stated for draft in drafts.values()]
        self.names.take(
            [*builder.classes, *(name for t in stated for name in (t.class_name, t.within or ""))]
        )
        self.foreign = set(builder.properties)
        self.attributes = {column.property for table in stated for column in table.column.values()}
        """The names that the domain file gives to columns, which a guessed link must leave to them."""
        self.used: set[tuple[str, str]] = set()
        """Each property with a table whose things have it: no thing gets one name from two columns."""
        self.heads = Counter(draft.things[-1] for draft in drafts.values() if draft.role == "class")
        self.kinds = Counter(
            kind for d in drafts.values() for kind in {d.things, vocabulary.things_of(d.things[:-1])}
        )
        self.referred = {link.to for d in drafts.values() for link in d.links if link.to != d.name}

    def home(self, draft: Draft) -> Draft:
        """The table that has the things that the properties of `draft` belong to."""
        return draft if draft.role == "class" else self.home(self.drafts[draft.links[0].to])

    def name_class(self, draft: Draft) -> None:
        if draft.role == "relation":
            return
        home, stated = self.home(draft), _checked(draft.stated.class_name)
        merges = draft.size == home.size or draft.things[: len(home.things)] == home.things
        if home is not draft and stated in (self.classes[home.name], "" if merges else None):
            self.classes[draft.name] = self.classes[home.name]
            return
        if stated and stated in self.classes.values():
            raise KBError(f"two tables are given the class {stated}: make one the other's extension")
        name = self.classes[draft.name] = stated or self.names.of_class(" ".join(draft.things))
        words = (
            [" ".join(draft.things)] if not stated or stated.startswith(funql_name(draft.things[0])) else []
        )
        nameless = home is draft and not draft.label
        mediator = nameless and draft.name not in self.referred and self._ties(draft)
        if words and (long := vocabulary.spelled_out(draft.things)) != draft.things:
            words.insert(0, " ".join(long))
        if words and draft.things[-1].isdigit():
            # The rows of "expenses 2024" are expenses, unless another year's are too.
            kind = vocabulary.things_of(draft.things[:-1])
            words[:0] = [" ".join(kind)] if kind and self.kinds[kind] == 1 else []
        elif words and len(draft.things) > 1 and self.heads[draft.things[-1]] == 1 and not mediator:
            words.append(draft.things[-1])
        self.builder.classes[name] = Class(
            words=_unless_plain(words, name),
            parents=() if home is draft else (self.classes[home.name],),
            mediator=mediator,
            nameless=nameless and not (len(draft.key) == 1 and draft.fields[draft.key[0]].is_text),
        )

    def name_wholes(self) -> dict[str, str]:
        """For each table that is one of a series, the class of the rows of them all."""
        classes = self.builder.classes
        wholes = {d.name: _checked(d.stated.within) for d in self.drafts.values() if d.stated.within}
        for things, group in series(self.drafts.values()):
            whole = self.names.of_class(" ".join(things))
            wholes |= dict.fromkeys((draft.name for draft in group), whole)
            tables = f"{group[0].name} and {len(group) - 1:,} more with the same columns"
            self.builder.notes.append(f"the class {whole} has all the rows of the tables {tables}")
        taken = set(self.classes.values())
        for table, whole in wholes.items():
            if self.drafts[table].role != "class" or whole in taken:
                raise KBError(
                    f'{table} is `within` {whole}, so it needs the role "class", and that a new name'
                )
            part = classes[self.classes[table]]
            classes.setdefault(whole, Class(nameless=part.nameless, mediator=part.mediator))
            classes[self.classes[table]] = replace(part, parents=(whole,))
        return wholes

    def _ties(self, draft: Draft) -> bool:
        """Whether rows are identified by what they link, or the table is named after it: `order_items`."""
        ends = {word for link in draft.links for word in self.drafts[link.to].things}
        by_links = len(draft.key) > 1 and not draft.linked.isdisjoint(draft.key)
        return by_links or (len(draft.links) > 1 and not ends.isdisjoint(draft.things))

    def name_links(self, draft: Draft) -> tuple[Link, ...]:
        """The first link of an extension or relation finds the subject, and so has no property."""
        named = [] if draft.role == "class" else [replace(draft.links[0], property="")]
        for link in draft.links[len(named) :]:
            nouns = self._nouns(draft, link)
            candidates = [*nouns[:1], " ".join(draft.fields[link.columns[0]].words), " ".join(draft.things)]
            entry = Property(words=tuple(nouns))
            named.append(replace(link, property=self._property(draft, link.property, candidates, entry)))
        return tuple(named)

    def _nouns(self, draft: Draft, link: Link) -> list[str]:
        target, field = self.drafts[link.to], draft.fields[link.columns[0]]
        things, stem = self.home(target).things, vocabulary.stem_of(field.words)
        if draft.role == "relation":
            ends = {word for end in draft.links for word in self.drafts[end.to].things}
            own = [
                word for word in draft.words if word not in JOINERS | FILLERS and singular(word) not in ends
            ]
            if own:
                return [" ".join(own)]
        if not stem or len(link.columns) > 1:
            return [" ".join(things)]
        if len(stem) == 1 and stem[0] != things[-1] and keys.owns(target, field):
            return [" ".join(things), stem[0]]
        digits = "".join(re.findall(r"\d+", field.name))
        return list(dict.fromkeys([" ".join(vocabulary.spelled_out(stem)) + digits, " ".join(stem) + digits]))

    def name_columns(self, draft: Draft) -> dict[str, Column]:
        columns = {}
        naming = (
            keys.guess_label(draft, logged=True)
            if draft.role == "class" and draft.stated.label is None
            else ()
        )
        for name in draft.sheet.columns:
            stated = draft.stated.column.get(name, Column())
            if field := draft.fields.get(name):
                spelling = field.spelling
                subject = draft.role != "class" and name in draft.links[0].columns
                nothing = draft.role == "relation" and name in draft.linked
                if (separator := _separator(draft, field, stated)) and not stated.separator:
                    example = next(text for text in field.column.texts if separator in text)
                    self.builder.notes.append(f"{draft.sheet.where(name, example)}: read such cells as lists")
                stated = replace(stated, separator=separator)
                stated = replace(
                    stated,
                    property="" if subject or nothing else self._attribute(draft, field, stated),
                    kind=spelling.kind,
                    fill=field.column.is_filled or stated.fill,
                    decimal=spelling.decimal if spelling.decimal != "." else stated.decimal,
                    dates=spelling.dates if spelling.dates != "ymd" else None,
                    missing=tuple(sorted(field.missing)),
                    stored=replace(field.storage(), in_constants=name in naming and name not in draft.label),
                )
            columns[name] = stated
        return columns

    def _attribute(self, draft: Draft, field: Field, stated: Column) -> str:
        things, words, kind = self.home(draft).things, field.words, field.spelling.kind
        noun = " ".join(words)
        if field.name in draft.label:
            role, other = "label", f"{noun} name"
        elif field.name in draft.linked or (vocabulary.is_key(words) and (field.name,) == draft.key):
            role, other = "key", f"{noun} {self._holds(draft, field)}"
        else:
            role, other = "key" if words[-1] == "id" else "value", " ".join([*draft.things, *words])
        # A column that is named as its class, like `model` in `models`, holds the names of the members.
        candidates = [other] if role == "label" and words[-1] == things[-1] != "name" else [noun, other]
        unit = vocabulary.unit_of(field.name, words) or field.spelling.unit if kind == "number" else ""
        entry = Property(
            kind=kind,
            words=()
            if role == "key" or len(candidates) == 1
            else tuple(_readings(words, things, unit, kind)),
            units=(unit,) if unit else (),
            categorical=field.is_text
            and role == "value"
            and bool(stated.separator or _is_categorical(field)),
            role=role,  # type: ignore[arg-type]
        )
        return self._property(
            draft, stated.property, [*candidates, f"{' '.join(draft.things)} {noun}"], entry
        )

    def _holds(self, draft: Draft, field: Field) -> str:
        """What a key column holds of the things that it refers to."""
        links = [link for link in draft.links if link.columns == (field.name,)]
        by_label = any(link.on == self.drafts[link.to].label for link in links)
        return "id" if not field.is_text else "name" if by_label else "code"

    def _property(self, draft: Draft, stated: str, candidates: list[str], entry: Property) -> str:
        """The first name that is free, or in use for the same kind of value of other things."""
        properties, home = self.builder.properties, self.home(draft).name
        if _checked(stated) in properties and properties[stated].kind != entry.kind:
            kinds = f"{properties[stated].kind} elsewhere and {entry.kind} in {draft.name}"
            raise KBError(f"the property {stated} is {kinds}: give one of them another name")
        name = stated or next(
            name
            for name in _spellings(candidates)
            if (name, home) not in self.used and name not in self.foreign
            if properties.get(name, entry).kind == entry.kind
            if entry.kind != "entity" or name not in self.attributes
        )
        self.used.add((name, home))
        natural = name in map(funql_name, candidates) or not stated
        entry = replace(entry, words=_unless_plain(list(entry.words) if natural else [], name))
        if (known := properties.get(name)) is not None:
            entry = replace(
                known,
                words=tuple(dict.fromkeys(known.nouns(name) + entry.nouns(name)))
                if entry.words
                else known.words,
                units=known.units if known.units == entry.units else (),
                categorical=known.categorical or entry.categorical,
                role=known.role if known.role == entry.role else "value",
            )
        properties[name] = entry
        return name


def _separator(draft: Draft, field: Field, stated: Column) -> Separator | None:
    if not field.is_text or field.name in (*draft.key, *draft.label, *draft.aliases, *draft.linked):
        if stated.separator:
            raise KBError(
                f"{field.name!r} in {draft.name} has a separator: it must be text, and no key or name"
            )
        return None
    if stated.separator is not None or stated.kind or stated.exact or not draft.sheet.typed:
        return stated.separator
    return guess_separator(field.column, any(singular(word) != word for word in field.words))


def _spellings(candidates: list[str]) -> Iterator[str]:
    yield from map(funql_name, candidates)
    yield from (f"{funql_name(candidates[0])}{number}" for number in count(2))


def _readings(words: Words, things: Words, unit: str, kind: str) -> Iterator[str]:
    """A column's words; and those without its table's name, its unit or the "is" of a flag."""
    if (long := vocabulary.spelled_out(words)) != words:
        yield " ".join(long)
    yield " ".join(words)
    short = words[:-1] if words[-1] == unit else words
    if short[: len(things)] == things or (kind == "boolean" and short[0] in ("is", "has")):
        short = short[len(things) if short[0] == things[0] else 1 :]
    if short and short != words:
        yield " ".join(short)


def _is_categorical(field: Field) -> bool:
    sample = [key for key in field.keys[:100] if key]
    return is_categorical(len(field.distinct), field.count) and sum(map(len, sample)) <= 60 * len(sample)


def _unless_plain(words: list[str], name: str) -> tuple[str, ...]:
    return () if words == [words_of(name)] else tuple(words)


def _checked(name: str) -> str:
    if name and (not _SYMBOL.fullmatch(name) or name[-2:] in ("_1", "_2")):
        raise KBError(f"{name!r} cannot be a FunQL name: try {funql_name(name)}")
    return name
