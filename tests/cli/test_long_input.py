import json
import os
import secrets
import subprocess
import sys
import tempfile
import time

import psutil
import pytest

from scanner.cli import cores
from scanner.cli.job import Printed

KINDS = ["area of Corv", "towns on Brel", "", "what is a zebra", "population of Fenn", "caf\udce9"]
# Each line is distinct, so that one out of place shows.
LINES = [KINDS[number % len(KINDS)] + " " * (number // len(KINDS) % 500) for number in range(3072)]


@pytest.fixture
def ask(tiny, tmp_path):
    path = tmp_path / "questions.txt"
    path.write_bytes("\n".join(LINES).encode(errors="surrogateescape"))
    return ["ask", "--model", str(tiny / "model"), "--input", str(path)]


@pytest.fixture
def shared_at_once(monkeypatch):
    monkeypatch.setattr(cores, "_ALONE_SECONDS", 0)
    monkeypatch.setattr(cores, "_MOST_LINES", 128)
    monkeypatch.setattr(cores, "_is_ready", lambda loading: True)


@pytest.mark.parametrize("options", [["--json"], []])
def test_several_processes_print_what_one_does(ask, cli, shared_at_once, options):
    status, alone, _ = cli(*ask, *options, "--workers", 1)
    assert status == 0
    assert alone.count("question" if options else "Not understood") >= len(LINES) // 3
    assert cli(*ask, *options, "--workers", 2)[:2] == (0, alone)


def test_forms_are_shared_too_and_keep_their_line_numbers(cli, tiny, tmp_path, shared_at_once):
    forms = ["area_1(islandid('Corv'))", "count(", "town(all)"] * 20
    (tmp_path / "forms").write_text("\n".join(forms))
    query = ["query", "--kb", tiny / "kb", "--input", tmp_path / "forms", "--workers"]
    status, out, err = cli(*query, 2)
    assert (status, out, err) == cli(*query, 1)
    assert (out.count("30\n"), err.count("\n"), "error: line 59: " in err) == (20, 20, True)


def test_a_worker_that_dies_is_an_error(ask, cli, shared_at_once, monkeypatch):
    def write(printed, out):
        for child in set(psutil.Process().children()) - before:
            if "spawn_main" in " ".join(child.cmdline()):
                child.kill()

    before = set(psutil.Process().children())
    monkeypatch.setattr(Printed, "write", write)
    status, _, err = cli(*ask, "--workers", 2)
    assert (status, "a worker died" in err) == (2, True)


def test_an_endless_line_is_refused_and_the_rest_go_on(ask, cli):
    with open(ask[-1], "w") as file:
        file.write("area of Corv " * 100_000 + "\narea of Corv")
    first, second = map(json.loads, cli(*ask, "--json")[1].splitlines())
    assert (first["status"], second["answer"]) == ("not_understood", [30])
    assert len(first["question"]) < 300_000


@pytest.fixture
def cluster():
    """A Ray cluster on loopback: its process, its address, and the environment for its clients."""
    start = "import ray, sys; print(ray.init(num_cpus=2, include_dashboard=False, _temp_dir=sys.argv[1],"
    start += " object_store_memory=100 << 20).address_info['gcs_address'], flush=True); sys.stdin.read()"
    with tempfile.TemporaryDirectory() as home:  # The paths of Ray's sockets must be short.
        # Without this file in its home, Ray asks the metadata services of three clouds where it is.
        with open(f"{home}/ray_bootstrap_config.yaml", "w") as file:
            file.write("provider: {type: local}\n")
        quiet = {"HOME": home, "RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
        environment = os.environ | quiet | {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex()}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", start, home], env=environment, **pipes) as head:
            address = head.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")
            yield psutil.Process(head.pid), address, environment


def test_ray_prints_the_same_though_a_worker_is_killed(ask, cli, cluster, tmp_path):
    head, address, environment = cluster
    command = [sys.executable, "-m", "scanner", *ask, "--json", "--ray", address]
    killed = False
    with (tmp_path / "out").open("wb") as out, subprocess.Popen(command, stdout=out, env=environment) as job:
        while job.poll() is None and not killed:
            for process in head.children(recursive=True):
                try:
                    if "_Worker" in (title := " ".join(process.cmdline())) and ".submit" in title:
                        process.kill()
                        killed = True
                        break
                except psutil.Error:
                    pass
            time.sleep(0.05)
        assert job.wait(300) == 0
    assert killed
    assert (tmp_path / "out").read_text() == cli(*ask, "--json", "--workers", 1)[1]
