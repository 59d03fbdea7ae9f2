"""What the workbench shows of an answer: its trees or graph, its actions, its translations and its CSV."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from scanner.errors import LimitError, ScannerError
from scanner.export.drawing import draw_trees
from scanner.export.formats import FORMATS
from scanner.export.graph_drawing import draw_graph
from scanner.funql.reader import parse
from scanner.funql.tree import IT, Call, Form, call
from scanner.graphs import arithmetic
from scanner.graphs.mrp import from_mrp
from scanner.graphs.pgn import linearise
from scanner.graphs.pgn_text import spell
from scanner.graphs.writing import WRITABLE, write
from scanner.kb.denotation import QueryResult
from scanner.kb.knowledge_base import KnowledgeBase
from scanner.parsers.parser import Link
from scanner.server.limits import MAX_SHOWN_ROWS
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
        "named": _by_name(parse(funql), kb) if answer["total"] > 1 else None,
    }


def explain_graph(record: dict[str, Any]) -> dict[str, Any]:
    """A graph's drawing, its text in each format that holds it, and its value if it is arithmetic."""
    graph, exports = from_mrp(record), {}
    for name in reversed(WRITABLE):
        with suppress(ScannerError):
            exports[name] = {"text": write(graph, name).rstrip()}
    exports["pgn"] = {"text": spell(linearise(graph))}
    value = arithmetic.value_of(graph) if graph.framework == arithmetic.FRAMEWORK else None
    answer = {} if value is None else {"answer": [value], "total": 1}
    return {"graph_svg": draw_graph(graph), "exports": exports} | answer


def _by_name(form: Form, kb: KnowledgeBase) -> dict[str, Any] | None:
    """Several values of a numeric property say little by themselves, so this puts each beside its owner."""
    while isinstance(form, Call) and form.name == "answer":
        form = form.args[0]
    if not (isinstance(form, Call) and form.name.endswith("_1")):
        return None
    entry = kb.schema.properties.get(form.name.removesuffix("_1"))
    if entry is None or entry.kind != "number":
        return None
    try:
        table = kb.query(call("columns", *form.args, IT, call(form.name, IT)))
    except LimitError:
        return None
    rows, total = table.answer[:MAX_SHOWN_ROWS], len(table.answer)
    return {"funql": table.funql, "columns": table.columns, "answer": rows, "total": total}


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
