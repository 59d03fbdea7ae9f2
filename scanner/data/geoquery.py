"""Reads GeoQuery's questions, splits, languages and word alignments."""

import ast
import csv
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from scanner.data.examples import Example, Parts
from scanner.errors import DataError
from scanner.files import read_lines, read_text
from scanner.funql.reader import parse
from scanner.funql.tree import Call

LANGUAGES = {"de": "German", "el": "Greek", "th": "Thai", "zh": "Chinese"}
"""Each is also a split: the standard one, with its questions in that language."""
_BARE_NAME = re.compile(r"\*n:(\w+)Name -> \(\{ ' (.+) ' \}\)")


def read_split(folder: Path, split: str) -> Parts:
    """An example's origin is its number in the corpus."""
    language = split if split in LANGUAGES else "en"
    examples = {
        int(node.attrib["id"]): Example(
            " ".join(node.findtext(f"nl[@lang='{language}']", "").replace("\ufeff", "").split()),
            parse(node.findtext("mrl[@lang='geo-funql']", "").strip()),
            origin=node.attrib["id"],
        )
        for node in _examples(folder / "corpus.xml")
    }
    try:
        numbers = _numbers(folder / "splits", "standard" if split in LANGUAGES else split, examples)
        return Parts(*([examples[number] for number in numbers.get(part, ())] for part in Parts._fields))
    except (ValueError, KeyError) as problem:
        raise DataError(f"the GeoQuery splits in {folder} are damaged: {problem}") from None


def read_names(folder: Path, language: str) -> dict[Call, list[str]]:
    """The names of each constant in a language, from the corpus's list of noun phrases."""
    names: dict[Call, list[str]] = defaultdict(list)
    for node in _examples(folder / "noun_phrases.xml"):
        text = node.findtext("mrl[@lang='geo-funql']", "").strip()
        if bare := _BARE_NAME.search(node.findtext("mrl-parse/node", "")):
            text = f"{bare[1].lower()}id('{bare[2]}'{', _' * (bare[1] == 'City')})"
        if isinstance(form := parse(re.sub("' (.+?) '", r"'\1'", text)), Call):
            found = (name.text or "" for name in node.findall(f"nl[@lang='{language}']"))
            names[form] += [name.strip() for name in found if name.strip()]
    return names


def _examples(path: Path) -> Iterator[ElementTree.Element]:
    try:
        return ElementTree.fromstring(read_text(path, DataError)).iter("example")
    except ElementTree.ParseError as problem:
        raise DataError(f"{path} is damaged: {problem}") from None


def _numbers(folder: Path, split: str, everything: Iterable[int]) -> dict[str, list[int]]:
    source, _, name = split.rpartition("-")
    if source == "aligned":
        parts = {
            part: list(map(int, read_text(folder / "geo-aligned" / f"{name}_{file}.txt", DataError).split()))
            for part, file in (("test", "test"), ("dev", "dev1"))
        }
        return parts | {"train": sorted(set(everything).difference(*parts.values()))}
    name = f"{name}_1" if source == "nqg" else re.sub(r"(?=\d)", "_", name)
    return json.loads(read_text(folder / (source or "nqg") / f"{name}.json", DataError))


def read_alignments(folder: Path) -> dict[str, list[tuple[str, str]]]:
    """GEO-Aligned's (word, predicate) pairs for each example, in word order; "ε" is nothing."""
    rows = csv.DictReader(read_lines(folder / "geo-aligned" / "EN.csv", DataError))
    return {row["ID"]: list(ast.literal_eval(f"[{row['ALIGNMENT']}]")) for row in rows}
