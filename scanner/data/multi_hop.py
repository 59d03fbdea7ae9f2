"""Reads PathQuestion and WC2014, whose questions follow a path of relations from an entity.

Their files join the words of a name with underscores, except in the knowledge base. Here they have spaces.
"""

import zipfile
from pathlib import Path

from scanner.data.examples import Example, Parts, hold_out
from scanner.errors import DataError
from scanner.files import read_lines

_CONJUNCTIONS = "WC2014/WC-C.txt"


def read_split(folder: Path, split: str) -> Parts:
    if split == "conjunctions":
        return _conjunctions(folder)
    return Parts(*(_part(folder / "mix-hop" / f"qa_{part}.txt") for part in Parts._fields))


def read_paths(folder: Path, part: str) -> list[tuple[str, tuple[str, ...]]]:
    """The topic and the gold relations of each `mix-hop` question, in order. They are not for training."""
    lines = read_lines(folder / "mix-hop" / f"qa_{part}_qtype.txt", DataError)
    paths = [line.strip().split("#") for line in lines if line.strip()]
    return [(_spaced(path[0]), tuple(path[1::2])) for path in paths]


def _part(path: Path) -> list[Example]:
    examples = []
    for number, line in enumerate(read_lines(path, DataError), start=1):
        if line.strip():
            question, tab, answers = line.partition("\t")
            if not tab:
                raise DataError(f"{path}, line {number}: expected a question, a tab and answers")
            examples.append(_example(question, answers.split("|"), f"{path.name}, line {number}"))
    return examples


def _conjunctions(folder: Path) -> Parts:
    """WC-C repeats a question for each of its answers. Each text is kept once, and split 80/10/10."""
    try:
        with zipfile.ZipFile(folder / "WC2014.zip") as archive:
            rows = [line.split("\t") for line in archive.read(_CONJUNCTIONS).decode().splitlines()]
        examples = [
            _example(row[0], row[3].split("/"), f"{_CONJUNCTIONS}, line {number}")
            for number, row in enumerate(rows, start=1)
        ]
    except (OSError, zipfile.BadZipFile, LookupError, ValueError) as problem:
        raise DataError(f"cannot read {_CONJUNCTIONS} in {folder / 'WC2014.zip'}: {problem}") from None
    train, rest = hold_out(list({example.question: example for example in examples}.values()), 0.2)
    return Parts(train, *hold_out(rest, 0.5))


def _example(question: str, answers: list[str], origin: str) -> Example:
    return Example(_spaced(question), answer=list(filter(None, map(_spaced, answers))), origin=origin)


def _spaced(text: str) -> str:
    return " ".join(text.replace("_", " ").lower().split())
