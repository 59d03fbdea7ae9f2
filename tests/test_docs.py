"""The manual's `console` and `python` examples are run, and its links are followed."""

import re
import runpy
import shlex
import shutil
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
def test_the_examples(page, folder, cli, tmp_path, monkeypatch):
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


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_the_links(page):
    text = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
