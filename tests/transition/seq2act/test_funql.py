import random

import pytest

import scanner
from scanner.data.datasets import read_data_set
from scanner.funql.operators import OPERATORS
from scanner.funql.reader import parse
from scanner.funql.tree import Call, subforms
from scanner.graphs.mrp import from_mrp
from scanner.transition.seq2act.funql_types import tree_system_of
from scanner.transition.sequences.system import Action
from scanner.transition.tree_system import build

PERU = "countryid=countryid('Peru')"
LEAVES = {"countryid": "countryid('Peru')", "cityid": "cityid('Lima', _)", "<number>": "3", "<text>": "'a'"}
LEAVES |= {"<date>": "date('2020-01-01')", "all": "all", "it": "it", "true": "true"}


@pytest.fixture(scope="module")
def system(system_of, world_kb):
    return system_of("funql", language=world_kb.language)


@pytest.fixture(scope="module")
def forms(world_kb):
    """Random well-typed forms."""
    trees, rng, found = tree_system_of(world_kb.language), random.Random(0), []
    leaves = [trees.numbers[name, 0] for name in LEAVES]
    operators = [number for number, symbol in enumerate(trees.symbols) if 0 < symbol.arity < 5]
    unused = set(OPERATORS)
    while len(found) < 300 or (unused and len(found) < 2000):
        state, nodes = trees.start(), [("answer", 1)]
        while state and not state.finished:
            legal = [number for number in leaves if state.legal[number] and rng.random() < len(nodes) / 12]
            number = rng.choice(legal or [number for number in operators if state.legal[number]] or leaves)
            state, symbol = state.after(number), trees.symbols[number]
            nodes.append((symbol.name, symbol.arity) if symbol.arity else parse(LEAVES[symbol.name]))
        if state:
            found.append(build(nodes))
            unused -= {node[0] for node in nodes if isinstance(node, tuple)}
    return found


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("countryid('Peru')", "countryid('Peru')"),
        ("all", "add_variable"),
        (
            "country(borders_2(countryid('Peru')))",
            "add_variable add_type:country add_edge:borders_2 countryid('Peru')",
        ),
        ("capital(cityid('Lima'))", "add_variable add_type:capital add_edge:= cityid('Lima')"),
        ("area(countryid('Peru'))", "add_variable add_edge:area countryid('Peru')"),
        (
            "columns(country(all), area_1(it))",
            "start_operation:columns/2 add_variable add_type:country "
            "add_variable add_edge:area_1 argument:A end_operation:columns/2",
        ),
        (
            "equal(exists(all), true)",
            "start_operation:equal start_operation:exists add_variable end_operation:exists "
            "add_entity:true end_operation:equal",
        ),
    ],
)
def test_a_form_and_its_actions(system, written, accepts, form, expected):
    form = parse(f"answer({form})")
    actions = system.oracle(form)
    assert written(actions) == f"{expected} return"
    assert system.build(actions) == form and accepts(system, actions)


def test_every_operator_comes_back_and_is_legal(system, forms, accepts):
    assert {part.name for form in forms for part in subforms(form) if isinstance(part, Call)} >= {*OPERATORS}
    for form in forms:
        actions = system.oracle(form)
        assert system.build(actions) == form
        assert accepts(system, actions)
        assert from_mrp(system.graph(form)).tops == (0,)


def test_geoquery_comes_back(system_of, geoquery_kb):
    system, data = system_of("funql", language=geoquery_kb.language), read_data_set("geoquery")
    for example in (*data.train, *data.test):
        assert system.build(system.oracle(example.form)) == example.form


def test_it_needs_a_binder(system):
    assert system.oracle(parse("answer(area_1(it))")) is None


@pytest.mark.parametrize(
    "text",
    [
        "add_type:country",
        "return",
        "add_variable add_edge:borders_2 return",
        "add_variable add_edge:borders_2 add_type:country",
        "add_variable add_edge:borders_2 argument:A",
        "add_variable add_edge:borders_2 argument:B",
        f"add_variable add_type:country {PERU}",
        f"start_operation:count {PERU} return",
        f"start_operation:count {PERU} {PERU}",
        f"start_operation:count {PERU} end_operation:sum",
        f"start_operation:union {PERU} end_operation:union",
        "start_operation:union start_operation:count add_variable end_operation:count argument:A",
    ],
)
def test_c1_refuses_the_last_action(system_of, world_kb, actions, accepts, text):
    first, neither = (system_of("funql", on, False, language=world_kb.language) for on in (True, False))
    assert accepts(first, actions(text)[:-1]) and not accepts(first, actions(text))
    assert accepts(neither, actions(text))


