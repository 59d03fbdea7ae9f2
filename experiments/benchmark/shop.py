"""A generated shop in each format that users bring, with model-written questions about it."""

import json
import random
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

import openpyxl
import pyoxigraph

import scanner
from experiments import load_tables
from scanner.kb.triples import triples


class Shop:
    """It has `rows` orders, and a customer for every twenty. Each format is written when it is first used."""

    def __init__(self, folder: Path, rows: int) -> None:
        folder.mkdir()
        load_tables.write(folder, rows)
        self.folder, self.rows = folder, rows
        self.csv, self.sqlite = folder / "csv", folder / "shop.sqlite"
        self.customers = list(load_tables.rows("customers", rows))

    @cached_property
    def xlsx(self) -> Path:
        book = openpyxl.Workbook(write_only=True)
        for table, header in load_tables.HEADERS.items():
            sheet = book.create_sheet(table)
            for row in (header.split(","), *load_tables.rows(table, self.rows)):
                sheet.append(row)
        book.save(path := self.folder / "shop.xlsx")
        return path

    @cached_property
    def rdf(self) -> Path:
        kb = scanner.open_kb(self.csv)
        pyoxigraph.serialize(triples(kb.schema, kb.backend.store), path := self.folder / "shop.nt")
        return path

    @cached_property
    def lists(self) -> Path:
        """The customers' names and their countries, as typed word lists."""
        (folder := self.folder / "lists").mkdir()
        for column, name in enumerate(("customer", "country"), start=1):
            self.write(f"lists/{name}.txt", [customer[column] for customer in self.customers])
        return folder

    def pairs(self, count: int) -> list[tuple[str, str]]:
        """Questions and their forms, about names and amounts drawn at random."""
        draw = random.Random(0)
        return [pair for _ in range(count // 4) for pair in self._pairs(draw)]

    def examples(self, count: int) -> Path:
        rows = ({"question": question, "funql": funql} for question, funql in self.pairs(count))
        return self.write("examples.jsonl", map(json.dumps, rows))

    def write(self, name: str, lines: Iterable[str]) -> Path:
        (path := self.folder / name).write_text("\n".join(lines), encoding="utf-8")
        return path

    def _pairs(self, draw: random.Random) -> Iterator[tuple[str, str]]:
        (_, name, country), amount = draw.choice(self.customers), draw.randrange(1000)
        theirs, compatriots = f"customer_2(customerid('{name}'))", f"country_2('{country}')"
        yield f"how many orders does {name} have", f"count({theirs})"
        yield f"customers in {country}", f"customer({compatriots})"
        yield f"average total of the orders of {name}", f"avg(total_1({theirs}))"
        yield f"how many orders have a total over {amount}", f"count(greater(total_1(order(all)), {amount}))"
