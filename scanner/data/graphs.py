"""Data sets of graphs: `amr`, `mrp`, `ud` and `math23k`."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from scanner.archives import unpack
from scanner.data import registry
from scanner.data.examples import Examples
from scanner.errors import DataError
from scanner.files import read_text
from scanner.graphs import arithmetic
from scanner.graphs.blocks import records
from scanner.graphs.formats import read_file
from scanner.graphs.graph import Graph
from scanner.graphs.mrp import from_mrp

PARTS = ("train", "dev", "test")
_REDWOODS = {"train": ("ecoc", "ecos"), "dev": ("ecpa",), "test": ("ecpr",)}
_MATH23K_BYTES = 64 << 20


def read_graphs(spec: str, part: str) -> list[Graph]:
    """One of the `PARTS` of the data set `NAME[:SPLIT]`."""
    name, split = registry.name_and_split(spec)
    if name not in READERS:
        raise DataError(f"{name} has no graphs: choose from {', '.join(READERS)}")
    if part not in PARTS:
        raise DataError(f"unknown part {part!r}: choose from {', '.join(PARTS)}")
    return READERS[name](registry.folder_of(name), split, part)


def graphs_of(examples: Examples) -> list[Graph]:
    """From a file, or from mappings in MRP's shape."""
    if isinstance(examples, str | os.PathLike):
        return read_graph_examples(Path(examples))
    return [from_mrp(record) for record in examples]


def read_graph_examples(path: Path) -> list[Graph]:
    """A user's file of graphs, in any format. Each must have its text."""
    graphs = list(read_file(path))
    if not graphs:
        raise DataError(f"{path} has no graphs")
    for number, graph in enumerate(graphs, 1):
        if not graph.input.strip():
            raise DataError(f'{path}: graph {number} has no text ("input" in MRP, `# ::snt` in PENMAN)')
    return graphs


def _amr(folder: Path, split: str, part: str) -> list[Graph]:
    return list(read_file(folder / f"amr-bank-struct-v1.6-{'training' if part == 'train' else part}.txt"))


def _ud(folder: Path, split: str, part: str) -> list[Graph]:
    treebank = split if part == "test" else "partut"
    return list(read_file(folder / f"en_{treebank}-ud-{part}.conllu"))


def _mrp(folder: Path, split: str, part: str) -> list[Graph]:
    if split == "pmb":
        return list(read_file(folder / "pmb" / f"en-{part}.sbn"))
    return [_bare(graph) for name in _REDWOODS[part] for graph in read_file(folder / "redwoods" / name)]


def _bare(graph: Graph) -> Graph:
    """EDS as the MRP 2019 task has it: a node's only property is its constant."""
    nodes = (replace(n, properties=tuple(p for p in n.properties if p[0] == "carg")) for n in graph.nodes)
    return replace(graph, nodes=tuple(nodes))


def _math23k(folder: Path, split: str, part: str) -> list[Graph]:
    """A problem whose equation is not arithmetic cannot be learned from, but is still asked."""

    def by_id(path: Path) -> dict[str, dict[str, str]]:
        return {str(record["id"]): record for _, record in records(read_text(path, DataError))}

    problems = test = by_id(folder / "math23k_test.json")
    if part != "test":
        dev = by_id(folder / "valid23k_processed.json")
        with tempfile.TemporaryDirectory() as scratch:
            (everything,) = map(by_id, unpack(folder / "Math_23K.zip", Path(scratch), _MATH23K_BYTES))
        problems = {
            id: p for id, p in everything.items() if id not in test and (id in dev) == (part == "dev")
        }
    graphs = []
    for problem in problems.values():
        try:
            graphs.append(arithmetic.problem_graph(problem))
        except DataError:
            if part != "train":
                graphs.append(arithmetic.problem_graph(problem | {"equation": "0"}))
    return graphs


READERS: dict[str, Callable[[Path, str, str], list[Graph]]] = {
    "amr": _amr,
    "mrp": _mrp,
    "ud": _ud,
    "math23k": _math23k,
}
