from scanner.kb.backend import LocalBackend
from scanner.kb.builder import Builder
from scanner.kb.knowledge_base import KnowledgeBase


def built(builder):
    schema, store = builder.build(builder.schema())
    return KnowledgeBase(schema, LocalBackend(schema, store))


def bands():
    builder = Builder()
    entities = builder.entities(["b1", "b2", "b3"])
    builder.members("band", entities)
    builder.labels(entities, ["!!!", "???", "Can"])
    builder.labels(entities[2:], ["The Can"])
    builder.facts("city", entities, "text", ["Sacramento", "Cologne", "Cologne"])
    builder.facts("records", entities[1:], "number", [1, 12])
    builder.facts("inspired", entities[2:], "entity", entities[:1])
    builder.facts("split", [], "date", [])
    return built(builder)


def test_columns_become_facts():
    kb = bands()
    assert kb.query("sum(records_1(city_2('Cologne')))").answer == [13]
    assert kb.query("split_1(all)").status == "empty"
    assert kb.schema.properties["inspired"].links == (("band", "band"),)
    assert kb.texts("city") == ["Cologne", "Sacramento"]


def test_the_first_label_stays_and_the_second_is_a_synonym():
    assert bands().query("bandid('the can')").answer == ["Can"]


def test_a_label_without_letters_is_found_by_its_constant():
    kb = bands()
    constant = kb.constant(kb.backend.identified("b1"), "bandid")
    assert str(constant) == "bandid('!!!')"
    assert kb.query(constant).ids == ["b1"]
    assert kb.query("bandid('...')").status == "empty"
