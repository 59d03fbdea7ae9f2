"""`scanner convert`."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from scanner.cli.console import say
from scanner.errors import DataError

if TYPE_CHECKING:
    from scanner.graphs.graph import Graph


@click.command()
@click.argument("source", metavar="INPUT")
@click.argument("output", type=Path, required=False)
@click.option("--from", "source_format", metavar="FORMAT", help="mrp, conllu, penman, pgn, eds, sbn or math.")
@click.option("--to", metavar="FORMAT", help="mrp, conllu, penman, pgn or svg; else OUTPUT's suffix.")
@click.option("--number", type=click.IntRange(1), metavar="N", help="Only the Nth graph.")
@click.option(
    "--drop",
    multiple=True,
    metavar="PART",
    help="Leave out properties, attributes, anchors or extras. Repeatable.",
)
@click.option(
    "--direction",
    type=click.Choice(["either", "forward", "backward"]),
    default="either",
    help="PGN: which way edges are followed.",
)
@click.option(
    "--order", type=click.Choice(["given", "text", "label"]), default="given", help="PGN: the order of edges."
)
@click.option("--labels-in-ids/--no-labels-in-ids", default=True, help="PGN: write a node as ID/LABEL.")
@click.option(
    "--disjoint/--no-disjoint", default=True, help="Keep the parts that are not connected to a top."
)
@click.option("--force", is_flag=True, help="Replace OUTPUT if it exists.")
def convert(
    source: str,
    output: Path | None,
    source_format: str | None,
    to: str | None,
    number: int | None,
    drop: tuple[str, ...],
    direction: Literal["either", "forward", "backward"],
    order: Literal["given", "text", "label"],
    labels_in_ids: bool,
    disjoint: bool,
    force: bool,
) -> None:
    """Convert graphs from one format to another, or draw one.

    An INPUT of - is standard input. With no OUTPUT, they go to standard output.
    """
    from scanner.export.graph_drawing import draw_graph
    from scanner.files import write_atomically
    from scanner.graphs.formats import format_of
    from scanner.graphs.graph import located
    from scanner.graphs.pgn import Layout, connected_to_tops
    from scanner.graphs.writing import WRITABLE, without, write

    if to is None and output is not None:
        to = format_of(output) or output.suffix.lower()[1:]
    if to not in (*WRITABLE, "svg"):
        raise DataError(f"give --to as one of {', '.join(WRITABLE)} or svg")
    layout = Layout(direction=direction, order=order)
    if output is not None:
        _check_output(output, source, force)

    def texts(format: str) -> Iterator[str]:
        graphs: Iterable[tuple[int, Graph]] = enumerate(_read(source, source_format), 1)
        if number is not None:
            graphs = islice((pair for pair in graphs if pair[0] == number), 1)
        if format == "svg" and len(graphs := list(islice(graphs, 2))) > 1:
            raise DataError("an SVG file shows one graph: choose it with --number")
        place = 0
        for place, graph in graphs:
            kept = without(graph if disjoint else connected_to_tops(graph), drop or ())
            if lost := len(graph.nodes) - len(kept.nodes):
                say(f"note: graph {place}: left out {lost} of its nodes, which are not connected to a top")
            with located(f"graph {place}" + ("" if graph.id is None else f" ({graph.id})")):
                yield draw_graph(kept) if format == "svg" else write(kept, format, layout, labels_in_ids)
        if not place:
            raise DataError(f"{source} has no graph" + (f" number {number}" if number else "s"))

    pieces = (text.encode() for text in texts(str(to)))
    if output is None:
        sys.stdout.buffer.writelines(pieces)
    else:
        write_atomically(output.resolve(), pieces)


def _read(source: str, format: str | None) -> Iterator[Graph]:
    from scanner.graphs.formats import read, read_file

    if source != "-":
        yield from read_file(Path(source), format)
        return
    try:
        yield from read(io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig"), format)
    except UnicodeDecodeError:
        raise DataError("standard input is not UTF-8 text") from None


def _check_output(output: Path, source: str, force: bool) -> None:
    if not output.parent.is_dir():
        raise DataError(f"there is no folder {output.parent}")
    if output.suffix.lower() == ".gz":
        raise DataError("output is not compressed: pipe it through gzip")
    if not output.exists():
        return
    given = os.fstat(0) if source == "-" else os.stat(source)
    if any(os.path.samestat(given, place.stat()) for place in (output, output.resolve().parent)):
        raise DataError(f"{output} is the input: choose another file")
    if not output.is_file():
        raise DataError(f"{output} is not a file")
    if not force:
        raise DataError(f"{output} exists: give --force to replace it")
