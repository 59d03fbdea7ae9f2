"""SWI-Prolog, running the exported program on the exported facts."""

import json
import os
import shutil
import subprocess
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from experiments.agreement.harness import Engine, Row, Unavailable
from scanner.export.prolog import to_prolog
from scanner.funql.core import Query
from scanner.kb.backend import LocalBackend
from scanner.kb.clauses import clauses
from scanner.kb.knowledge_base import KnowledgeBase

# Reads Name/Arity, loads that program, and prints its answers as a line of JSON. Each program has a module
# of its own, because SWI-Prolog 9.0.4 can crash when it reloads a file of tabled predicates.
# Text is sent as code points, so that no escaping but the exporter's is put to the test.
_DRIVER = """
serve :- read(Name/Arity), !,
    catch(call_with_inference_limit(rows(Name, Arity, Rows), 100000000, _), Error,
          format(string(Rows), "~q", [Error])),
    writeq(Rows), nl, flush_output, serve.
serve.
rows(Name, Arity, Rows) :-
    abolish_all_tables, load_files(Name:Name, []), length(Row, Arity), Goal =.. [answer|Row],
    findall(Cells, (Name:Goal, maplist(cell, Row, Cells)), Rows).
cell([], null) :- !.
cell(Cell, Cell) :- ( number(Cell) ; Cell == true ; Cell == false ), !.
cell(Cell, Codes) :- string_codes(Cell, Codes).
user:message_hook(Term, Kind, _) :- memberchk(Kind, [error, warning]), throw(Term).
"""


class Prolog(Engine):
    def __init__(self, kb: KnowledgeBase) -> None:
        super().__init__(kb)
        if not shutil.which("swipl") or not isinstance(kb.backend, LocalBackend):
            raise Unavailable("needs swipl, and a local knowledge base")
        self.numbers = count()
        self.folder = Path(self.enter_context(TemporaryDirectory()))
        (self.folder / "facts.pl").write_text("\n".join(clauses(kb.schema, kb.backend.store)), "utf-8")
        (self.folder / "driver.pl").write_text(_DRIVER)
        self.process = self.enter_context(
            subprocess.Popen(
                ["swipl", "-q", "-g", "prompt(_, ''), serve", "-t", "halt", "facts.pl", "driver.pl"],
                cwd=self.folder,
                env=os.environ | {"LC_ALL": "C.UTF-8"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        )

    def run(self, query: Query) -> list[Row]:
        assert self.process.stdin and self.process.stdout
        name = f"program{next(self.numbers)}"
        (self.folder / f"{name}.pl").write_text(to_prolog(query), "utf-8")
        print(f"{name}/{len(query.outputs)}.", file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        if not line.startswith("["):
            raise RuntimeError(line)
        return [
            tuple("".join(map(chr, cell)) if isinstance(cell, list) else cell for cell in row)
            for row in json.loads(line)
        ]
