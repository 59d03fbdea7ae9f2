from pathlib import Path

import pytest

import scanner
from scanner.errors import KBError

LIBRARY = Path(__file__).parents[1] / "data" / "library.ttl"
PREFIXES = """@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .\n"""


@pytest.fixture(scope="module")
def library():
    return scanner.open_kb(LIBRARY)


@pytest.fixture
def turtle(tmp_path):
    def opened(text, domain=""):
        (tmp_path / "facts.ttl").write_text(PREFIXES + text, encoding="utf-8")
        (tmp_path / "facts.toml").write_text(f'sources = ["facts.ttl"]\n{domain}')
        return scanner.open_kb(tmp_path / "facts.toml")

    return opened


def test_the_ontology_is_not_data(library):
    assert set(library.schema.classes) == {
        "book",
        "novel",
        "work",
        "writer",
        "person",
        "place",
        "price",
        "publisher",
    }
    assert library.query("comment_1(all)").answer == ["Unfinished."]
    assert library.query("count(all)").answer == [13]


def test_stated_and_evident_subclasses(library):
    parents = {name: entry.parents for name, entry in library.schema.classes.items() if entry.parents}
    assert parents == {"novel": ("book",), "book": ("work",), "writer": ("person",)}
    assert library.query("count(work(all))").answer == [4]
    assert library.schema.properties["has_author"].links == (("book", "writer"),)


@pytest.mark.parametrize(
    ("form", "answer"),
    [
        ("novel(all)", ["The Trial", "Zauberberg"]),
        ("bookid('der prozess')", ["The Trial"]),
        ("bookid('process')", ["The Trial"]),
        ("person(all)", ["Anon Ymous", "Franz Kafka", "Gert Fröbe", "Max Brod"]),
        ("place(all)", ["New York", "Old Prague"]),
        ("pages_1(all)", [88, 1234]),
        ("pages2_1(all)", [12]),
        ("cost_1(all)", [7.5, 1234.5]),
        ("count_1(all)", [2]),
        ("shelf_1(all)", ["007", "120"]),
        ("published_1(all)", ["1924-11-01", "1925-01-01", "2010-03-28", "2010-03-29T01:30:00"]),
        ("born_1(all)", ["1883-07-03", "1913-02-25"]),
        ("founded_1(all)", [1913]),
        ("in_print_2(true)", ["The Trial"]),
        ("rating_1(all)", [3.1, 4.5]),
        ("rating_text_1(all)", ["unrated"]),
        ("publisher_1(all)", ["press"]),
        ("publisher_value_1(all)", ["self-published"]),
        ("homepage_1(all)", ["http://example.org/kafka.html"]),
        ("amount_1(price_1(bookid('The Trial')))", [9.99]),
        ("has_author_1(bookid('Zauberberg'))", ["Gert Fröbe"]),
        ("wrote_1(writerid('Franz Kafka'))", ["The Trial"]),
        ("knows_1(personid('Franz Kafka'))", ["Gert Fröbe", "Max Brod"]),
        ("largest_one(weight_1(book(all)))", ["The Trial"]),
    ],
)
def test_answers(library, form, answer):
    assert library.query(form).answer == answer


def test_words_units_categories_and_mediators(library):
    properties = library.schema.properties
    assert properties["has_author"].words == ("author",)
    assert properties["weight"].units == ("g",)
    assert properties["set_in"].verbs == ("are set in",)
    assert {name for name, entry in properties.items() if entry.categorical} == {"format", "currency"}
    assert [name for name, entry in library.schema.classes.items() if entry.mediator] == ["price"]


def test_values_that_were_split_off_are_reported(library):
    assert sorted(note.split()[-1] for note in library.notes) == ["publisher_value", "rating_text"]


def test_names_from_camel_case_and_class_named_properties(turtle):
    kb = turtle(':m1 a :Movie ; :movieTitle "Up" ; :studioName "Pixar" ; :shotIn :newYork, :Fr%C3%B6be .')
    assert kb.query("movie(all)").answer == ["Up"]
    assert kb.query("shot_in_1(all)").answer == ["Fröbe", "new York"]


def test_a_class_named_like_an_operator_and_equivalent_classes(turtle):
    kb = turtle(":a a :Count . :b a :Earl . :c a :Earl . :Earl owl:equivalentClass :Peer . :d a :Peer .")
    assert {name: kb.query(f"count({name}(all))").answer for name in kb.schema.classes} == {
        "earl": [3],
        "count_entity": [1],
    }


def test_untyped_subjects_take_the_declared_domain(turtle):
    kb = turtle(":length rdfs:domain :River . :nile :length 6650 . :seine a :River ; :length 777 .")
    assert kb.query("river(all)").answer == ["nile", "seine"]


def test_a_class_that_is_used_as_a_value_is_an_entity(turtle):
    kb = turtle(':Jazz a owl:Class ; rdfs:label "jazz" . :Folk a owl:Class . :a a :Album ; :genre :Jazz .')
    assert kb.query("genre_1(all)").answer == ["jazz"]
    assert kb.query("count(all)").answer == [2]


def test_very_many_predicates_give_one_class_and_its_compounds(turtle):
    facts = [f':e{n} rdfs:label "E{n}" ; :p{n} [ :q{n} :e{n + 1} ] .' for n in range(150)]
    kb = turtle("\n".join(facts))
    assert {name: entry.mediator for name, entry in kb.schema.classes.items()} == {
        "thing": False,
        "compound": True,
    }
    assert kb.query("count(compound(all))").answer == [150]


def test_ambiguous_dates_stay_text_until_the_domain_file_decides(turtle):
    facts = ':a :due "01/02/2024" . :b :due "03/04/2024" .'
    assert "day_first" in turtle(facts).notes[0]
    assert turtle(facts).schema.properties["due"].kind == "text"
    domain = '[properties.deadline]\nkind = "date"\n'
    domain += 'rdf = {iri = "http://example.org/due", rewrites = ["day_first"]}'
    assert turtle(facts, domain).query("deadline_1(all)").answer == ["2024-02-01", "2024-04-03"]
    with pytest.raises(KBError, match="there is no rewrite 'sideways'"):
        turtle(facts, domain.replace("day_first", "sideways"))


def test_the_domain_file_chooses_language_kind_and_class_name(turtle):
    facts = ':a a :Ort ; rdfs:label "Munich"@en, "München"@de-DE ; :zip "80331" .'
    domain = '[rdf]\nlanguage = "de"\n[properties.zip]\nkind = "text"\n'
    kb = turtle(facts, domain + '[classes.town]\nrdf = {iris = ["http://example.org/Ort"]}')
    assert kb.query("columns(town(all), it, zip_1(it))").answer == [["München", "80331"]]


def test_a_company_graph(shared_data):
    kb = scanner.open_kb(shared_data("own-kb") / "ck25" / "kb")
    assert {name for name, entry in kb.schema.classes.items() if entry.mediator} == {"price", "bom_part"}
    assert kb.query("row(count(product(all)), count(employee(all)), count(country(all)))").answer == [
        [1009, 53, 63]
    ]


def test_a_geography_ontology(shared_data):
    kb = scanner.open_kb(shared_data("own-kb") / "geo_owl" / "kb")
    assert kb.query("has_capital_1(stateid('texas'))").answer == ["austin"]
    assert kb.query("largest_one(length_1(river(all)))").answer == ["missouri"]
