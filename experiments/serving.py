"""`scanner serve` under load on loopback, and what HTTP adds to one question. Needs the `serve` extra.

python -m experiments.serving --model DIR [--clients 32] [--seconds 60] [--questions FILE]

The questions are by default GeoQuery's training questions. Every reply is compared with the Python API's.
The clients share the machine with the server, and memory is that of the server and its workers together.
"""

import argparse
import asyncio
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import psutil

import scanner
from scanner.data.datasets import read_data_set

PERIODS = 6
ROUNDS = 3
PATIENCE = 120


class Server(NamedTuple):
    url: str
    process: psutil.Process
    log: Path


@contextmanager
def served(*arguments: object, **environment: str) -> Iterator[Server]:
    """The real command, on a free loopback port."""
    command = [sys.executable, "-m", "scanner", "serve", "--port", "0", *map(str, arguments)]
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder) / "log").open("w") as errors:
        process = subprocess.Popen(command, stderr=errors, env=os.environ | environment)
        try:
            deadline = time.monotonic() + PATIENCE
            while not (found := re.search(r" at (http://\S+) ", log.read_text())):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"the server did not start: {log.read_text()}")
                time.sleep(0.05)
            yield Server(found[1], psutil.Process(process.pid), log)
        finally:
            process.terminate()
            process.wait(PATIENCE)


class Client:
    """One kept-alive connection. It is bare, so that the machine's time goes to the server."""

    async def connect(self, url: str) -> "Client":
        self._reader, self._writer = await asyncio.open_connection(*url.removeprefix("http://").split(":"))
        return self

    async def ask(self, question: str) -> tuple[float, object]:
        """The seconds that it took, and the answer; None unless the status is 200."""
        started, body = time.perf_counter(), json.dumps({"question": question}).encode()
        request = b"POST /ask HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n"
        self._writer.write(request + b"content-length: %d\r\n\r\n" % len(body) + body)
        head = await self._reader.readuntil(b"\r\n\r\n")
        reply = json.loads(
            await self._reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
        )
        return time.perf_counter() - started, reply["answer"] if head.startswith(b"HTTP/1.1 200") else None


def processor_seconds(server: Server) -> tuple[float, float]:
    """Of the server and of its workers. These suffer less than the clock from other work on the machine."""
    own, *workers = (sum(process.cpu_times()[:2]) for process in (server.process, *server.process.children()))
    return own, sum(workers)


async def overhead(server: Server, model: scanner.Model, questions: Sequence[str]) -> None:
    """The two ways take turns, so that other work on the machine falls on both."""
    client = await Client().connect(server.url)
    direct, remote = [], []
    for number in range(1 + ROUNDS):
        if number == 1:  # The first round fills caches.
            direct, remote, before = [], [], processor_seconds(server)
        for start in range(0, len(questions), 20):
            for question in (turn := questions[start : start + 20]):
                started = time.perf_counter()
                model.ask(question)
                direct.append(time.perf_counter() - started)
            remote += [(await client.ask(question))[0] for question in turn]
    front, workers = (
        1000 * (now - then) / len(remote) for now, then in zip(processor_seconds(server), before, strict=True)
    )
    print(f"one client, processor time a question: server {front:.2f} ms, workers {workers:.2f} ms")
    for name, average in (("median", statistics.median), ("mean", statistics.mean)):
        api, http = 1000 * average(direct), 1000 * average(remote)
        print(f"one client, {name}: Python API {api:.2f} ms, HTTP {http:.2f} ms, added {http - api:.2f} ms")


async def load(server: Server, expected: dict[str, object], clients: int, seconds: float) -> None:
    results: list[tuple[float, bool]] = []
    started = time.perf_counter()

    async def keep_asking(number: int) -> None:
        client = await Client().connect(server.url)
        for question in islice(cycle(expected), number * len(expected) // clients, None):
            if time.perf_counter() - started > seconds:
                return
            took, answer = await client.ask(question)
            results.append((took, answer != expected[question]))

    asking, seen = asyncio.gather(*map(keep_asking, range(clients))), 0
    print(f"{clients} clients\nuntil, s  questions/s  median, ms  99%, ms  errors  processes  memory, MB")
    for period in range(1, PERIODS + 1):
        await asyncio.sleep(started + seconds * period / PERIODS - time.perf_counter())
        latest, seen = results[seen:], len(results)
        cuts = statistics.quantiles([1000 * took for took, _ in latest], n=100)
        processes = [server.process, *server.process.children()]
        print(
            f"{seconds * period / PERIODS:8.0f} {len(latest) * PERIODS / seconds:12.0f} {cuts[49]:11.1f}",
            f"{cuts[98]:8.1f} {sum(wrong for _, wrong in latest):7} {len(processes):10}",
            f"{sum(process.memory_info().rss for process in processes) / 1e6:11.1f}",
        )
    await asking
    rate, errors = len(results) / (time.perf_counter() - started), sum(wrong for _, wrong in results)
    print(f"in all: {len(results):,} questions, {rate:.0f} a second, {errors} errors")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", required=True)
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--questions", type=Path, help="one on each line")
    options = parser.parse_args()
    if options.questions:
        questions = options.questions.read_text(encoding="utf-8").splitlines()
    else:
        questions = [example.question for example in read_data_set("geoquery").train]
    model = scanner.load(options.model)
    expected = {question: model.ask(question).answer for question in questions}
    with served("--model", options.model) as server:
        asyncio.run(overhead(server, model, questions))
        asyncio.run(load(server, expected, options.clients, options.seconds))


if __name__ == "__main__":
    main()