@pytest.mark.parametrize(
    "text",
    [
        "add_variable add_type:country add_type:currency",
        "add_variable add_type:country add_edge:borders_2 cityid=cityid('Lima')",
        "add_variable add_type:currency add_edge:borders_2",
        "start_operation:sum add_variable add_type:country",
        "start_operation:sum add_variable end_operation:sum",
        "add_variable add_edge:orbits_1",
    ],
)
def test_c2_refuses_the_last_action(system, system_of, world_kb, actions, accepts, text):
    assert accepts(system, actions(text)[:-1]) and not accepts(system, actions(text))
    assert accepts(system_of("funql", semantics=False, language=world_kb.language), actions(text))


def test_a_condition_is_never_dropped(system, actions):
    twice = actions(f"add_variable add_edge:borders_2 {PERU} add_edge:borders_1 {PERU} return")
    assert system.build(twice) is None
    assert system.build([*twice[:3], twice[-1]]) == parse("answer(borders_2(countryid('Peru')))")


def test_whatever_both_constraints_allow_is_well_typed(system, forms, accepts, world_kb):
    rng, sequences, verdicts = random.Random(0), list(map(system.oracle, forms)), []
    vocabulary = sorted({action for actions in sequences for action in actions})
    for actions in sequences * 3:
        old = rng.choice(actions)
        new = rng.choice([action for action in vocabulary if action.kind == old.kind])
        changed = [new if action == old else action for action in actions]
        if old != new and (form := system.build(changed)):
            verdicts.append((accepts(system, changed), bool(world_kb.language.type_of(form))))
    assert (True, False) not in verdicts
    assert min(verdicts.count((True, True)), verdicts.count((False, False))) > 30


def test_the_graph(system):
    graph = from_mrp(system.graph(parse("answer(count(city(capital_1(countryid('Peru')))))")))
    labels = [node.label for node in graph.nodes]
    assert {(labels[edge.source], edge.label, labels[edge.target]) for edge in graph.edges} == {
        ("count", "arg1", "A"),
        ("A", "type", "city"),
        ("countryid('Peru')", "capital", "A"),
    }


def test_embeddings_share_a_structure_part_and_a_semantic_part(system):
    def shared(*actions):
        return set.intersection(*(set(system.parts(Action(*action))) for action in actions))

    assert shared(("add_edge", "borders_1"), ("add_edge", "area_2")) == {"add_edge"}
    assert {"name:capital", "word:capital"} <= shared(("add_edge", "capital_1"), ("add_type", "capital"))
    assert "add_edge" not in shared(("add_edge", "capital_1"), ("add_type", "capital"))


def test_it_learns_a_users_table_and_gives_the_graph(tmp_path):
    rows = ["name,kind,weight", "Rex,dog,30", "Tom,cat,4", "Fido,dog,12", "Luna,cat,5"]
    (tmp_path / "pets.csv").write_text("\n".join(rows))
    (tmp_path / "config.toml").write_text("[training]\nsynthesised = 0\nepochs = 40\n")
    examples = [
        *((f"how heavy is {name}", f"weight_1(petid('{name}'))") for name in ("Rex", "Tom", "Fido")),
        ("how many pets are there", "count(pet(all))"),
        ("which pet is the heaviest", "largest_one(weight_1(pet(all)))"),
    ]
    lines = ["question\tfunql", *(f"{question}\tanswer({form})" for question, form in examples)]
    (tmp_path / "examples.tsv").write_text("\n".join(lines))
    files = {"kb": "pets.csv", "examples": "examples.tsv", "config": "config.toml", "out": "model"}
    scanner.train(parser="seq2act", **{name: tmp_path / file for name, file in files.items()})

    answer = scanner.load(tmp_path / "model").ask("How heavy is Luna?")
    assert answer.answer == [5]
    assert [node["label"] for node in answer.graph["nodes"]] == ["A", "petid('Luna')"]
