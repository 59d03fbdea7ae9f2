import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch

import scanner
from scanner.config import Config, changed
from scanner.data.examples import Example
from scanner.data.form_sets import FormSet
from scanner.errors import DataError, ModelError
from scanner.notations import NOTATIONS
from scanner.notations.ontology import Ontology
from scanner.parsers.sequences.conditions import USAGE_FILE
from scanner.parsers.sequences.forms import FormModel, question_of
from scanner.parsers.sequences.model import reconfigured
from scanner.text.phrasebook import Phrasebook
from scanner.training.sequences import forms, trainee
from scanner.training.sequences.batches import Pair, steps_of

SMALL = {
    "decoder": {"word_size": 24, "buffer_size": 16, "action_size": 15, "state_size": 32, "dropout": 0.1},
    "training": {"synthesised": 0, "epochs": 40, "learning_rate": 0.02, "nested": 0, "swapped": 0},
}
CONFIG = changed(Config(), [SMALL])
LAMBDA = NOTATIONS["lambda"]
PORTS = ("oslo", "bergen", "bodo", "molde")
BOOK = Phrasebook({port: {"ci": f"{port}:_ci"} for port in (*PORTS, "alta")} | {"new alta": {"ci": "n:_ci"}})


def ferries(*conjuncts):
    return f"( _lambda $0 e ( _and {' '.join(f'( {conjunct} )' for conjunct in conjuncts)} ) )"


@pytest.fixture(scope="module", params=["seq2seq", "seq2tree", "coarse2fine"])
def folder(request, tiny, tmp_path_factory):
    out = tmp_path_factory.mktemp(request.param)
    options = {"examples": tiny / "examples.jsonl", "config": CONFIG, "progress": False}
    scanner.train(out, kb=tiny / "kb", parser=request.param, **options)
    return out


@pytest.fixture(scope="module")
def lambda_run(tmp_path_factory):
    """The folder of a Coarse2Fine model of a few model-written lambda forms, and its network's trainee."""
    pairs = [("night ferries", ferries("_ferry $0", "_during $0 late:_pd"))] * 3
    for first, second in zip(PORTS * 2, [*PORTS[1:], *PORTS[:1], *PORTS[2:], *PORTS[:2]], strict=True):
        form = ferries(f"_to $0 {second}:_ci", "_ferry $0", f"_from $0 {first}:_ci")
        pairs += [(f"ferries from {first} to {second}", form), (f"ferries to {second} from {first}", form)]
    examples = [Example(question, LAMBDA.read(form)) for question, form in pairs]
    data, out, made = (
        FormSet("atis", "lambda", examples, [], [], BOOK, Ontology()),
        tmp_path_factory.mktemp("m"),
        [],
    )

    class Kept(trainee.Trainee):
        def __init__(self, *args):
            super().__init__(*args)
            made.append(self)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(forms, "read_form_set", lambda spec: data)
        patch.setattr(forms.registry, "folder_of", lambda name: out)
        patch.setattr(trainee, "Trainee", Kept)
        scanner.train(out, data="atis", parser="coarse2fine", config=CONFIG, progress=False)
    return out, made[0]


def test_a_saved_model_answers_about_names_that_training_lacked(folder):
    model = scanner.load(folder)
    questions = ["how many towns are on Corv", "population of Gorm", "towns not on Corv"]
    answers = model.ask_many(questions)
    assert [sorted(answer.answer) for answer in answers] == [[1], [50], ["Dunn", "Esk", "Fenn"]]
    assert [model.ask(q).confidence for q in questions] == pytest.approx(
        [a.confidence for a in answers], abs=1e-4
    )


def test_no_condition_is_dropped(folder):
    model = scanner.load(folder)
    assert model.ask("how many windy towns are on Corv").unplaced == ["windy"]
    assert model.ask("area of Corv Gorm").status == "not_understood"
    assert model.ask("").status == model.ask("towns " * 500).status == "not_understood"


def test_it_runs_on_an_updated_kb(folder, tiny, tmp_path):
    shutil.copytree(tiny / "kb", tmp_path / "kb")
    with (tmp_path / "kb" / "towns.csv").open("a") as towns:
        towns.write("Holm,Corv,70\n")
    assert scanner.load(folder, tmp_path / "kb").ask("population of Holm").answer == [70]


