"""What the workbench shows of an answer: its trees, its actions, its translations and its CSV."""

import csv
import io
from collections.abc import Iterator
from typing import Any

import msgspec

from scanner.errors import ScannerError
from scanner.export.drawing import draw_trees
from scanner.export.formats import FORMATS
from scanner.funql.reader import parse
from scanner.funql.tree import Call
from scanner.kb.denotation import QueryResult
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.parser import Link
from scanner.transition.tree_system import oracle

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def explain(answer: dict[str, Any], kb: KnowledgeBase) -> dict[str, Any]:
    funql = answer["funql"]
    exports = {"funql": {"text": funql}}
    for name in FORMATS:
        try:
            exports[name] = {"text": kb.translate(funql, name)}
        except ScannerError as problem:
            exports[name] = {"message": str(problem)}
    return {
        "svg": draw_trees(funql, msgspec.convert(answer["links"], list[Link])),
        "actions": list(_actions(funql, kb)),
        "exports": exports,
    }


def _actions(funql: str, kb: KnowledgeBase) -> Iterator[dict[str, Any]]:
    """Each action, the node that it opens, adds or closes, and the stack after it."""
    stack: list[str] = []
    opened: list[tuple[int, int]] = []
    nodes = 0
    for action in oracle(parse(funql), kb.language):
        if action.node is None:
            node, height = opened.pop()
            stack[height:] = [f"{stack[height]}{', '.join(stack[height + 1 :])})"]
        elif action.kind == "NT" and isinstance(action.node, Call):
            node, nodes = nodes, nodes + 1
            opened.append((node, len(stack)))
            stack.append(f"{action.node.name}(")
        else:
            node, nodes = nodes, nodes + 1
            stack.append(str(action.node))
        yield {"action": str(action), "node": node, "stack": stack.copy()}


def to_csv(result: QueryResult) -> bytes:
    """With the byte order mark by which Excel knows UTF-8."""
    rows = [result.columns, *result.answer] if result.columns else [["answer"], *([c] for c in result.answer)]
    text = io.StringIO()
    # Where the list separator is a semicolon, only quotes keep one from starting a new cell.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")


def _inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS) else cell
