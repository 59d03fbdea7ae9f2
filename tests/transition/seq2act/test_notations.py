import random

import pytest

from scanner.data.form_sets import read_form_set
from scanner.data.overnight import DOMAINS
from scanner.graphs.mrp import from_mrp
from scanner.notations import NOTATIONS, Tree, lambda_calculus
from scanner.notations.ontology import Ontology

FLIGHTS = Ontology(
    {"_from": "from"},
    {"_flight": [("flight",)], "_city": [("ci",)], "_from": [("flight", "ci")], "_fare": [("flight", "do")]},
)
MEETINGS = Ontology(
    {"all:en.meeting": "meeting"},
    {"attendee": [("en.meeting", "en.person")], "length": [("en.meeting", "number:en.hour")]},
)
MEETING = "add_variable add_type:all:en.meeting"

LAMBDAS = {
    "oslo:_ci": "oslo:_ci",
    "( _lambda $0 e ( _and ( _flight $0 ) ( _from $0 oslo:_ci ) ) )": (
        "add_variable add_type:_flight add_edge:_from oslo:_ci"
    ),
    "( _lambda $0 i ( _and ( _fare sk1:_fn $0 ) ) )": (
        "add_variable:i start_operation:_and add_edge:!_fare sk1:_fn end_operation:_and"
    ),
    "( _argmin $0 ( _not ( _< ( _fare $0 ) 9:_do ) ) ( _fare $0 ) )": (
        "start_operation:_argmin add_variable start_operation:_not start_operation:_< add_edge:_fare 9:_do "
        "end_operation:_< end_operation:_not add_edge:_fare add_variable end_operation:_argmin"
    ),
    "( _lambda $0 e ( _exists $1 ( _and ( _from $1 $0 ) ( _city $0 ) ) ) )": (
        "add_variable start_operation:_exists add_variable add_edge:_from argument:A "
        "focus:A add_type:_city end_operation:_exists"
    ),
    "( _fare ( _the $0 ( _flight $0 ) ) )": (
        "start_operation:_fare start_operation:_the add_variable add_type:_flight "
        "end_operation:_the end_operation:_fare"
    ),
}


def tree(name, *args):
    return Tree(name, tuple(Tree(arg) if isinstance(arg, str) else arg for arg in args))


ALL = "all:en.meeting"
SETS = {
    tree("filter", tree("filter=", ALL, "attendee", "en.person.ann"), "urgent"): (
        f"{MEETING} add_edge:attendee en.person.ann add_type:urgent"
    ),
    tree("argmax", tree("filter=", ALL, "attendee", tree("get", "en.meeting.x", "attendee")), "length"): (
        f"{MEETING} add_edge:attendee add_variable add_edge:!attendee en.meeting.x "
        "focus:A start_operation:argmax add_edge:length add_variable end_operation:argmax"
    ),
    tree("count>_in", ALL, "attendee", "number:2", "all:en.person"): (
        f"{MEETING} start_operation:count> number:2 add_edge:attendee add_variable add_type:all:en.person "
        "end_operation:count>"
    ),
    tree("get", tree("countmin", tree("domain", "host"), "room"), "host"): (
        "add_variable add_edge:!host add_variable add_type:domain:host "
        "start_operation:countmin add_edge:room add_variable end_operation:countmin"
    ),
    tree("filter", tree("concat", "en.meeting.x", "en.meeting.y"), "urgent"): (
        "add_variable add_edge:= start_operation:concat en.meeting.x en.meeting.y end_operation:concat "
        "add_type:urgent"
    ),
}
CASES = [
    *(("lambda", FLIGHTS, lambda_calculus.read(text), actions) for text, actions in LAMBDAS.items()),
    *(("dcs", MEETINGS, form, actions) for form, actions in SETS.items()),
]