def test_a_pretrained_encoder_answers_without_pytorch(tiny, tiny_encoder, tmp_path):
    config = changed(CONFIG, [{"encoder": {"tuned_layers": 0}}])
    options = {"examples": tiny / "examples.jsonl", "config": config, "progress": False}
    model = scanner.train(tmp_path, kb=tiny / "kb", parser="seq2tree", encoder=tiny_encoder, **options)
    assert model.ask("population " * 90).status == "not_understood"
    code = "import scanner, sys; model = scanner.load(sys.argv[1])\n"
    code += "print(model.ask('area of Arra').answer, 'torch' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, tmp_path], capture_output=True, text=True, check=True)
    assert done.stdout == "[10] False\n"


def test_lambda_forms_point_to_mentions_and_generate_other_constants(lambda_run, cli):
    model = scanner.load(lambda_run[0])
    pointed, generated = model.parse_many(["ferries to alta from oslo", "night ferries"])
    assert pointed.form == ferries("_ferry $0", "_from $0 oslo:_ci", "_to $0 alta:_ci")
    assert generated.form == ferries("_during $0 late:_pd", "_ferry $0")
    status, out, _ = cli("parse", "night ferries", "--model", lambda_run[0], "--json")
    assert (status, json.loads(out)["form"]) == (0, generated.form)


def test_text_that_it_cannot_read_gets_no_form(lambda_run):
    parses = scanner.load(lambda_run[0]).parse_many(["", "qwx zzy", "ferries " * 500])
    assert [(parse.status, parse.form) for parse in parses] == [("not_understood", None)] * 3


def test_a_lambda_form_drops_no_unknown_word_and_no_mention(lambda_run):
    model = scanner.load(lambda_run[0])
    unknown, crowded = model.parse_many(["Cheap ferries from oslo to bodo", "ferries " + " to ".join(PORTS)])
    assert (unknown.status, unknown.form, unknown.message) == (
        "not_understood",
        None,
        'could not place "Cheap"',
    )
    assert crowded.form is None or all(port in crowded.form for port in PORTS)
    assert model.parse("please show me the ferries from oslo to bodo").status == "answered"


def test_a_slip_or_a_filler_does_not_change_a_lambda_form(lambda_run):
    text = "Feries from oslo to begren, thanks"
    plain, loose = scanner.load(lambda_run[0]).parse_many(["ferries from oslo to bergen", text])
    assert (loose.status, loose.text, loose.form) == ("answered", text, plain.form)


def test_a_model_saved_without_its_usage_is_not_checked(lambda_run):
    model = scanner.load(lambda_run[0])
    files = {name: data for name, data in model.parser.files().items() if name != USAGE_FILE}
    assert FormModel("coarse2fine", files, model.training).parse("cheap ferries from oslo to bodo").form


def test_the_search_can_be_changed_after_training(lambda_run):
    strict = changed(CONFIG, [{"search": {"min_confidence": 0.9999}}])
    assert reconfigured(scanner.load(lambda_run[0]), strict).parse("night ferries").form is None


def test_the_search_scores_a_padded_batch_as_training_does(lambda_run):
    decoder, learner = scanner.load(lambda_run[0]).decoder, lambda_run[1]
    questions = [question_of(text, BOOK) for text in ("night ferries", "ferries from bodo to new alta")]
    found = decoder.readings(questions, 4, 30, -30)
    pairs = [(Pair(q, r.actions), r) for q, readings in zip(questions, found, strict=True) for r in readings]
    batch = learner.batch([steps_of(pair, decoder.inputs, False) for pair, _ in pairs])
    with torch.no_grad():
        scores, _ = learner.network.forced(batch)
    forced = (scores.gather(-1, batch["gold"][..., :1].clamp(min=0))[..., 0] * batch["real"]).sum(1)
    assert len(pairs) > 4
    assert np.log([reading.probability for _, reading in pairs]) == pytest.approx(forced.numpy(), abs=1e-3)


def test_what_it_cannot_do_is_refused(lambda_run, tiny):
    with pytest.raises(ModelError, match="leave out --kb"):
        scanner.load(lambda_run[0], tiny / "kb")
    with pytest.raises(DataError, match="forms alone"):
        scanner.train(data="atis", parser="seq2seq", supervision="answers")
    with pytest.raises(DataError, match="no reranker"):
        scanner.train(kb=tiny / "kb", parser="seq2seq", config=changed(CONFIG, [{"rerank": {"beam": 5}}]))
