"""The examples in docs/funql.md."""

import re
import shlex
from pathlib import Path

import pytest

from experiments.agreement.forms import operators_in
from scanner.cli.console import cell_text
from scanner.funql.operators import DEFINITIONS, OPERATORS, TERMINALS
from scanner.funql.reader import parse

PAGE = (Path(__file__).parents[2] / "docs" / "funql.md").read_text("utf-8")
EXAMPLES = re.findall(r"^\| `.* \| `(.*)` \| (.*) \|$", PAGE, re.MULTILINE)
COMMANDS = re.findall(r"^\$ scanner (.*)\n((?:[^$`].*\n)*)", PAGE, re.MULTILINE)


def test_every_operator_has_an_example():
    shown = set().union(*(operators_in(parse(form)) for form, _ in EXAMPLES))
    assert {*OPERATORS, *DEFINITIONS, *TERMINALS} <= shown


@pytest.mark.parametrize(("form", "answer"), EXAMPLES)
def test_examples(world_kb, form, answer):
    result = world_kb.query(form)
    rows = result.answer if result.columns else [result.answer]
    assert "; ".join(", ".join(map(cell_text, row)) for row in rows) == answer


@pytest.mark.parametrize(("command", "output"), COMMANDS)
def test_commands(cli, command, output):
    _, out, err = cli(*shlex.split(command))
    assert out + err == output
