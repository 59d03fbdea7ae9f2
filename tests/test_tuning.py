import json

import optuna
import pytest

import scanner
from scanner import tuning
from scanner.config import changed, read_config
from scanner.data.defaults import settings
from scanner.errors import DataError


def options(tiny, space, **more):
    changes = {"training": {"epochs": 3, "held_out": 0.2}, "tune": {"space": space}}
    config = changed(read_config(tiny / "config.toml"), [changes])
    given = {"kb": tiny / "kb", "examples": tiny / "examples.jsonl", "parser": "two-stage", "progress": False}
    return given | {"config": config} | more


def trials(out):
    (study,) = optuna.get_all_study_names(storage := f"sqlite:///{out / 'tuning' / 'trials.sqlite'}")
    return optuna.load_study(study_name=study, storage=storage).trials


def test_it_finds_the_setting_that_learns_and_goes_on_after_an_interruption(tiny, tmp_path, monkeypatch):
    dev = [{"question": "area of Corv", "funql": "area_1(islandid('Corv'))"}]
    given = options(tiny, {"training": {"epochs": [1, 25]}}, dev=dev, seed=1)
    scanner.tune(tmp_path, trials=1, **given)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(tuning, "launch", lambda *_, **__: (_ for _ in ()).throw(KeyboardInterrupt))
        scanner.tune(tmp_path, trials=3, **given)
    tuned = scanner.tune(tmp_path, trials=3, **given)
    assert [trial.state.name for trial in trials(tmp_path)] == ["COMPLETE", "FAIL", "COMPLETE", "COMPLETE"]
    assert (tuned.metric, tuned.score, tuned.config.training.epochs) == ("denotation_accuracy", 100, 25)
    assert read_config(tmp_path / "tuning" / "best.toml").training == tuned.config.training
    assert scanner.load(tmp_path).ask("area of Brel").answer == [20]


def test_a_bad_trial_is_pruned(tiny, tmp_path, monkeypatch):
    accuracies = iter([0.9, 0.9, 0.9, 0.1])

    def launch(request, alone=False, watch=None):
        if watch:
            assert request.config.training.refit == 0
            accuracy = next(accuracies)
            for tenth in range(1, 11):
                watch(tenth / 10, tuning.Check(accuracy, 0.0))

    monkeypatch.setattr(tuning, "launch", launch)
    assert scanner.tune(tmp_path, trials=4, **options(tiny, {})).score == 90
    assert [trial.state.name for trial in trials(tmp_path)] == ["COMPLETE"] * 3 + ["PRUNED"]
    assert len(trials(tmp_path)[-1].intermediate_values) < 10


@pytest.mark.parametrize(
    ("space", "message"),
    [
        ({"training": {"epoch": [1]}}, "unknown field `epoch`"),
        ({"network": {"dropout": {"low": 0.1, "high": 2}}}, "dropout"),
        ({"training": {"refit": [0, 1]}}, "cannot be tuned"),
    ],
)
def test_a_bad_space_is_refused_before_any_trial(tiny, tmp_path, space, message):
    with pytest.raises(DataError, match=message):
        scanner.tune(tmp_path / "out", **options(tiny, space))
    assert not (tmp_path / "out").exists()


def test_the_command(tiny, tmp_path, cli):
    config = tmp_path / "config.toml"
    config.write_text(
        (tiny / "config.toml").read_text() + "[tune]\nspace.training.epochs = { low = 1, high = 2 }\n"
    )
    lines = (tiny / "examples.jsonl").read_text()
    examples = tmp_path / "examples.jsonl"
    examples.write_text("".join(lines.replace('", "funql', " ?" * n + '", "funql') for n in range(8)))
    given = ["tune", "--kb", tiny / "kb", "--examples", examples, "--config", config]
    given += ["--out", tmp_path / "a b?", "--parser", "two-stage", "--trials", 1]
    status, out, _ = cli(*given, "--json")
    assert (status, json.loads(out)["metric"]) == (0, "held_out_accuracy")
    assert (tmp_path / "a b?" / "tuning" / "trials.sqlite").exists()
    assert "must not be the training" in cli(*given, "--dev", examples)[2]


def test_a_slot_parser_is_scored_on_sentences_that_its_trials_do_not_learn(tmp_path, monkeypatch):
    rows = [{"text": f"table for {number}", "spans": [[10, 12, "party"]]} for number in range(10, 40)]
    changes = {"slots": {"networks": 0, "feature_epochs": 10}, "kernels": {"kernel": "none"}}
    models, launch = [], tuning.launch
    monkeypatch.setattr(tuning, "launch", lambda *a, **k: models.append(launch(*a, **k)) or models[-1])
    config = changed(settings(parser="slots"), [changes])
    tuned = scanner.tune(tmp_path, examples=rows, config=config, trials=1, progress=False)
    assert (tuned.metric, [model.training["examples"] for model in models]) == ("f1", [27, 30])
