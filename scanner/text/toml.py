"""TOML a line at a time, for files that have comments between the lines."""

import json
import re
from collections.abc import Mapping
from typing import Any


def toml_lines(fields: Mapping[str, Any], start: str = "") -> list[str]:
    return [f"{start}{toml_key(name)} = {toml_value(value)}" for name, value in fields.items()]


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_value(name)


def toml_value(value: Any) -> str:
    """TOML on one line, so that a # in front takes all of it away. TOML's strings are JSON's, bar DEL."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(toml_lines(value))} }}" if value else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
