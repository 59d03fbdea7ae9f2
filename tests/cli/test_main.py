import os
import signal
import subprocess
import sys

import pytest

import scanner

QUERY = [sys.executable, "-m", "scanner", "query"]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture(autouse=True)
def buffered(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


def test_the_help_cuts_no_summary_short(cli):
    for command in ([], ["search"]):
        status, out, _ = cli(*command, "-h")
        assert (status, "Commands:" in out, "..." in out.partition("Commands:")[2]) == (0, True, False)


def test_the_version(cli):
    assert cli("--version") == (0, f"scanner {scanner.__version__}\n", "")


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("ask how many towns", "put the question in quotes"),
        ("ask --kb a.csv b.csv towns", "--kb before each file"),
        ("ask towns --model {kb}", "give it as --kb"),
        ("ask towns --model {kb}/towns.csv", "give it as --kb"),
        ("ask --jsno", "scanner ask --help"),
        ("train", "--out"),
    ],
)
def test_a_slip_gets_one_line_of_advice(cli, tiny, command, advice):
    status, out, err = cli(*(part.format(kb=tiny / "kb") for part in command.split()))
    assert (status, out, err.count("\n"), advice in err) == (2, "", 1, True)


@pytest.mark.parametrize("given", [["continent(all)"], ["--input", "-"]])
def test_a_closed_pipe_ends_it_quietly(given):
    with subprocess.Popen([*QUERY, *given], **PIPES) as child:
        child.stdout.close()
        assert child.communicate(b"continent(all)\n")[1] == b""
    assert child.returncode == 141


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_an_error():
    with open("/dev/full", "w") as full:
        run = subprocess.run([*QUERY, "continent(all)"], stdout=full, stderr=subprocess.PIPE, check=False)
    assert (run.returncode, run.stderr.count(b"\n"), b"No space" in run.stderr) == (2, 1, True)


def test_ctrl_c_leaves_no_traceback():
    heeding = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([*QUERY, "--input", "-"], bufsize=0, **PIPES, **heeding) as child:
        child.stdin.write(b"count(continent(all))\n")
        assert child.stdout.readline() == b"7\n"
        child.send_signal(signal.SIGINT)
        assert (child.wait(60), child.stderr.read().strip()) == (130, b"")


def test_a_fault_of_ours_is_not_taken_for_a_refusal():
    code = "from scanner.cli import inputs, main; inputs.check_input = None; main.main()"
    run = subprocess.run([sys.executable, "-c", code, "ask", "towns"], capture_output=True, check=False)
    assert (run.returncode, b"Traceback" in run.stderr) == (2, True)
