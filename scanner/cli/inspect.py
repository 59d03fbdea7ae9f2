"""`scanner inspect`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from scanner.cli.console import aligned, cell_text, kb_option, kb_source, say, show, show_json
from scanner.errors import ScannerError

_WIDEST_EXAMPLE, _MOST_LINKS = 24, 4


@click.command()
@click.argument("files", nargs=-1, metavar="[KB]...")
@kb_option
@click.option("--write", is_flag=True, help="Write the guesses as a domain file, where --kb finds it again.")
@click.option("--out", type=Path, metavar="FILE", help="Write the domain file here; - is standard output.")
@click.option(
    "--to-sqlite", type=Path, metavar="FILE", help="Copy the tables to a new SQLite file, for --to sql."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def inspect(
    files: tuple[str, ...],
    kb: tuple[str, ...],
    write: bool,
    out: Path | None,
    to_sqlite: Path | None,
    as_json: bool,
) -> None:
    """Show a knowledge base's schema, and what was guessed to find it."""
    from scanner.data.knowledge_bases import locate
    from scanner.kb import overview
    from scanner.kb.locations import domain_path
    from scanner.kb.sources import read_kb
    from scanner.schema.domain import Domain

    kb += files
    if write and out is None:
        if not (kb and len(kb) == 1 and Path(kb[0]).exists()):
            raise ScannerError("--write needs one file or folder as --kb: name the domain file with --out")
        out = domain_path(Path(kb[0]))
    sources, own = locate(kb_source(kb))
    domain = own or Domain()
    opened = read_kb(sources, domain, strict=out is None)
    for note in opened.notes:
        say(f"note: {note}")
    if to_sqlite is not None:
        overview.copy_tables(sources, domain, to_sqlite)
        say(f"wrote {to_sqlite}")
    if out == Path("-"):
        show(overview.domain_file(opened, sources, domain, Path()).rstrip())
        return
    if out is not None:
        overview.create(out, overview.domain_file(opened, sources, domain, out.parent))
        say(f"wrote {out}")
    if as_json:
        show_json(overview.overview(opened))
    else:
        show("\n\n".join(_sections(overview.overview(opened))))


def _sections(found: dict[str, Any]) -> Iterator[str]:
    classes = [
        [name, _count(entry), _traits(entry), _examples(entry)] for name, entry in found["classes"].items()
    ]
    yield _aligned(["class", "members", "", "for example"], classes)
    properties = [
        [name, _count(entry), entry.get("define") or _signature(entry), _examples(entry)]
        for name, entry in found["properties"].items()
    ]
    yield _aligned(["property", "facts", "from -> to", "for example"], properties)
    if found["definitions"]:
        yield _aligned(["definition", ""], [[n, str(d["define"])] for n, d in found["definitions"].items()])
    if tables := [_table(name, table) for name, table in found["tables"].items() if "role" in table]:
        yield _aligned(["table", "read as", "key", "label", "links"], tables)
    if labels := found.get("rdf", {}).get("labels"):
        yield "labels come from\n" + "\n".join(" + ".join(parts) for parts in labels)


def _count(entry: dict[str, Any]) -> str:
    return f"{entry['count']:,}" if "count" in entry else ""


def _traits(entry: dict[str, Any]) -> str:
    parents = [f"a kind of {parent}" for parent in entry.get("parents", ())]
    return ", ".join(parents + [trait for trait in ("mediator", "nameless") if entry.get(trait)])


def _examples(entry: dict[str, Any]) -> str:
    texts = (" ".join(cell_text(example).split()) for example in entry.get("examples", ()))
    return ", ".join(t if len(t) <= _WIDEST_EXAMPLE else f"{t[: _WIDEST_EXAMPLE - 3]}..." for t in texts)


def _signature(entry: dict[str, Any]) -> str:
    subjects, objects = (list(dict.fromkeys(pair[side] for pair in entry["links"])) for side in (0, 1))
    trait = (
        "categorical"
        if entry.get("categorical")
        else entry.get("role") or " ".join(entry.get("units", ())[:1])
    )
    target = _listed(objects) if entry["kind"] == "entity" else entry["kind"] + f" ({trait})" * bool(trait)
    return f"{_listed(subjects) or '(no facts)'} -> {target}"


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_LINKS]) + ", ..." * (len(names) > _MOST_LINKS)


def _table(name: str, table: dict[str, Any]) -> list[str]:
    links = [
        f"{' + '.join(link['columns'])} -> {link['to']}.{' + '.join(link['on'])}" for link in table["links"]
    ]
    key = " + ".join(table["key"]) or "(row number)" * (table["role"] == "class")
    return [
        name,
        f"{table['role']} {table.get('class', '')}",
        key,
        " + ".join(table["label"]),
        ", ".join(links),
    ]


def _aligned(titles: list[str], rows: list[list[str]]) -> str:
    columns = [column for column in zip(titles, *rows, strict=True) if any(column[1:])] or [(titles[0],)]
    return "\n".join(aligned(list(zip(*columns, strict=True))))
