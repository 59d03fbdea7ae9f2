"""The manual's examples are run where they need no data from outside, and all that it names must exist."""

import re
import runpy
import shlex
import shutil
import tomllib
from importlib import import_module
from itertools import takewhile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    *sorted(ROOT.glob("docs/*.md")),
    *ROOT.glob("data/**/*.md"),
]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SCRIPTS = ["benchmark", *sorted(path.stem for path in ROOT.glob("experiments/*.py"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def pattern(shown):
    """Three dots stand for any text, and alone on a line for any lines."""
    lines = [line.rstrip() for line in shown.strip().splitlines()]
    return "".join(
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r" *\n"
        for line in lines
    )


@pytest.mark.parametrize(
    ("page", "folder"),
    [
        ("README.md", "."),
        ("docs/tutorial.md", "data/tutorial"),
        ("docs/usage.md", "."),
        ("docs/teaching.md", "."),
        ("docs/funql.md", "."),
    ],
)
def test_the_examples(page, folder, world_model, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path / folder)
    blocks = [
        block for block in BLOCK.findall((ROOT / page).read_text()) if block[0] in ("console", "python")
    ]
    assert blocks
    for language, text in blocks:
        if language == "python":
            (tmp_path / "example.py").write_text(text)
            runpy.run_path(str(tmp_path / "example.py"))
            continue
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
            _, out, err = cli(*shlex.split(command)[1:])
            assert re.fullmatch(pattern(shown) + r"\s*", out or err), f"{command}\n{out}{err}"


def commands(page):
    """The words of each `scanner` command in a block, up to a pipe or a redirection."""
    for _, text in BLOCK.findall(page.read_text()):
        for line in re.findall(r"^(?:\$ )?scanner (.*)", text.replace("\\\n", ""), re.MULTILINE):
            yield list(takewhile(lambda word: word not in "|>", shlex.split(line, comments=True)))


@every_page
def test_the_commands_have_their_options_and_run_on_the_samples(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    for words in commands(page):
        status, usage, _ = cli(*words[: 2 if words[0] in ("search", "data") else 1], "--help")
        options = {word for word in words if word.startswith("--")}
        assert status == 0 and options <= set(re.findall(r"--[\w-]+", usage)), words
        if words[0] in ("ask", "query", "inspect", "teach") and " --kb data/" in " ".join(words):
            assert cli(*words)[0] == 0, words


@every_page
def test_the_toml_is_well_formed_and_the_files_exist(page):
    text = page.read_text()
    assert all(tomllib.loads(block) for language, block in BLOCK.findall(text) if language == "toml")
    for name in re.findall(r"-m experiments\.([a-z]\w*)", text):
        assert name in SCRIPTS
    for path in re.findall(r"`(\w+/[\w/]+\.py)`", text):
        assert (ROOT / path).exists() or (ROOT / "scanner" / path).exists(), path


@pytest.mark.parametrize("name", SCRIPTS)
def test_each_script_can_be_imported(name):
    if needed := {"speed": "dynet_config", "dynet_baseline": "dynet_config", "fuzz": "atheris"}.get(name):
        pytest.importorskip(needed, reason=f"needs {needed}, from the extra `benchmark` or `fuzz`")
    path = f"experiments.{name}"
    assert import_module(f"{path}.__main__" if name == "benchmark" else path).__doc__


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_the_links(page):
    text = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
