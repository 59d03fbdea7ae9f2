import json

import pytest

import scanner
from scanner.data.overnight import DOMAINS, World
from scanner.errors import DataError
from scanner.evaluation.simple_world import SimpleWorld, same_denotation, value_of
from scanner.notations import Tree, lambda_dcs
from scanner.parsers.answer import Parse
from scanner.parsers.structure import StructureModel

FACTS = [
    ["en.ship.a", "type", "en.ship"],
    ["en.ship.b", "type", "en.ship"],
    ["en.ship.a", "speed", ["number", 9, "en.knot"]],
    ["en.ship.b", "speed", ["number", 4, "en.knot"]],
    ["en.ship.a", "tows", "en.ship.b"],
]


class Canned(StructureModel):
    def __init__(self, data, forms):
        super().__init__("seq2seq", None, {}, {"data": data})
        self.forms = forms

    def parse_many(self, texts):
        return [Parse(text=text, status="answered", form=self.forms[text]) for text in texts]


def dcs(name, *args):
    return lambda_dcs.write(Tree(name, tuple(map(Tree, args))))


def scored(tmp_path, data, rows):
    file = tmp_path / "examples.tsv"
    file.write_text("".join(f"q{n}\t{gold}\n" for n, (gold, _) in enumerate(rows)))
    return scanner.evaluate(Canned(data, {f"q{n}": got for n, (_, got) in enumerate(rows)}), examples=file)


@pytest.mark.parametrize("domain", DOMAINS)
def test_every_reference_denotation_is_reproduced(shared_data, domain):
    world = World(shared_data("overnight"), domain)
    if not world.has_facts:
        pytest.skip("needs Overnight's facts")
    executor = SimpleWorld(world.facts())
    for tree, answer in world.denotations().items():
        assert same_denotation(executor.denotation(tree), map(value_of, answer)), tree


def test_lambda_forms_match_up_to_order_and_variable_names(tmp_path):
    gold = "( _count $0 ( _and ( _ship $0 ) ( _fast $0 ) ) )"
    got = ["( _count $1 ( _and ( _fast $1 ) ( _ship $1 ) ) )", "( _count $0 ( _ship $0 ) )", "( _count", None]
    report = scored(tmp_path, "atis", [(gold, form) for form in got])
    assert report.scores == {"examples": 4, "exact_match": 25, "coverage": 75}
    assert [error.got for error in report.errors] == got[1:]


def test_denotations_are_scored_only_with_facts_and_a_failure_is_not_empty(tmp_path, monkeypatch):
    monkeypatch.setenv("SCANNER_DATA", str(tmp_path))
    for name in ("grammars", "derived"):
        (tmp_path / "overnight" / name).mkdir(parents=True)
    (tmp_path / "overnight" / "grammars" / "blocks.grammar").write_text("")
    rows = [
        (dcs("argmax", "all:en.ship", "speed"), dcs("get", "en.ship.b", "!tows")),
        (dcs("get", "en.ship.b", "tows"), dcs("argmax", "all:en.ship", "tows")),
    ]
    assert "denotation_accuracy" not in scored(tmp_path, "overnight:blocks", rows).scores
    (tmp_path / "overnight" / "derived" / "blocks.facts.jsonl").write_text("\n".join(map(json.dumps, FACTS)))
    scores = scored(tmp_path, "overnight:blocks", rows).scores
    assert (scores["exact_match"], scores["denotation_accuracy"], scores["non_empty_accuracy"]) == (
        0,
        50,
        100,
    )


def test_another_data_set_is_refused():
    with pytest.raises(DataError, match="forms of atis"):
        scanner.evaluate(Canned("atis", {}), data="geoquery")


def test_funql_parsers_name_those_that_can_learn_overnight():
    with pytest.raises(DataError, match="seq2act, seq2seq"):
        scanner.train(data="overnight:blocks")
