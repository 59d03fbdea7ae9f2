import os
import re
import signal
import subprocess
import sys
import time

import psutil
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import scanner
from scanner.config import changed, read_config


class Interrupted(Exception):
    pass


def train(tiny, out, stop_at=None, seed=0, **settings):
    def progress(done, total):
        if done == stop_at:
            raise Interrupted

    settings = {"epochs": 6, "checkpoint_seconds": 1e-9} | settings
    config = changed(read_config(tiny / "config.toml"), [{"training": settings}])
    options = {"kb": tiny / "kb", "examples": tiny / "examples.jsonl", "parser": "two-stage"}
    return scanner.train(out, config=config, progress=progress, seed=seed, **options)


def interrupt(tiny, out, **options):
    with pytest.raises(Interrupted):
        train(tiny, out, stop_at=15, **options)


def test_a_resumed_run_gives_the_model_of_an_unbroken_one(tiny, tmp_path, caplog):
    whole = train(tiny, None)
    interrupt(tiny, tmp_path, logs=str(tmp_path / "logs"))
    (tmp_path / "checkpoints" / "mine.txt").write_text("mine")
    resumed = train(tiny, tmp_path, logs=str(tmp_path / "logs"))
    assert "resuming from step 15 of" in caplog.text
    assert resumed.parser.files() == whole.parser.files()
    assert [path.name for path in (tmp_path / "checkpoints").iterdir()] == ["mine.txt"]
    steps = [
        event.step for event in EventAccumulator(str(tmp_path / "logs" / "stage-1")).Reload().Scalars("loss")
    ]
    assert len(steps) > 15
    assert steps == list(range(1, len(steps) + 1))


def test_another_runs_or_a_damaged_checkpoint_is_not_resumed(tiny, tmp_path, caplog):
    interrupt(tiny, tmp_path)
    (path,) = (tmp_path / "checkpoints").iterdir()
    interrupt(tiny, tmp_path, seed=1)
    path.write_bytes(path.read_bytes()[:-100])
    interrupt(tiny, tmp_path)
    assert "is damaged" in caplog.text
    assert "resuming" not in caplog.text


def test_two_processes_write_one_model_and_go_on_after_one_is_killed(tiny, tmp_path):
    config, out = tmp_path / "config.toml", tmp_path / "model"
    config.write_text((tiny / "config.toml").read_text() + "checkpoint_seconds = 0.05\nbatch_size = 4\n")
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--max-restarts=1"]
    loopback = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    options = ["--kb", tiny / "kb", "--examples", tiny / "examples.jsonl", "--parser", "two-stage"]
    command = [*launcher, *loopback, "-m", "scanner", "train", "--out", out, "--config", config, *options]
    with (tmp_path / "log").open("w") as log:
        process = subprocess.Popen(command, stderr=log, env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"})
        try:
            while not list(out.glob("checkpoints/stage-*")) and process.poll() is None:
                time.sleep(0.01)
            psutil.Process(process.pid).children()[-1].send_signal(signal.SIGKILL)
            assert process.wait(300) == 0
        finally:
            process.terminate()
    assert re.search(r"resuming from step [1-9]", (tmp_path / "log").read_text())
    assert len(list(out.glob("model-*"))) == 1
    model = scanner.load(out)
    assert model.training["processes"] == 2
    assert model.ask("how many towns are on Corv").answer == [1]
