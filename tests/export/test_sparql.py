import json
from pathlib import Path

import pyoxigraph
import pytest
from msgspec.structs import replace

import scanner
from experiments.agreement.engines.oxigraph import Oxigraph
from experiments.agreement.forms import random_forms
from experiments.agreement.harness import disagreements
from experiments.agreement.sample import sample_kb
from scanner.errors import KBError, LimitError
from scanner.export.sparql import to_sparql
from scanner.funql.lowering import lower
from scanner.funql.reader import parse

LIBRARY = Path(__file__).parents[1] / "kb" / "data" / "library.ttl"


@pytest.fixture(scope="module")
def named_library(tmp_path_factory):
    """The library with IRIs for its blank nodes, so that answers can be compared by identifier."""
    names = {}

    def named(term):
        if not isinstance(term, pyoxigraph.BlankNode):
            return term
        return names.setdefault(term, pyoxigraph.NamedNode(f"urn:x:node{len(names)}"))

    quads = [
        pyoxigraph.Quad(named(q.subject), q.predicate, named(q.object))
        for q in pyoxigraph.parse(path=LIBRARY)
    ]
    path = tmp_path_factory.mktemp("rdf") / "library.nt"
    pyoxigraph.serialize(quads, path)
    return scanner.open_kb(path), quads


def test_a_simple_form_gives_a_simple_query():
    assert scanner.open_kb(LIBRARY).translate("format_1(novelid('Zauberberg'))", "sparql").splitlines() == [
        "SELECT DISTINCT ?value WHERE {",
        "  VALUES ?key { <http://example.org/library/b4> }",
        "  ?key <http://example.org/vocabulary#format> ?x1 .",
        "  BIND(STR(?x1) AS ?value)",
        "}",
    ]


def test_random_forms_agree_on_oxigraph():
    with Oxigraph.on_sample() as engine:
        assert not disagreements(engine, random_forms(engine.kb, 200, depth=4))


@pytest.mark.parametrize("own", [True, False], ids=["the user's triples", "exported triples"])
def test_forms_agree_on_awkward_rdf(named_library, own):
    kb, quads = named_library
    every_symbol = [
        parse(f"{name}(all)") for name in ["label", *kb.language.names()] if not name.endswith("_2")
    ]
    with Oxigraph(kb, quads if own else None) as engine:
        assert not disagreements(engine, [*every_symbol, *random_forms(kb, 80, depth=3)])


@pytest.mark.parametrize("file", ["ck25/kb/prod-inst.ttl", "geo_owl/kb/geography.owl"])
def test_every_symbol_agrees_on_public_rdf(shared_data, file):
    path = shared_data("own-kb") / file
    kb = scanner.open_kb(path)
    quads = pyoxigraph.parse(path=path, format=pyoxigraph.RdfFormat.RDF_XML if file.endswith("owl") else None)
    with Oxigraph(kb, quads) as engine:
        forms = [parse(f"{name}(all)") for name in kb.language.names() if not name.endswith("_2")]
        assert not disagreements(engine, forms)


def test_geoquery_agrees_on_oxigraph(geoquery_kb, shared_data):
    """The evaluator's own test holds it to `answer_repaired` on the same forms."""
    files = [
        shared_data("geoquery") / "derived" / name for name in ("answers.jsonl", "subterm_answers.jsonl")
    ]
    forms = [parse(json.loads(line)["funql"]) for file in files for line in file.read_text().splitlines()]
    assert len(forms) == 880 + 670
    with Oxigraph(geoquery_kb) as engine:
        assert not disagreements(engine, set(forms))


def test_a_blank_node_is_found_by_its_label_or_not_at_all():
    kb = scanner.open_kb(LIBRARY)
    with Oxigraph(kb, pyoxigraph.parse(path=LIBRARY)) as engine:
        assert not disagreements(engine, [parse("wrote_1(personid('Anon Ymous'))")])
    with pytest.raises(KBError, match="blank node"):
        kb.translate(f"amount_1(entity('{kb.query('price(all)').ids[0]}'))", "sparql")


def test_a_query_that_would_be_huge_is_refused():
    with pytest.raises(LimitError, match="too large for SPARQL"):
        scanner.open_kb(LIBRARY).translate("largest_one(pages_1(" * 20 + "all" + "))" * 20, "sparql")


@pytest.mark.parametrize("dialect", ["standard", "virtuoso"])
def test_each_sort_key_adds_as_much_to_the_query(dialect):
    kb = sample_kb()
    schema = replace(kb.schema, rdf=replace(kb.schema.rdf, dialect=dialect))
    forms = ["then_descending(" * n + "ascending(age_1(all))" + ", score_1(it))" * n for n in (1, 2, 11)]
    one, two, eleven = (to_sparql(lower(parse(form), kb.language), schema).count("\n") for form in forms)
    assert eleven - one == 10 * (two - one)
