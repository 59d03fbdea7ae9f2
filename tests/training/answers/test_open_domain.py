"""A small graph with no classes, with unnamed nodes, and with many relations that no question reaches."""

import pytest
import torch

import scanner
from experiments.agreement import servers
from experiments.agreement.harness import Unavailable
from scanner.config import Config, TrainingConfig
from scanner.data.examples import Example
from scanner.grounding.linker import Linker
from scanner.grounding.reach import Limits, Reach
from scanner.training.corpus import Corpus
from scanner.training.train import train_model
from scanner.training.two_stage import Trainee

PEOPLE = ["Ansa", "Bero", "Cilla", "Doran", "Elka", "Faro"]
SETTINGS = TrainingConfig(open_domain=True, backward=False, epochs=40, held_out=0)


@pytest.fixture(scope="module")
def graph(tmp_path_factory, environment):
    lines = ["@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> ."]
    names = [*PEOPLE, "Zed"]
    for name in PEOPLE:
        lines.append(
            f":{name} :birthplace :{name}ton ; :employer :{name}co ; :marriage [ :spouse :{name}ine ] ."
        )
        lines.append(
            f":{name} :role [ :film :Dusk ; :character :{name}man ] , [ :film :Dawn ; :character :Zed ] ."
        )
        names += [name + ending for ending in ("ton", "co", "ine", "man")]
    lines += [f":Dusk :cast [ :actor :{name} ] ." for name in PEOPLE]
    lines += [":Faro :religion :Zed .", *(f":Zed :other{number} :Dawn ." for number in range(200))]
    lines += [f':{name} rdfs:label "{name}" .' for name in (*names, "Dusk", "Dawn")]
    path = tmp_path_factory.mktemp("graph") / "graph.ttl"
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def examples():
    wordings = {"where was {} born": "ton", "who is the employer of {}": "co", "who did {} wed": "ine"}
    pairs = [(q.format(name), [name + ending]) for name in PEOPLE[:4] for q, ending in wordings.items()]
    pairs.append(("who is the employer of Elka", ["Elkaco", "a firm that the graph lacks"]))
    return [Example(question, answer=answer, origin="test") for question, answer in pairs]


@pytest.fixture(scope="module")
def model(graph, examples, tmp_path_factory):
    folder = tmp_path_factory.mktemp("open") / "model"
    train_model(scanner.open_kb(graph), examples, [], Config(training=SETTINGS), 0, False).save(folder)
    return scanner.load(folder)


def paths(kb, question, backward=False):
    return Reach(kb, Limits(1, backward)).paths(Linker(kb).link(question))


def test_a_hop_passes_through_a_mediator_and_no_further(graph):
    found = paths(scanner.open_kb(graph), "Ansa")
    assert found.passes == {"marriage_1", "role_1"}
    assert found.ends == {"birthplace_1", "employer_1", "spouse_1", "film_1", "character_1"}
    assert "cast_2" in paths(scanner.open_kb(graph), "Ansa", backward=True).ends


@pytest.mark.parametrize("backward", [False, True])
def test_an_endpoint_has_the_same_paths(graph, backward):
    try:
        with servers.oxigraph(graph) as url:
            assert paths(scanner.open_kb(url), "Ansa", backward) == paths(
                scanner.open_kb(graph), "Ansa", backward
            )
    except Unavailable as reason:
        pytest.skip(str(reason))


def test_a_constraint_on_a_mediator_is_found(graph):
    example = Example("who did Ansa play in Dusk", answer=["Ansaman"])
    kb, settings = scanner.open_kb(graph), TrainingConfig(open_domain=True, held_out=0)
    (derivation,) = Corpus(kb, [example], [], settings, 0).given
    assert str(derivation.form).startswith("answer(character_1(intersection(role_1(")


def test_paths_are_learned_and_new_words_are_not_refused(model):
    assert model.training["without_form"] == 0
    assert model.ask("so who did Faro wed then").answer == ["Faroine"]
    assert model.ask("where was Elka born").answer == ["Elkaton"]
    assert model.ask("where was nobody born").status == "not_understood"


def test_a_relation_that_training_never_met_is_grounded_by_its_label(model):
    assert model.ask("what is the religion of Faro").answer == ["Zed"]


def test_only_paths_that_the_entity_has_are_proposed(model):
    (interpretation,) = model.candidates(["what is the religion of Elka"], 20)
    assert interpretation.candidates
    assert all(model.kb.query(candidate.form).answer for candidate in interpretation.candidates)


def test_a_batch_holds_only_the_symbols_in_reach_and_learns_the_marginal_likelihood(graph, examples):
    corpus = Corpus(scanner.open_kb(graph), examples, [], SETTINGS, 0)
    trainee = Trainee(corpus.system, corpus.attested, Config(training=SETTINGS), 0)
    network, (first, other) = trainee.network.eval(), corpus.given[:2]
    assert len(trainee.batch(corpus.given)["learned"]) < 15 < 400 < len(corpus.system.symbols)

    def gradient(loss):
        return torch.autograd.grad(loss, network.from_stack.weight)[0]

    first = first._replace(rivals=())
    rival = other._replace(utterance=first.utterance, rivals=())
    apart = [network(trainee.batch([derivation]))[0] for derivation in (first, rival)]
    marginal = -torch.logaddexp(-apart[0], -apart[1] - 0.5)
    together = network(trainee.batch([first._replace(rivals=((-0.5, rival),))]))[0]
    assert torch.allclose(gradient(together), gradient(marginal), atol=1e-5)
