import json
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import scanner
from scanner.errors import ModelError

QUESTIONS = ["towns on Arra", "how many towns are on Corv", "towns not on Brel", "area of Corv"]
ANSWERS = [["Dunn", "Esk"], [1], ["Dunn", "Esk", "Gorm"], [30]]


def answers(folder, **options):
    return [answer.answer for answer in scanner.load(folder, **options).ask_many(QUESTIONS)]


@pytest.fixture
def copy(tiny, tmp_path):
    return Path(shutil.copytree(tiny / "model", tmp_path / "model"))


def test_a_zipped_and_moved_model_needs_nothing_else(tiny, tmp_path):
    shutil.unpack_archive(shutil.make_archive(tmp_path / "model", "zip", tiny / "model"), tmp_path / "moved")
    (tiny / "kb").rename(tiny / "hidden")
    try:
        assert answers(tmp_path / "moved") == ANSWERS
    finally:
        (tiny / "hidden").rename(tiny / "kb")
    assert not any(str(tiny).encode() in path.read_bytes() for path in (tmp_path / "moved").rglob("*.json"))


def test_an_entity_added_after_training_is_answered(tiny, tmp_path):
    shutil.copytree(tiny / "kb", tmp_path / "kb")
    with (tmp_path / "kb" / "islands.csv").open("a") as file:
        file.write("Route 66,77\n")
    assert scanner.load(tiny / "model").ask("area of Route 66").status == "not_understood"
    assert scanner.load(tiny / "model", kb=tmp_path / "kb").ask("area of Route 66").answer == [77]


def test_a_kb_that_gained_and_lost_properties_still_runs(tiny, tmp_path):
    shutil.copytree(tiny / "kb", tmp_path / "kb")
    (tmp_path / "kb" / "islands.csv").write_text("name,height\nArra,1\nBrel,2\nCorv,3\n")
    model = scanner.load(tiny / "model", kb=tmp_path / "kb")
    assert model.ask("towns on Arra").answer == ["Dunn", "Esk"]
    assert model.ask("area of Arra").status == "not_understood"


@pytest.mark.parametrize("name", ["step.onnx", "parser.json", "cells.npy", "manifest.json"])
def test_a_truncated_file_is_named(copy, name):
    (path,) = copy.rglob(name)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(ModelError, match=f"truncated.*{name}|{name} is truncated"):
        scanner.load(copy)


def test_damaged_missing_and_newer(copy, tmp_path):
    (path,) = copy.rglob("step.onnx")
    path.write_bytes(path.read_bytes()[::-1])
    with pytest.raises(ModelError, match="damaged"):
        scanner.load(copy)
    path.unlink()
    with pytest.raises(ModelError, match="incomplete"):
        scanner.load(copy)
    (copy / "manifest.json").write_text(json.dumps({"scanner_format": 2}))
    with pytest.raises(ModelError, match="newer format version 2"):
        scanner.load(copy)
    with pytest.raises(ModelError, match="not a model folder"):
        scanner.load(tmp_path)


def test_saving_again_keeps_the_users_files_and_drops_the_old_model(copy):
    (copy / "notes.txt").write_text("mine")
    scanner.load(copy).save(copy)
    assert (len(list(copy.glob("model-*"))), (copy / "notes.txt").read_text()) == (1, "mine")
    assert answers(copy) == ANSWERS


def test_another_programs_manifest_is_left_alone(tiny, tmp_path):
    (tmp_path / "manifest.json").write_text('{"name": "an app"}')
    with pytest.raises(ModelError, match="not a Scanner model"):
        scanner.load(tiny / "model").save(tmp_path)
    assert (tmp_path / "manifest.json").read_text() == '{"name": "an app"}'


def test_a_full_disk_leaves_the_previous_model(copy, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    model = scanner.load(copy)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(ModelError, match="No space left"):
        model.save(copy)
    assert (answers(copy), len(list(copy.glob("model-*")))) == (ANSWERS, 1)


def test_a_process_killed_while_saving_leaves_the_previous_model(copy):
    script = (
        "import os, sys, scanner; os.fsync = lambda descriptor: os._exit(9); "
        "scanner.load(sys.argv[1]).save(sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", script, copy], check=False).returncode == 9
    assert answers(copy) == ANSWERS


def test_eight_threads_ask_their_first_question_at_once(tiny):
    model, barrier = scanner.load(tiny / "model"), threading.Barrier(8)

    def ask(_):
        barrier.wait()
        return [model.ask(question).answer for question in QUESTIONS]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, range(8))) == [ANSWERS] * 8


def test_answering_does_not_import_torch(tiny):
    script = "import sys, scanner; answer = scanner.load(sys.argv[1]).ask('area of Corv').answer; "
    script += "print(answer, 'torch' in sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", script, tiny / "model"], capture_output=True, text=True, check=True
    )
    assert run.stdout == "[30] False\n"
