"""ATIS in lambda calculus (Zettlemoyer and Collins 2007), with the lexicon and ontology of Seq2Act."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from scanner.data.examples import Example, Parts
from scanner.data.form_files import read_form_file
from scanner.data.registry import HERE
from scanner.errors import DataError
from scanner.files import read_lines, read_toml
from scanner.notations import Tree, lambda_calculus, nodes
from scanner.notations.ontology import Ontology
from scanner.text.english import words_of
from scanner.text.numbers import UNITS
from scanner.text.phrasebook import Clock, Numeral, Phrasebook
from scanner.text.tokens import name_key

_FEW_USES = 3
_IDLE = 0.02
"""A phrase is not taken for a constant that the form has less often than this."""


class _Names(Struct, frozen=True, forbid_unknown_fields=True):
    numerals: tuple[Numeral, ...]
    clock: Clock
    without: frozenset[str]
    phrases: dict[str, list[str]]


def read_lambda(folder: Path, split: str = "") -> tuple[Parts, Phrasebook, Ontology]:
    parts = Parts(*(lambda_examples(folder, part) for part in Parts._fields))
    return parts, read_phrasebook(folder, parts.train), _ontology(folder)


def lambda_examples(folder: Path, part: str) -> list[Example]:
    return read_form_file(folder / "lambda" / f"atis_{part}.tsv", lambda_calculus.read)


def read_phrasebook(folder: Path, train: Sequence[Example]) -> Phrasebook:
    """Of a phrase's constants of one type, the one is kept that the `train` forms have most often."""
    names = read_toml(HERE / "atis-names.toml", _Names, DataError)
    by_rule = {names.clock.type, *(numeral.type for numeral in names.numerals)}
    listed: dict[str, list[str]] = defaultdict(list)
    for line in read_lines(folder / "atis-lexicon.txt", DataError):
        phrase, _, constant = line.strip().partition(" :- NP : ")
        key = name_key(phrase)
        # The lexicon lists just the numbers that the corpus has, its test part included.
        numeric = _type(constant) in by_rule and (any(map(str.isdigit, key)) or key.split()[0] in UNITS[:13])
        if constant and not numeric and key not in names.without:
            listed[key].append(constant)

    everything, seen, used = Phrasebook({key: {"": key} for key in listed}), Counter[str](), Counter[str]()
    for example in train:
        assert isinstance(example.form, Tree)
        leaves, reached = {node.name for node in nodes(example.form)}, 0
        for start, end, key, _ in everything.mentions(example.question)[1]:
            if start >= reached:
                reached = end
                seen[key] += 1
                used.update(f"{key}:{constant}" for constant in leaves.intersection(listed[key]))
    chosen: dict[str, dict[str, str]] = defaultdict(dict)
    for key, constants in listed.items():
        for constant in sorted(constants, key=lambda constant: -used[f"{key}:{constant}"]):
            if seen[key] <= _FEW_USES or used[f"{key}:{constant}"] >= _IDLE * seen[key]:
                chosen[key].setdefault(_type(constant), constant)
    for key, own in chosen.items():
        # "The airport in Boston" is Boston's airport.
        if "ci" in own and (airport := chosen.get(f"{key} airport", {}).get("ap")):
            own.setdefault("ap", airport)
    for constant, phrases in names.phrases.items():
        for phrase in phrases:
            chosen[name_key(phrase)][_type(constant)] = constant
    return Phrasebook(dict(chosen), names.numerals, names.clock)


def _type(constant: str) -> str:
    return lambda_calculus.constant_type(Tree(constant)) or ""


def _ontology(folder: Path) -> Ontology:
    labels, signatures = {}, defaultdict[str, list[tuple[str, ...]]](list)
    for line in read_lines(folder / "atis.grammar", DataError):
        match line.split():
            case ["unary:", name]:
                pass
            case ["cat:", name, kind]:
                signatures[name].append((kind,))
            case ["binary:", first, name, second]:
                signatures[name].append((first.removeprefix("type:"), second.removeprefix("type:")))
            case _:
                continue
        labels[name] = words_of(name.partition(":")[0])
    return Ontology(labels, dict(signatures))
