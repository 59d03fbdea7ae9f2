"""A config as a commented file."""

import ast
import inspect
import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise

import msgspec

from scanner.config import Config
from scanner.config.parsers import KINDS
from scanner.text.toml import toml_value

_WIDTH = 100


def config_text(config: Config, usual: Config, heading: Sequence[str]) -> str:
    """Each setting that its parser reads, explained. Those that are as `usual` are commented out."""
    values, defaults = msgspec.to_builtins(config), msgspec.to_builtins(usual)
    lines = [f"# {line}".rstrip() for text in heading for line in text.splitlines() or [""]]
    lines += ["", f"parser = {toml_value(config.parser)}"]
    wanted = (*KINDS[config.parser].sections, "tune")
    for title in dict.fromkeys([*wanted, *(t for t in values if t != "parser" and values[t] != defaults[t])]):
        lines += ["", f"[{title}]"]
        explanations = dict(_explanations(type(getattr(config, title))))
        for name, value in values[title].items():
            lines += textwrap.wrap(
                explanations.get(name, ""), _WIDTH, initial_indent="## ", subsequent_indent="## "
            )
            mark = "# " if value == defaults[title][name] and (title, name) != ("encoder", "name") else ""
            lines.append(f"{mark}{name} = {'...' if value is None else toml_value(value)}")
    return "\n".join(lines) + "\n"


def _explanations(section: type) -> Iterator[tuple[str, str]]:
    """Each field's docstring."""
    (definition,) = ast.parse(inspect.getsource(section)).body
    assert isinstance(definition, ast.ClassDef)
    for pair in pairwise(definition.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                yield name, " ".join(text.split())
