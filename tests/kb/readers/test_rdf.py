import gzip
from pathlib import Path

import pyoxigraph
import pytest
import rdflib

import scanner
from scanner.errors import KBError

LIBRARY = Path(__file__).parents[1] / "data" / "library.ttl"
FORM = "columns(book(all), it, has_author_1(it), pages_1(it), published_1(it), amount_1(price_1(it)))"
XML = '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://example.org/">\n'
BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.fixture(scope="module")
def expected():
    answer = scanner.open_kb(LIBRARY).query(FORM).answer
    assert len(answer) == 4
    return answer


def written(extension):
    return pyoxigraph.serialize(
        pyoxigraph.parse(path=LIBRARY), format=pyoxigraph.RdfFormat.from_extension(extension)
    )


@pytest.mark.parametrize(
    ("name", "extension"),
    [
        *[(f"kb.{extension}", extension) for extension in ("nt", "nq", "trig", "rdf", "jsonld")],
        *[("kb.owl", "rdf"), ("kb.owl", "ttl"), ("kb.xml", "rdf"), ("KB.TTL", "ttl")],
        *[(f"kb.{extension}.gz", extension) for extension in ("nt", "rdf", "jsonld")],
    ],
)
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_every_format_gives_the_same_answers(tmp_path, expected, name, extension, mark):
    content = mark + written(extension)
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    assert scanner.open_kb(tmp_path / name).query(FORM).answer == expected


def test_an_rdflib_graph_in_and_out(expected):
    kb = scanner.open_kb(rdflib.Graph().parse(LIBRARY))
    assert kb.query(FORM).answer == expected
    rows = kb.to_rdflib().query(kb.translate("pages_1(has_author_2(personid('Franz Kafka')))", "sparql"))
    assert [row[0].toPython() for row in rows] == [1234]


def test_blank_nodes_of_two_files_stay_apart(tmp_path):
    for name, age in (("a", 1), ("b", 2)):
        (tmp_path / f"{name}.nt").write_text(f'_:x <http://example.org/age> "{age}" .\n')
    assert scanner.open_kb(tmp_path).query("count(all)").answer == [2]


def test_json_ld_in_schema_org_terms_needs_no_network(tmp_path):
    (tmp_path / "kb.json").write_text('{"@context": "https://schema.org", "@type": "Movie", "name": "Up"}')
    assert scanner.open_kb(tmp_path / "kb.json").query("movie(all)").answer == ["Up"]


def test_json_ld_keys_without_a_meaning_are_reported(tmp_path):
    (tmp_path / "kb.jsonld").write_text('{"@context": {"age": "urn:x:age"}, "age": 3, "colour": "red"}')
    assert scanner.open_kb(tmp_path / "kb.jsonld").notes[0].endswith("does not define: colour")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("kb.nt", "<a:a> <a:b> <a:c> .\n<a:a b> <a:b> <a:c> .\n", r"kb.nt, line 2: Invalid IRI"),
        ("kb.ttl", '<a:a> <a:b> "c" .\n\n<a:a> <a:b> "\\q" .\n', r"kb.ttl, line 3: .*escape"),
        ("kb.ttl", "<a:a> <a:b> x:c .", r"line 1: .*prefix"),
        ("kb.rdf", f'{XML}\n<A r:about="a:a b"/>\n</r:RDF>', r"kb.rdf, line 3: .*IRI"),
        ("kb.rdf", f'{XML}<A r:about="a:a"><b>1</b></A>', r"line 2: no element found"),
        ("kb.rdf", f'<!DOCTYPE r [<!ENTITY e0 "x">{BOMB}]>{XML}<A><b>&e9;</b></A></r:RDF>', "amplification"),
        ("kb.owl", '<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "is OWL/XML"),
        ("kb.jsonld", '{"@context": "http://127.0.0.1:9/context", "a": 1}', "never fetched"),
        ("kb.jsonld", '{"a:b": 1,\n"@id": "http://example.org/a b"}', r"line 2: .* is not an IRI"),
        ("kb.jsonld", '{"a:b": 1,\n"a:c": }', "line 2"),
        ("kb.nt.gz", "not gzip", "cannot read"),
        ("kb.ttl", "", "no triples"),
        ("kb.ttl", "<a:A> a <http://www.w3.org/2002/07/owl#Class> .", "an ontology and no data"),
    ],
)
def test_faulty_files(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(KBError, match=message):
        scanner.open_kb(tmp_path / name)


def test_what_scanner_writes_reads_back_with_its_identifiers(tmp_path):
    (tmp_path / "towns.csv").write_text("Name,People\nSão Paulo,12\nGhent,3\n")
    scanner.open_kb(tmp_path / "towns.csv").write_ntriples(tmp_path / "towns.nt")
    kb = scanner.open_kb(tmp_path / "towns.nt")
    assert kb.query("townid('São Paulo')").ids == ["town/São Paulo"]
    rows = kb.to_rdflib().query(kb.translate("people_1(townid('São Paulo'))", "sparql"))
    assert [float(row[0]) for row in rows] == [12]
    assert set(kb.to_rdflib().subjects()) == set(rdflib.Graph().parse(tmp_path / "towns.nt").subjects())