@pytest.mark.parametrize(("notation", "ontology", "form", "expected"), CASES)
def test_a_form_and_its_actions(system_of, written, accepts, notation, ontology, form, expected):
    system = system_of(notation, ontology=ontology, forms=[form])
    actions = system.oracle(form)
    assert written(actions) == f"{expected} return"
    assert system.build(actions) == form and accepts(system, actions)
    graph = from_mrp(system.graph(form))
    reached = {0}
    for edge in graph.edges * len(graph.nodes):
        reached |= {edge.source, edge.target} if reached & {edge.source, edge.target} else set()
    assert len(reached) == len(graph.nodes)


@pytest.mark.parametrize("name", ["atis", *(f"overnight:{domain}" for domain in DOMAINS)])
def test_a_data_set_comes_back(system_of, shared_data, name):
    shared_data(name.partition(":")[0])
    data = read_form_set(name)
    system = system_of(data.notation)
    for form in {example.form for example in (*data.train, *data.dev)}:
        assert NOTATIONS[data.notation].same(system.build(system.oracle(form)), form)


def test_a_free_variable_has_no_graph(system_of):
    assert system_of("lambda").oracle(lambda_calculus.read("( _lambda $0 e ( _flight $1 ) )")) is None


def test_c1_refuses_an_operation_that_is_joined_to_nothing(system_of, actions, accepts):
    apart = actions(
        "add_variable start_operation:_exists add_variable add_type:_flight end_operation:_exists"
    )
    assert accepts(system_of("lambda"), apart[:-1]) and not accepts(system_of("lambda"), apart)


@pytest.mark.parametrize(
    ("notation", "text"),
    [
        ("lambda", "add_variable add_type:_flight add_type:_city"),
        ("lambda", "add_variable add_type:_city add_edge:_from"),
        ("lambda", "add_variable add_edge:_from do=9:_do"),
        ("lambda", "add_variable add_edge:_from zz=x:_zz"),
        (
            "lambda",
            "add_variable add_type:_city start_operation:_exists add_variable add_edge:_fare argument:A",
        ),
        ("dcs", "add_variable add_type:all:en.person add_edge:attendee"),
        ("dcs", f"{MEETING} add_edge:attendee add_variable add_edge:!length"),
        ("dcs", f"{MEETING} add_edge:attendee start_operation:concat en.meeting=en.meeting.x"),
        ("dcs", f"{MEETING} start_operation:argmax add_edge:attendee"),
        ("dcs", f"{MEETING} start_operation:count> number:en.hour=number:2:en.hour"),
    ],
)
def test_c2_refuses_the_last_action(system_of, actions, accepts, notation, text):
    ontology = FLIGHTS if notation == "lambda" else MEETINGS
    system = system_of(notation, files=system_of(notation, ontology=ontology).files())
    assert accepts(system, actions(text)[:-1]) and not accepts(system, actions(text))
    assert accepts(system_of(notation, semantics=False, ontology=ontology), actions(text))


def test_alternatives_may_have_different_types(system_of, actions, accepts):
    either = actions(
        "add_variable start_operation:_or add_type:_flight add_type:_city end_operation:_or return"
    )
    assert accepts(system_of("lambda", ontology=FLIGHTS), either)


def test_training_forms_widen_the_ontology(system_of, actions, accepts):
    form = lambda_calculus.read("( _lambda $0 e ( _from $0 osl:_ap ) )")
    from_airport = actions("add_variable add_edge:_from ap=lhr:_ap return")
    assert not accepts(system_of("lambda", ontology=FLIGHTS), from_airport)
    assert accepts(system_of("lambda", ontology=FLIGHTS, forms=[form]), from_airport)


@pytest.mark.parametrize("notation", ["lambda", "dcs"])
def test_any_actions_give_a_form_or_none(system_of, notation):
    system, rng, built = system_of(notation, False, False), random.Random(0), 0
    sequences = [list(system.oracle(form)) for own, _, form, _ in CASES if own == notation]
    for _ in range(3000):
        mixed = list(rng.choice(sequences))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(mixed))
            mixed[at : at + rng.randrange(2)] = rng.sample(rng.choice(sequences), rng.randrange(2))
            mixed = mixed or [sequences[0][-1]]
        if (form := system.build(mixed)) is not None:
            assert NOTATIONS[notation].read(NOTATIONS[notation].write(form)) == form
            built += 1
    assert built > 100
