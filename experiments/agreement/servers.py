"""Real SPARQL servers on the loopback interface, loaded from a file and gone when the block ends."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from experiments.agreement.harness import Unavailable

GRAPH = "urn:example:graph"
_START_SECONDS = 90
_VIRTUOSO_INI = """
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
TempStorage = TempDatabase
[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql_port}
DisableUnixSocket = 1
DirsAllowed = .
NumberOfBuffers = 20000
MaxDirtyBuffers = 15000
CheckpointInterval = 0
ThreadsPerQuery = 1
CaseMode = 2
[HTTPServer]
ServerPort = 127.0.0.1:{http_port}
ServerThreads = 10
[SPARQL]
ResultSetMaxRows = {max_rows}
MaxQueryExecutionTime = 60
"""


@contextmanager
def oxigraph(data: Path) -> Iterator[str]:
    """Gives the endpoint's URL."""
    program = installed("oxigraph", "pip install oxigraph")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([program, "load", "-l", folder, "-f", data], check=True, capture_output=True)
        port = free_port()
        with running([program, "serve-read-only", "-l", folder, "-b", f"127.0.0.1:{port}"], folder, port):
            yield f"http://127.0.0.1:{port}/query"


class Virtuoso:
    def __init__(self, folder: Path, sql_port: int, http_port: int) -> None:
        self.folder, self.sql_port = folder, sql_port
        self.url = f"http://127.0.0.1:{http_port}/sparql"

    def load(self, data: Path, graph: str = GRAPH) -> str:
        """Load Turtle or N-Triples. Gives the URL of an endpoint for just that graph."""
        shutil.copyfile(data, self.folder / "data.ttl")
        # A large file does not fit in one transaction, so each row is committed by itself.
        self.execute(f"log_enable(2); DB.DBA.TTLP(file_to_string_output('data.ttl'), '', '{graph}', 0)")
        return f"{self.url}?default-graph-uri={quote(graph, safe='')}"

    def execute(self, sql: str) -> None:
        """As the administrator that a new database comes with."""
        client = installed("isql-vt", "apt-get install virtuoso-opensource-7-bin")
        command = [client, f"127.0.0.1:{self.sql_port}", "dba", "dba", f"exec={sql};"]
        done = subprocess.run(command, check=True, capture_output=True, text=True, timeout=600)
        if "*** Error" in done.stdout + done.stderr:
            raise RuntimeError(done.stdout + done.stderr)


@contextmanager
def virtuoso(max_rows: int = 10_000) -> Iterator[Virtuoso]:
    program = installed("virtuoso-t", "apt-get install virtuoso-opensource-7-bin")
    with tempfile.TemporaryDirectory() as folder:
        sql_port, http_port = free_port(), free_port()
        settings = _VIRTUOSO_INI.format(sql_port=sql_port, http_port=http_port, max_rows=max_rows)
        Path(folder, "virtuoso.ini").write_text(settings)
        with running([program, "+foreground", "+configfile", "virtuoso.ini"], folder, http_port, sql_port):
            yield Virtuoso(Path(folder), sql_port, http_port)


def installed(name: str, install: str) -> str:
    found = shutil.which(name) or shutil.which(name, path=Path(sys.executable).parent)
    if found is None:
        raise Unavailable(f"needs {name}: {install}")
    return found


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(command: Sequence[str], folder: str, *ports: int) -> Iterator[None]:
    log = Path(folder, "server-output")
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not all(map(_listens, ports)):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command[0]} did not start: {log.read_text()[-2000:]}")
                time.sleep(0.05)
            yield
        finally:
            server.kill()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
