"""Round trips of every graph in amr, mrp and ud, and of seeded random graphs.

python -m experiments.lossless [--random 2000]
"""

import argparse
import random
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from scanner.data.registry import folder_of
from scanner.graphs import mrp, pgn_text
from scanner.graphs.formats import read, read_file
from scanner.graphs.graph import Edge, Graph, Node, Pairs
from scanner.graphs.pgn import Layout
from scanner.graphs.writing import write

OPTIONS = [
    (Layout(direction, order), labels_in_ids)
    for direction, order, labels_in_ids in product(
        ("either", "forward", "backward"), ("given", "text", "label"), (True, False)
    )
]
"""The graphs of a file take them in turn."""
AWKWARD = [
    "",
    " ",
    "a b",
    "(",
    ")",
    '"',
    "\\",
    "/",
    ":",
    "=",
    "^",
    "~",
    "#1",
    "!",
    "<0:1>",
    "[x]",
    "{}",
    "@label",
]
AWKWARD += [
    "\t",
    "\n",
    "\r",
    "\0",
    "\u2028",
    "7",
    "-0",
    "1e9",
    "true",
    "null",
    "-",
    "é",
    "羊",
    "ARG0-of",
    "_",
]


def random_graph(generator: random.Random) -> Graph:
    """With cycles, loops, parallel edges, several parts and tops, and labels that look like syntax."""
    pick, count = generator.choice, generator.randrange

    def label() -> str | None:
        return pick([None, "a", "b", pick(AWKWARD), pick(AWKWARD) + pick(AWKWARD)])

    def pairs() -> Pairs:
        return tuple(
            (label() or "p", pick([label(), count(-9, 9), 0.5, True, False])) for _ in range(count(3))
        )

    ids = generator.sample(range(-5, 50), count(12))
    spans = [tuple((start := count(6), start + count(4)) for _ in range(count(3))) for _ in ids]
    nodes = tuple(Node(id, label(), pairs(), anchors) for id, anchors in zip(ids, spans, strict=True))
    edges = tuple(
        Edge(pick(ids), pick(ids), label(), pairs(), pick([None, label()]))
        for _ in range(count(2 * len(ids) + 1))
    )
    tops = tuple(generator.sample(ids, min(len(ids), count(4))))
    text = pick(["", "".join(generator.choices(AWKWARD[1:], k=9))])
    return Graph(nodes, edges, tops, text, label(), pick([None, "eds"]), pick([{}, {"note": [label()]}]))


def survives(graph: Graph, turn: int = 0) -> bool:
    """Whether graph -> PGN -> graph and graph -> MRP JSON -> graph change nothing, not even a type."""
    (through_pgn,) = pgn_text.read([pgn_text.write(graph, *OPTIONS[turn % len(OPTIONS)])])
    (through_mrp,) = mrp.read([mrp.write(graph)])
    return repr(through_pgn.sorted()) == repr(graph.sorted()) == repr(through_mrp.sorted())


def rewritten(path: Path, graphs: list[Graph], format: str) -> int:
    """How many graphs come back from PGN as the same lines of CoNLL-U, or the same triples of PENMAN."""
    import penman

    texts = [write(graph, format) for graph in read([write(graph, "pgn") for graph in graphs], "pgn")]
    if format == "conllu":
        originals = path.read_text(encoding="utf-8").split("\n\n")
        return sum(text == original + "\n\n" for text, original in zip(texts, originals, strict=False))
    pairs = zip(map(penman.decode, texts), penman.load(path, encoding="utf-8"), strict=True)
    return sum(
        (a.top, sorted(a.triples), a.metadata) == (b.top, sorted(b.triples), b.metadata) for a, b in pairs
    )


def files() -> Iterator[tuple[Path, str | None]]:
    for name, pattern, format in (
        ("amr", "*.txt", "penman"),
        ("ud", "*.conllu", "conllu"),
        ("mrp", "*.mrp", None),
        ("mrp", "redwoods/*", None),
        ("mrp", "pmb/*.sbn", None),
    ):
        yield from ((path, format) for path in sorted(folder_of(name).glob(pattern)))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--random", type=int, default=2000)
    generator, failed = random.Random(0), False
    randoms = [random_graph(generator) for _ in range(options.parse_args().random)]
    print(f"{'':36} graphs  lossless  as the file had it")
    for path, format in [*files(), (None, None)]:
        graphs = randoms if path is None else list(read_file(path))
        counts = [sum(survives(graph, turn) for turn, graph in enumerate(graphs))]
        counts += [rewritten(path, graphs, format)] if path and format else []
        failed |= min(counts) < len(graphs)
        print(f"{path.name if path else 'random':36} {len(graphs):6}", *(f"{count:9}" for count in counts))
    sys.exit(failed)


if __name__ == "__main__":
    main()
