"""RDF files and rdflib graphs. Nothing that they point to is ever fetched."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any
from xml.parsers import expat

from scanner.errors import KBError
from scanner.files import opened
from scanner.kb.builder import Builder
from scanner.kb.rdf.graph import BLANK, IRI, STRING, Graph, Term
from scanner.kb.rdf.induction import induce
from scanner.kb.readers.delimited_triples import read_triples
from scanner.schema.domain import Domain
from scanner.schema.rdf import OWL, RDF

if TYPE_CHECKING:
    import rdflib

SUFFIXES = {".ttl", ".nt", ".nq", ".trig", ".n3", ".rdf", ".rdfs", ".owl", ".jsonld"}
_SIGNS = {".xml": RDF.encode(), ".json": b'"@context"'}
"""What shows that a file with a general suffix holds RDF."""
_FORMATS = {".ttl": "ttl", ".n3": "ttl", ".nt": "nt", ".nq": "nq", ".trig": "trig"}
_XML = re.compile(rb"\s*<(\?xml|!|[\w.-]+(:[\w.-]+)?\s)")
_SCHEMA_ORG = re.compile(rb'("@context"\s*:\s*\[?\s*)"https?://schema\.org/?"')
_SCHEMA_ORG_CONTEXT = rb'\1{"@vocab": "http://schema.org/", "id": "@id", "type": "@type"}'
_HEAD = 1 << 14
_PARTS = attrgetter("subject", "predicate", "object")


def is_rdf(path: Path) -> bool:
    suffix = _suffix(path)
    return suffix in SUFFIXES or (suffix in _SIGNS and _SIGNS[suffix] in _head(path))


def read_rdf(sources: Sequence[Path | rdflib.Graph], builder: Builder, domain: Domain) -> None:
    """Read all the triples of one knowledge base. A path that is not RDF holds delimited triples."""
    # The blank nodes of each later source are kept apart from the first's, which needs no renaming.
    parts = (_triples(source, builder.notes, rename=number > 0) for number, source in enumerate(sources))
    graph = Graph(chain.from_iterable(parts))
    induce(graph, builder, domain)
    if not builder.classes:
        where = sources[0] if len(sources) == 1 and isinstance(sources[0], Path) else "the RDF"
        raise KBError(f"{where} has {'an ontology and no data' if graph.pairs else 'no triples'}")


def _triples(source: Path | rdflib.Graph, notes: list[str], rename: bool) -> Iterable[Iterable[Any]]:
    if not isinstance(source, Path):
        return _from_rdflib(source)
    return _from_file(source, notes, rename) if is_rdf(source) else read_triples(source, notes)


def _from_rdflib(graph: rdflib.Graph) -> list[tuple[Term, ...]]:
    import rdflib

    def term(node: Any) -> Term:
        if not isinstance(node, rdflib.Literal):
            return Term(str(node), BLANK if isinstance(node, rdflib.BNode) else IRI)
        return Term(str(node), f"@{node.language.lower()}" if node.language else str(node.datatype or STRING))

    everything = (None, None, None)
    rows = (
        graph.quads(everything) if isinstance(graph, rdflib.ConjunctiveGraph) else graph.triples(everything)
    )
    return sorted(tuple(map(term, row[:3])) for row in rows)


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    with opened(path, KBError) as file:
        start = file.read(3)
        if start[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            raise KBError(f"{path} is not UTF-8 text: save it as UTF-8")
        if start != codecs.BOM_UTF8:
            file.seek(0)
        yield file


def _head(path: Path) -> bytes:
    with _opened(path) as file:
        return file.read(_HEAD)


def _parse(
    source: IO[bytes] | bytes | _Lines, extension: str, path: Path, rename: bool = True
) -> Iterator[Any]:
    from pyoxigraph import RdfFormat, parse

    return parse(
        source,  # type: ignore[arg-type]
        RdfFormat.from_extension(extension),
        base_iri=path.resolve().as_uri(),
        rename_blank_nodes=rename,
        # A strict JSON-LD parser drops what has a bad IRI, without a word.
        lenient=extension == "jsonld",
    )


def _from_file(path: Path, notes: list[str], rename: bool) -> Iterator[Iterable[Any]]:
    suffix = _suffix(path)
    if suffix in (".jsonld", ".json"):
        extension = "jsonld"
    else:
        extension = _FORMATS.get(suffix) or ("rdf" if _XML.match(_head(path)) else "ttl")
    if extension == "rdf":
        _check_xml(path)
    try:
        with _opened(path) as file:
            if extension == "jsonld":
                yield from _json_ld(file.read(), path, notes)
            else:
                yield from map(_PARTS, _parse(file, extension, path, rename))
    except SyntaxError as problem:
        if "LoadDocumentCallback" in problem.msg:
            raise KBError(
                f"{path} has a remote @context, which is never fetched: put it in the file"
            ) from None
        line = problem.lineno or (_line_of_error(path) if extension == "rdf" else None)
        cause = " ".join(re.sub(r"^Parser error (at|between) .*?\d: ", "", problem.msg).split())[:200]
        raise KBError(f"{path}{f', line {line}' if line else ''}: {cause}") from None


def _json_ld(content: bytes, path: Path, notes: list[str]) -> Iterator[Iterable[Any]]:
    from pyoxigraph import NamedNode

    undefined: set[str] = set()
    for triple in map(_PARTS, _parse(_SCHEMA_ORG.sub(_SCHEMA_ORG_CONTEXT, content), "jsonld", path)):
        if ":" not in triple[1].value:
            undefined.add(triple[1].value)
            continue
        for node in triple:
            try:
                if isinstance(node, NamedNode):
                    NamedNode(node.value)
            except ValueError as problem:
                place = content.find(re.split("[/#:]", node.value)[-1].encode() + b'"')
                line = content.count(b"\n", 0, max(place, 0)) + 1
                raise KBError(f"{path}, line {line}: {node.value!r} is not an IRI: {problem}") from None
        yield triple
    if undefined:
        notes.append(
            f"{path}: skipped keys that its @context does not define: {', '.join(sorted(undefined))}"
        )


def _check_xml(path: Path) -> None:
    """pyoxigraph takes a file that breaks off for a whole one, and expands entities without limit."""
    parser = expat.ParserCreate(namespace_separator="")

    def check_root(name: str, attributes: object) -> None:
        parser.StartElementHandler = None
        if name == f"{OWL}Ontology":
            raise KBError(f"{path} is OWL/XML: save it as RDF/XML or Turtle")

    parser.StartElementHandler = check_root
    try:
        with _opened(path) as file:
            parser.ParseFile(file)
    except expat.ExpatError as problem:
        raise KBError(f"{path}, line {problem.lineno}: {expat.ErrorString(problem.code)}") from None
    except (LookupError, ValueError):
        raise KBError(f"{path} is not UTF-8 text: save it as UTF-8") from None


class _Lines(io.RawIOBase):
    """Hands out a file a line at a time, and counts them."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.line, self._ended = file, 0, True

    def read(self, size: int = -1) -> bytes:
        data = self.file.readline(size)
        self.line, self._ended = self.line + self._ended, data.endswith(b"\n")
        return data


def _line_of_error(path: Path) -> int | None:
    """The RDF/XML parser does not say where it stopped."""
    with _opened(path) as file:
        lines = _Lines(file)
        try:
            for _ in _parse(lines, "rdf", path):
                pass
        except SyntaxError:
            return lines.line
    return None
