import shutil
import subprocess

import pytest

from experiments.agreement.engines.prolog import Prolog
from experiments.agreement.forms import random_forms
from experiments.agreement.harness import disagreements
from scanner.funql.reader import parse
from scanner.funql.tree import Literal, call

pytestmark = pytest.mark.skipif(not shutil.which("swipl"), reason="needs SWI-Prolog")


@pytest.fixture(scope="module")
def engine():
    with Prolog.on_sample() as running:
        yield running


def test_random_forms_get_the_same_answers(engine):
    assert list(map(str, disagreements(engine, random_forms(engine.kb, 250, seed=5)))) == []


def test_awkward_text_and_numbers_stay_what_they_are(engine):
    texts = ['"). :- halt. %', "\\x41\\", "a\x00\x1b\u2028b", "'", "~w", "😀"]
    numbers = [
        "1e300",
        "multiply(-1, 0)",
        "union(0, multiply(-1, 0))",
        "multiply(1e300, 1e300)",
        "subtract(1, -1e-7)",
    ]
    forms = [call("union", Literal(text), parse("label(all)")) for text in texts]
    assert list(map(str, disagreements(engine, [*forms, *map(parse, numbers)]))) == []


def test_the_command_prints_files_that_swipl_runs(cli, tmp_path):
    (tmp_path / "facts.pl").write_text(cli("query", "--facts")[1], "utf-8")
    (tmp_path / "query.pl").write_text(
        cli("query", "count(borders_2(countryid('Peru')))", "--to", "prolog")[1]
    )
    done = subprocess.run(
        ["swipl", "-g", "main", "-t", "halt", "facts.pl", "query.pl"],
        cwd=tmp_path,
        capture_output=True,
        timeout=60,
    )
    assert (done.stdout, done.stderr) == (b"[5.0]\n", b"")
