"""The relational core as SPARQL 1.1."""

from scanner.errors import LimitError
from scanner.export.sparql_patterns import Lines, Patterns, select
from scanner.export.sparql_writer import Writer
from scanner.export.virtuoso import VirtuosoWriter
from scanner.funql import core
from scanner.funql.lowering import TOO_DEEP
from scanner.schema.rdf import XSD
from scanner.schema.schema import Schema


def pattern_of(plan: core.Plan, schema: Schema) -> Lines:
    """A plan's WHERE clause, in which each column is the variable of the same name."""
    writer = VirtuosoWriter(schema) if schema.rdf.dialect == "virtuoso" else Writer(Patterns(schema))
    try:
        return writer.group(plan, {column: f"?{column}" for column in writer.columns(plan)})
    except RecursionError:
        raise LimitError(TOO_DEEP) from None


def to_sparql(query: core.Query, schema: Schema) -> str:
    body, outputs = pattern_of(query.plan, schema), " ".join(f"?{column}" for column in query.outputs)
    if len(query.order) == 1:
        # Not every engine drops repeats after sorting by a column that is not shown.
        ((column, descending),) = query.order
        first, direction = ("MAX", "DESC") if descending else ("MIN", "ASC")
        lines = select(outputs, body, f"GROUP BY {outputs} ORDER BY {direction}({first}(?{column}))")
    else:
        keys = " ".join(f"{'DESC' if descending else 'ASC'}(?{column})" for column, descending in query.order)
        lines = select(f"DISTINCT {outputs}", body, keys and f"ORDER BY {keys}")
    text = "\n".join(lines)
    return f"PREFIX xsd: <{XSD}>\n{text}" if "xsd:" in text else text
