import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import scanner
from scanner.config import Config, changed, read_config
from scanner.data.defaults import settings
from scanner.errors import DataError

CONFIGS = Path(__file__).parents[2] / "data" / "config"


def train(tiny, out=None, **options):
    defaults = {"kb": tiny / "kb", "examples": tiny / "examples.jsonl", "config": tiny / "config.toml"}
    return scanner.train(out, **defaults | {"parser": "two-stage", "progress": False} | options)


def test_the_same_seed_gives_the_same_model_whatever_the_hash_seed(tiny, tmp_path):
    config = tmp_path / "config.toml"
    config.write_text('[training]\nsynthesised = 800\nepochs = 1\ndevice = "cpu"\n')
    for hash_seed in "12":
        command = [sys.executable, "-m", "scanner", "train", "--kb", tiny / "kb", "--config", config]
        command += ["--examples", tiny / "examples.jsonl", "--out", tmp_path / hash_seed, "--seed", "7"]
        subprocess.run(
            command, env=os.environ | {"PYTHONHASHSEED": hash_seed}, check=True, capture_output=True
        )
    assert scanner.load(tmp_path / "1").parser.files() == scanner.load(tmp_path / "2").parser.files()


def test_an_interrupted_training_leaves_the_previous_model(tiny, tmp_path):
    def interrupt(done, total):
        if done == total // 2:
            raise KeyboardInterrupt

    shutil.copytree(tiny / "model", tmp_path / "model")
    state = torch.get_rng_state()
    with pytest.raises(KeyboardInterrupt):
        train(tiny, tmp_path / "model", progress=interrupt)
    assert scanner.load(tmp_path / "model").ask("area of Corv").answer == [30]
    assert torch.equal(torch.get_rng_state(), state)


def test_examples_that_cannot_be_learned_are_counted_and_named(tiny, caplog):
    examples = [
        {"question": "area of Arra", "funql": "area_1(islandid('Arra'))"},
        {"question": "area of Dunn", "funql": "area_1(townid('Dunn'))"},
        {"question": "area of the capital", "funql": "area_1(islandid('Brel'))"},
    ]
    assert train(tiny, examples=examples).training["skipped"] == 2
    assert "ill-typed or too long (example 2)" in caplog.text
    assert "does not mention (example 3)" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"examples": [{"question": "x", "funql": "hight_1(all)"}]}, "example 1: unknown symbol hight_1"),
        ({"examples": [{"question": "x", "funql": "area_1(townid('Dunn'))"}]}, "no examples that the parser"),
        ({"encoder": "nothing"}, "no encoder"),
        ({"data": "geoquery:nothing"}, "no split"),
        ({"config": changed(Config(), [{"kernels": {"kernel": "ptk"}}])}, "no readings to rerank"),
    ],
)
def test_bad_input(tiny, options, message):
    with pytest.raises(DataError, match=message):
        train(tiny, **options)


def test_the_config_files(tiny, tmp_path):
    assert read_config(CONFIGS / "default.toml") == Config()
    assert train(tiny, config=_without_synthesis(tmp_path)).ask("area of Corv").answer == [30]
    (tmp_path / "bad.toml").write_text("[training]\nepoch = 3\n")
    with pytest.raises(DataError, match="unknown field `epoch`"):
        read_config(tmp_path / "bad.toml")


def _without_synthesis(folder):
    (folder / "paper.toml").write_text((CONFIGS / "paper.toml").read_text() + "synthesised = 0\n")
    return folder / "paper.toml"


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_on_cuda(tiny):
    torch.cuda.reset_peak_memory_stats()
    assert train(tiny).ask("area of Corv").answer == [30]
    assert torch.cuda.max_memory_allocated() > 0


def test_geoquery_is_learned(shared_data):
    shared_data("geoquery")
    model = scanner.train(data="geoquery", progress=False)
    report = scanner.evaluate(model, data="geoquery")
    assert report.scores["examples"] == 280
    # One seed, so a little under the 87 that the mean of three must reach.
    assert report.scores["denotation_accuracy"] >= 85
    forms = [prediction.funql for prediction in report.predictions if prediction.funql]
    assert all(model.kb.language.type_of(scanner.funql.reader.parse(form)) for form in forms)


def test_a_data_set_may_add_questions_from_its_schema(tiny):
    config = changed(read_config(tiny / "config.toml"), [{"training": {"from_schema": 1.5, "epochs": 1}}])
    record = train(tiny, config=config).training
    assert (record["synthesised"], record["config"]["search"]["min_confidence"]) == (21, 0.2)
    shares = [settings(f"geoquery:{split}").training.from_schema for split in ("standard", "de")]
    assert shares == [1.5, 0]


def test_the_network_alone_trains_no_grammar(tiny, monkeypatch):
    monkeypatch.setattr("scanner.training.jobs.train_grammar_model", None)
    assert train(tiny).ask("area of Corv").answer == [30]
