import pytest
from msgspec.structs import replace

from experiments.agreement.sample import sample_kb
from scanner.errors import KBError, LimitError
from scanner.funql import types
from scanner.funql.operators import YIELDING
from scanner.funql.reader import parse
from scanner.kb.backend import LocalBackend
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.schema.schema import Definition, Property

KB = sample_kb()


def with_terms(properties=(), **definitions):
    schema = replace(
        KB.schema,
        properties=KB.schema.properties | dict(properties),
        definitions={name: Definition(define=body) for name, body in definitions.items()},
    )
    kb = KnowledgeBase(schema, LocalBackend(schema, KB.backend.store))
    kb.language.validate()
    return kb


def test_a_definition_uses_the_first_body_that_fits():
    assert KB.query("highest(town(all))").answer == ["Fröbe", "Newport"]
    assert KB.query("highest(age_1(all))").answer == [63]


def test_a_union_in_a_definition_lists_cases():
    kb = with_terms(big="union(greater(height_1(X), 100), greater(budget_1(X), 100))")
    assert kb.language.type_of(parse("big(town(all))")).values == kb.language.sorts["town"]
    assert not kb.language.type_of(parse("big(person(all))"))
    expected = kb.language.operator("big").signature.expects(types.ANYTHING, ())
    assert expected.values == kb.language.sorts_of(["town", "team"])


def test_arguments_are_paired_through_definitions_as_if_written_out():
    kb = with_terms(twice="multiply(age_1(X), 2)")
    assert kb.query("subtract(twice(manager(all)), age_1(manager(all)))").answer == [41, 63]
    assert kb.query("subtract(twice(entity('p1')), twice(entity('p5')))").answer == [-44]


def test_a_computed_property_may_give_text_that_the_store_lacks():
    kb = with_terms({"band": Property(define="per(greater(age_1(it), 60), 'zz old')")})
    assert kb.query("union(band_1(all), 'zz a')").answer == ["zz a", "zz old"]
    assert kb.query("band_2('zz old')").answer == ["Gus; --", "Émile"]


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"a": "b(X)", "b": "a(X)"}, "defined in terms of itself"),
        ({"a": "nothing(X)"}, "in the definition of a: unknown symbol nothing"),
        ({"a": "count(X"}, "in the definition of a: expected"),
        ({"a": "age_1(it)"}, "it means nothing here; the argument is X"),
        ({"a": "having(all, X)"}, "X stands where `it` has another meaning"),
        ({"a": "row(X)"}, "row makes a whole answer"),
        ({"a": ("age_1(X)", "height_1(X)")}, "only one body of a may take entities"),
        ({"a": ()}, "the definition of a is empty"),
        ({"count": "X"}, "count is taken"),
        ({f"d{n}": f"d{n + 1}(X)" for n in range(500)}, "nested at most 32 deep"),
        ({"properties": {"p": Property(define="age_1(it)", domain=("nobody",))}}, "not a class: nobody"),
        ({"properties": {"p": Property(define="sum(it)")}}, "fits no class"),
    ],
)
def test_faulty_definitions_are_refused_when_read(terms, message):
    with pytest.raises(KBError, match=message):
        with_terms(**terms)


def test_definitions_that_double_are_typed_at_once_and_refused_when_lowered():
    kb = with_terms(d0="boss_1(X)", **{f"d{n + 1}": f"union(d{n}(X), d{n}(X))" for n in range(30)})
    assert kb.language.type_of(parse("d30(all)"))
    assert kb.language.operator("d30").signature.expects(types.ANYTHING, ())
    with pytest.raises(LimitError):
        kb.query("d30(all)")


@pytest.mark.parametrize("name", sorted(YIELDING))
def test_a_definition_replaces_an_operator_that_yields(name):
    kb, form = with_terms(**{name: "max(age_1(X))"}), f"{name}(manager(all))"
    assert kb.query(form).answer == [63]
    assert all(kb.translate(form, to) for to in ("english", "sparql", "lambda", "frame"))
