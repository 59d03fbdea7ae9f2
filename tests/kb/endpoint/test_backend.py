"""Endpoints as knowledge bases, on real servers."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

import scanner
from experiments.agreement import servers
from experiments.agreement.engines.virtuoso import Virtuoso
from experiments.agreement.forms import random_forms
from experiments.agreement.harness import Unavailable, disagreements
from experiments.agreement.sample import sample_kb
from scanner.errors import KBError
from scanner.funql.reader import parse
from scanner.kb.endpoint import discovery, excerpt
from scanner.kb.endpoint.backend import EndpointBackend
from scanner.kb.endpoint.client import Client, QueryFailedError
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.schema.domain import Domain

LIBRARY = Path(__file__).parents[1] / "data" / "library.ttl"
CAP = 4000
FORMS = [
    "columns(book(all), it, has_author_1(it), pages_1(it), published_1(it), amount_1(price_1(it)))",
    "descending(cost_1(book(all)))",
    "largest_one(weight_1(book(all)))",
    "wrote_1(personid('Anon Ymous'))",
    "knows_1(personid('gert frobe'))",
    "pages_1(bookid('\" } ; DROP ALL #'))",
    "set_in_1(in_print_2(true))",
    "rating_1(all)",
    "rating_text_1(all)",
    "publisher_1(all)",
    "comment_1(all)",
    "contains(label(person(all)), 'KAF')",
    "less(born_1(all), date('1900-01-01'))",
    "fewest(wrote_1(person(all)))",
    "count(all)",
]
MISREAD = [
    "unequal(team(all), entity('g5'))",
    "member_2(union(entity('g3'), director(all)))",
    "fewest(home_2(town(all)))",
    "sum(budget_1(entity('g5')))",
    "unequal(union(coastal_1(town(all)), true), true)",
    "equal(avg(height_1(all)), 116.83333333333333)",
    "unequal(motto_1(team(all)), 'ÉCLAIR and éclair')",
    "motto_2('ÉCLAIR and éclair')",
    "ends_with(tag_1(person(all)), '')",
    "contains(label(all), 'Ö')",
    "contains(label(all), min('Ö'))",
    "at_least(label(all), min('東京'))",
    "columns(founded_1(exclude(town(all), entity('t3'))), it, less(tally(founded_2(it)), 1))",
]
"""Forms on the sample that Virtuoso has got wrong in plainer SPARQL."""


@pytest.fixture(scope="module")
def start():
    with ExitStack() as stack:

        def started(server):
            try:
                return stack.enter_context(server)
            except Unavailable as reason:
                pytest.skip(str(reason))

        yield started


@pytest.fixture(scope="module")
def virtuoso(start):
    return start(servers.virtuoso(max_rows=CAP))


@pytest.fixture(scope="module", params=["oxigraph", "virtuoso"])
def url(request, start):
    if request.param == "oxigraph":
        return start(servers.oxigraph(LIBRARY))
    return request.getfixturevalue("virtuoso").load(LIBRARY)


@pytest.fixture(scope="module")
def local():
    return scanner.open_kb(LIBRARY)


@pytest.fixture(scope="module")
def remote(url):
    return scanner.open_kb(url)


def test_the_schema_is_that_of_the_file(remote, local):
    assert remote.schema.classes == local.schema.classes
    assert {name: (entry.kind, entry.links) for name, entry in remote.schema.properties.items()} == {
        name: (entry.kind, entry.links) for name, entry in local.schema.properties.items()
    }


@pytest.mark.parametrize("form", FORMS)
def test_answers_are_those_of_the_file(remote, local, form):
    assert remote.query(form).answer == local.query(form).answer != []


def test_a_saved_endpoint_holds_no_facts_or_secrets(url, local, tmp_path, monkeypatch):
    monkeypatch.setenv("SCANNER_SPARQL_HOST", "127.0.0.1")
    monkeypatch.setenv("SCANNER_SPARQL_PARAMETERS", "apikey=s3cret")
    scanner.open_kb(url, Domain(synonyms={"personid('Franz Kafka')": ("Josef K",)})).save(tmp_path)
    saved = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert b"s3cret" not in saved
    assert b"Zauberberg" not in saved
    kb = KnowledgeBase.load(tmp_path)
    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(lambda _: kb.query("wrote_1(personid('josef k'))").answer, range(8)))
    assert answers == [["The Trial"]] * 8
    assert set(kb.backend.keys()) >= {"der prozess", "process", "old prague", "anon ymous"}
    assert kb.backend.begins("gert")
    with pytest.raises(KBError, match="stay on its server"):
        kb.to_rdflib()


def test_a_large_endpoint_is_sampled_and_its_names_are_looked_up(url, local, monkeypatch):
    monkeypatch.setattr(discovery, "MAX_WHOLE", 50)
    monkeypatch.setattr(discovery, "MAX_SMALL", 50)
    kb = scanner.open_kb(url)
    assert "sample" in kb.notes[-1]
    assert [(e.label, e.classes) for e in kb.backend.named("the trial")] == [
        ("The Trial", ("book", "novel", "work"))
    ]
    assert kb.backend.identified("http://example.org/library/New_York").classes == ("place",)
    assert kb.backend.identified("http://example.org/library/Nowhere") is None
    for form in [*FORMS[:3], "knows_1(personid('Gert Fröbe'))", *FORMS[5:]]:
        assert kb.query(form).answer == local.query(form).answer, form


def test_virtuoso_gives_all_rows_past_its_cap_and_past_ten_thousand(virtuoso, tmp_path):
    lines = [f"<urn:x:item{n}> <urn:x:size> {1000000.5 + n}e0 .\n" for n in range(3 * CAP)]
    (tmp_path / "many.ttl").write_text("".join(lines))
    url = virtuoso.load(tmp_path / "many.ttl", "urn:x:many")
    assert Client(url)._select("SELECT ?s { ?s ?p ?o }", ["s"])[1], "the server should have cut this off"
    kb = scanner.open_kb(url)
    assert kb.query("size_1(all)").answer == [1000000.5 + n for n in range(3 * CAP)]
    assert kb.query("largest_one(size_1(all))").answer == [f"item{3 * CAP - 1}"]


def test_virtuoso_with_digest_authentication(virtuoso, monkeypatch):
    url = virtuoso.load(LIBRARY, "urn:x:private").replace("/sparql", "/sparql-auth")
    virtuoso.execute("DB.DBA.USER_CREATE('ann', 'pw'); GRANT SPARQL_UPDATE TO \"ann\"")
    with pytest.raises(KBError, match="wants credentials"):
        scanner.open_kb(url)
    for name, value in {"HOST": "127.0.0.1", "USER": "ann", "PASSWORD": "pw"}.items():
        monkeypatch.setenv(f"SCANNER_SPARQL_{name}", value)
    assert scanner.open_kb(url).query("count(book(all))").answer == [4]


def test_what_virtuoso_says_of_itself_is_not_data(virtuoso, local):
    virtuoso.load(LIBRARY)
    classes = scanner.open_kb(virtuoso.url).schema.classes
    assert {name for name, entry in classes.items() if entry.rdf.iris} == set(local.schema.classes) - {
        "publisher",
        "price",
    }


def test_an_empty_graph_is_an_error(virtuoso):
    with pytest.raises(KBError, match="has no data"):
        scanner.open_kb(f"{virtuoso.url}?default-graph-uri=urn:x:nothing")


def fail(backend, query):
    raise QueryFailedError("out of memory")


def test_a_server_that_fails_during_parsing_gives_a_status(url, monkeypatch):
    model = scanner.load(kb=url)
    monkeypatch.setattr(EndpointBackend, "run", fail)
    failed, refused = model.ask_many(["books with more than 300 pages", ""])
    assert (failed.status, failed.message, refused.status) == ("error", "out of memory", "not_understood")
    assert model.parse("books with more than 300 pages").status == "error"


def test_what_is_too_large_or_blank_to_evaluate_here_is_the_servers_error(virtuoso, monkeypatch):
    kb = scanner.open_kb(virtuoso.load(LIBRARY, "urn:x:failing"))
    monkeypatch.setattr(EndpointBackend, "_on_server", fail)
    assert kb.query("count(book(all))").answer == [4]
    with pytest.raises(KBError, match="out of memory"):
        kb.query("amount_1(price_1(book(all)))")
    monkeypatch.setattr(excerpt, "MAX_FACTS", 3)
    with pytest.raises(KBError, match="out of memory"):
        kb.query("count(book(all))")


@pytest.mark.parametrize(("side", "count"), [("server", 100), ("here", 25)])
def test_random_forms_agree_on_virtuoso(virtuoso, tmp_path, monkeypatch, side, count):
    if side == "here":
        monkeypatch.setattr(EndpointBackend, "_on_server", fail)
        monkeypatch.setattr(Virtuoso, "small", True)
    kb = sample_kb()
    kb.write_ntriples(tmp_path / "sample.nt")
    with Virtuoso(kb, virtuoso.load(tmp_path / "sample.nt", "urn:x:sample")) as engine:
        assert not disagreements(engine, [*map(parse, MISREAD), *random_forms(kb, count, depth=3)])
