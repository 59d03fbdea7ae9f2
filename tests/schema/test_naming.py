import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.funql.operators import RESERVED
from scanner.funql.reader import parse
from scanner.funql.tree import Call
from scanner.schema.naming import Names, funql_name, singular

SINGULARS = """cities city, movies movie, addresses address, statuses status, status status, people person,
    boxes box, matches match, courses course, houses house, series series, analysis analysis, menus menu,
    topics topic, heroes hero, shoes shoe, employees employee, warehouses warehouse, taxis taxi"""


@pytest.mark.parametrize("pair", SINGULARS.split(","))
def test_singular(pair):
    assert singular(pair.split()[0]) == pair.split()[1]


@pytest.mark.parametrize(
    ("identifier", "name"),
    [
        ("lives in", "lives_in"),
        ("has-part", "has_part"),
        ("hasACValue", "has_ac_value"),
        ("Address 1", "address1"),
        ("2020", "n2020"),
        ("%", "unnamed"),
        ("人口", "人口"),
    ],
)
def test_funql_name(identifier, name):
    assert funql_name(identifier) == name


@given(st.text())
def test_any_identifier_gives_a_symbol(identifier):
    name = funql_name(identifier)
    assert parse(name) == Call(name)


def test_names_never_clash():
    names = Names(RESERVED)
    classes = [names.of_class(word) for word in ("Count", "city", "City", "cityid")]
    assert classes == ["count_entity", "city", "city2", "cityid2"]
    assert [names.of_property(word) for word in ("count", "Count", "city")] == ["count", "count2", "city"]
