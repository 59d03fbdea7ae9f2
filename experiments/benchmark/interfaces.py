"""Scanner as a whole process, and as a server."""

import http.client
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from experiments.serving import served

# A child's peak memory starts from its parent's, so a small process stands between.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
sys.exit(status not in (0, 1))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def command(*arguments: object) -> Cost:
    line = [sys.executable, "-c", _MEASURE, sys.executable, "-m", "scanner", *map(str, arguments)]
    run = subprocess.run(line, capture_output=True, text=True, check=False)
    if run.returncode or "Traceback" in run.stderr:
        raise RuntimeError(run.stderr)
    return Cost(*map(float, run.stdout.split()))


class Client(http.client.HTTPConnection):
    def call(self, method: str, route: str, body: dict[str, Any] | bytes | None = None) -> Any:
        content = json.dumps(body).encode() if isinstance(body, dict) else body
        self.request(method, route, content, {"content-type": "application/json"})
        reply = self.getresponse()
        assert reply.status < 300, reply.read()
        return json.load(reply)


@contextmanager
def client(*options: object) -> Iterator[Client]:
    """One kept-alive connection to `scanner serve` with these options."""
    with served(*options) as server, closing(Client(server.url.removeprefix("http://"))) as connection:
        yield connection
