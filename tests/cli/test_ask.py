import json
import os
import subprocess
import sys

import pytest


def test_a_person_sees_both_trees_the_words_and_the_answer(cli, tiny):
    status, out, _ = cli("ask", "area of Corv", "--model", tiny / "model")
    fields = {line.partition(":")[0]: line.partition(":")[2].strip() for line in out.splitlines()}
    assert status == 0
    assert fields["Grounded"] == "answer(area_1(islandid('Corv')))"
    assert fields["Ungrounded"].endswith("(corv))")
    assert "Corv -> islandid('Corv')" in fields["Words"]
    assert fields["Answer"] == "30"


def test_json_and_exit_statuses(cli, tiny):
    status, out, _ = cli("ask", "towns with a zeppelin", "--model", tiny / "model", "--json")
    fields = "question status answer ids ungrounded funql sparql reading confidence alternatives message"
    assert set(fields.split()) <= json.loads(out).keys()
    assert (status, json.loads(out)["status"]) == (1, "not_understood")
    status, out, _ = cli("parse", "area of Corv", "--model", tiny / "model", "--json")
    assert (status, json.loads(out)["funql"]) == (0, "answer(area_1(islandid('Corv')))")


def test_a_batch_gives_one_object_a_line_whatever_the_line(cli, tiny, tmp_path):
    (tmp_path / "in").write_bytes(b"\xef\xbb\xbfarea of Corv\r\n\r\narea of \xff\r\narea of Arra")
    status, out, _ = cli("ask", "--model", tiny / "model", "--input", tmp_path / "in", "--json")
    results = [(result["status"], result["answer"]) for result in map(json.loads, out.splitlines())]
    assert results == [("answered", [30]), ("not_understood", []), ("error", []), ("answered", [10])]
    assert status == 0


def test_a_program_can_wait_for_each_answer(tiny):
    command = [sys.executable, "-m", "scanner", "ask", "--model", tiny / "model", "--input", "-", "--json"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as child:
        for island, area in (("Corv", 30), ("Arra", 10)):
            child.stdin.write(f"area of {island}\n")
            assert json.loads(child.stdout.readline())["answer"] == [area]
    assert child.returncode == 0


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_the_prompt(tiny):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"area of Corv\n\nquit\n")
    command = [sys.executable, "-m", "scanner", "ask", "--model", tiny / "model"]
    run = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=60, check=True)
    os.close(keyboard)
    os.close(terminal)
    assert "Ask a question" in run.stderr
    assert "Answer:     30" in run.stdout


def test_train_then_evaluate(cli, tiny, tmp_path):
    examples = ["--examples", tiny / "examples.jsonl"]
    status, out, err = cli(
        "train", "--kb", tiny / "kb", *examples, "--config", tiny / "config.toml", "--out", tmp_path / "m"
    )
    assert (status, out, "100%" in err) == (0, "", True)
    status, out, _ = cli(
        "evaluate", "--model", tmp_path / "m", *examples, "--json", "--predictions", tmp_path / "p"
    )
    assert (status, json.loads(out)["examples"], json.loads(out)["denotation_accuracy"]) == (0, 14, 100)
    assert len((tmp_path / "p").read_text().splitlines()) == 14
    (tmp_path / "wrong.csv").write_text("question,answer\narea of Corv,31\n")
    assert (
        "expected: ['31']"
        in cli("evaluate", "--model", tmp_path / "m", "--examples", tmp_path / "wrong.csv", "--errors")[1]
    )


@pytest.mark.parametrize(
    "command",
    [
        "ask q --model {missing}",
        "ask --model {model} --input {missing}",
        "ask q --model {model} --kb {missing}",
        "train --out {missing} --data nothing",
        "train --out {missing} --config {missing}",
        "train --out {examples}/model --kb {kb}",
        "evaluate --model {model}",
        "evaluate --model {model} --examples {missing}",
        "evaluate --model {model} --examples {examples} --predictions {examples}",
    ],
)
def test_bad_input_gets_one_line(cli, tiny, tmp_path, command):
    paths = {"missing": tmp_path / "missing", "model": tiny / "model", "kb": tiny / "kb"}
    status, out, err = cli(
        *(part.format(**paths, examples=tiny / "examples.jsonl") for part in command.split())
    )
    assert (status, out, err.count("\n"), err.startswith("error: ")) == (2, "", 1, True)


def test_onnx_runtime_keeps_no_telemetry(tiny, tmp_path):
    """With its telemetry on, it would store a device identifier in the user's cache folder."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    command = [sys.executable, "-m", "scanner", "ask", "--model", tiny / "model", "area of Corv"]
    subprocess.run(command, env=environment | {"HOME": str(tmp_path)}, check=True, capture_output=True)
    assert not list(tmp_path.rglob("*onnxruntime*"))
