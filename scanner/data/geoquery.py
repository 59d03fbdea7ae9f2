"""Reads GeoQuery's questions, splits and word alignments."""

import ast
import csv
import json
from pathlib import Path
from xml.etree import ElementTree

from scanner.data.examples import Example, Parts
from scanner.errors import DataError
from scanner.files import read_lines, read_text
from scanner.funql.reader import parse


def read_split(folder: Path, split: str) -> Parts:
    """The training and test examples. An example's origin is its number in the corpus."""
    name = "standard" if split == "standard" else f"{split.removeprefix('nqg-')}_1"
    try:
        parts = json.loads(read_text(folder / "splits" / "nqg" / f"{name}.json", DataError))
        corpus = ElementTree.fromstring(read_text(folder / "corpus.xml", DataError))
    except (ValueError, ElementTree.ParseError) as problem:
        raise DataError(f"the GeoQuery files in {folder} are damaged: {problem}") from None
    examples = {
        int(node.attrib["id"]): Example(
            " ".join(node.findtext("nl[@lang='en']", "").split()),
            parse(node.findtext("mrl[@lang='geo-funql']", "").strip()),
            origin=node.attrib["id"],
        )
        for node in corpus.iter("example")
    }
    train, test = ([examples[number] for number in parts[part]] for part in ("train", "test"))
    return Parts(train, test, [])


def read_alignments(folder: Path) -> dict[str, list[tuple[str, str]]]:
    """GEO-Aligned's (word, predicate) pairs for each example, in word order; "ε" is nothing."""
    rows = csv.DictReader(read_lines(folder / "geo-aligned" / "EN.csv", DataError))
    return {row["ID"]: list(ast.literal_eval(f"[{row['ALIGNMENT']}]")) for row in rows}
