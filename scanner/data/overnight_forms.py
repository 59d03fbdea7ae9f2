"""Overnight's questions with their lambda-DCS forms. Nothing here needs the facts."""

import calendar
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from scanner.data.examples import Example, Parts, hold_out
from scanner.data.form_files import read_form_file
from scanner.errors import DataError
from scanner.files import read_text
from scanner.notations import Tree, children, lambda_dcs, nodes
from scanner.notations.lambda_dcs import ALL, REVERSED, constant_type
from scanner.notations.ontology import Ontology
from scanner.text.english import plural, words_of
from scanner.text.numbers import UNITS
from scanner.text.phrasebook import Clock, Numeral, Phrasebook
from scanner.text.tokens import name_key
from scanner.text.wording import FUNCTION_WORDS

DEV_SHARE = 0.2
_RULE = re.compile(r'(?m)^\(rule \$(\S+) \(([^()"]*)(?:"[^"]*")?\) \(ConstantFn \(?([^()]+)\)')
_ORDINALS = {1: ("first", "1st"), 2: ("second", "2nd"), 3: ("third", "3rd")}


class Seed(NamedTuple):
    role: str
    """Its category in the grammar, such as TypeNP or VP."""
    phrase: str


def read_seeds(folder: Path, domain: str) -> dict[str, Seed]:
    """The seed lexicon: the phrase of each property, type, entity and value."""
    rules = _RULE.findall(read_text(folder / "grammars" / f"{domain}.grammar", DataError))
    return {
        ":".join(value.removeprefix("string ").split()): Seed(role, phrase.strip())
        for role, phrase, value in rules
    }


def read_part(folder: Path, domain: str, part: str) -> list[Example]:
    return read_form_file(folder / f"{domain}_{part}.tsv", lambda_dcs.read)


def read_domain(folder: Path, domain: str) -> tuple[Parts, Phrasebook, Ontology]:
    train, dev = hold_out(read_part(folder, domain, "train"), DEV_SHARE)
    seeds = read_seeds(folder, domain)
    forms = [form for form in dict.fromkeys(example.form for example in train) if isinstance(form, Tree)]
    labels = {ALL * (role == "TypeNP") + name: phrase for name, (role, phrase) in seeds.items()}
    ontology = Ontology(labels, _signatures(forms))
    return Parts(train, read_part(folder, domain, "test"), dev), _phrasebook(seeds, forms), ontology


def _phrasebook(seeds: dict[str, Seed], forms: list[Tree]) -> Phrasebook:
    named = {name: seed.phrase for name, seed in seeds.items() if seed.role.startswith("EntityNP")}
    used = [node.name for form in forms for node in nodes(form) if not node.args]
    types = {name: kind for name in [*named, *used] if (kind := constant_type(Tree(name)))}
    spellings = {name: set(_spellings(name, named.get(name, ""))) for name in types}
    # One word of a name will do, unless it is also in another name or a label.
    others = [name_key(seed.phrase) for name, seed in seeds.items() if name not in named]
    words = {name: {word for key in keys for word in key.split()} for name, keys in spellings.items()}
    uses = Counter([*(word for own in words.values() for word in own), *" ".join(others).split()])
    phrases: dict[str, dict[str, str]] = defaultdict(dict)
    for name, kind in types.items():
        parts = [word for word in words[name] - FUNCTION_WORDS if uses[word] == 1]
        for key in sorted([*spellings[name], *(parts if kind != "date" else ())]):
            phrases[key].setdefault(kind, name)
    kinds = dict.fromkeys(types.values())
    numerals = [Numeral(kind, "number:{}" + kind[6:]) for kind in kinds if kind.startswith("number")]
    if any(name.endswith(":-1:-1") for name in types):
        numerals.append(Numeral("date", "date:{}:-1:-1", 1000, 2999))
    clock = Clock("time", "time:{hour}:{minute}") if "time" in kinds else None
    return Phrasebook(dict(phrases), tuple(numerals), clock)


def _spellings(name: str, phrase: str) -> Iterator[str]:
    """The keys of an entity or of a day. Numbers, years and times are found by rule."""
    kind, *parts = name.split(":")
    if kind == "date" and parts[1] != "-1":
        month, day = calendar.month_name[int(parts[1])], int(parts[2])
        for said in (str(day), *UNITS[day : day + 1], *_ORDINALS.get(day, ())):
            for text in (f"{month} {said}", f"{month[:3]} {said}", f"{said} of {month}", f"{said} {month}"):
                yield name_key(text)
    elif kind not in lambda_dcs.VALUES:
        for key in filter(
            None, map(name_key, [phrase.removeprefix("a "), words_of(name.rpartition(".")[2])])
        ):
            yield from (key, plural(key))
            yield re.sub(r"\b\d\b", lambda digit: UNITS[int(digit[0])], key)


def _signatures(forms: Iterable[Tree]) -> dict[str, list[tuple[str, ...]]]:
    """Each property's (subject, object) types, as far as the forms show them; (subject,) for a flag.

    A property's own `domain`, such as the seasons of players, is a type named after it: `domain:player`.
    """
    subjects, objects, flags = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set), set[str]()

    def types(tree: Tree) -> set[str]:
        args = children(tree)
        if not args:
            return {constant_type(tree) or tree.name.removeprefix(ALL)}
        if tree.name == "domain":
            return {f"domain:{args[0].name}"}
        found = types(args[0])
        if len(args) == 1 or tree.name == "concat":
            return {"number"} if tree.name == "count" else found.union(*map(types, args[1:]))
        name = args[1].name.removeprefix(REVERSED)
        near, far = (subjects, objects) if name == args[1].name else (objects, subjects)
        near[name] |= found
        if tree.name == "filter":
            flags.add(name)
        elif tree.name.startswith("filter") or tree.name.endswith("_in"):
            far[name] |= types(args[-1])
        return set(far[name]) if tree.name == "get" else found

    for form in [*forms] * 2:
        types(form)
    return {
        name: sorted((a,) for a in found)
        if name in flags
        else sorted((a, b) for a in found for b in objects[name])
        for name, found in sorted(subjects.items())
        if name in flags or objects[name]
    }
