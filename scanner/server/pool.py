"""Worker processes. Only a process can be stopped in the middle of a query, so all work is done in them."""

from __future__ import annotations

import asyncio
import json
import logging
import os
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from scanner.errors import ScannerError
from scanner.server.frames import HEADER, JOB, PROGRESS, RESULT, frame
from scanner.server.limits import MAX_WAITING, MAX_WORKERS, Refusal

_TICK = 0.1
_SLOW = 0.25
"""A job that has run this long may run much longer, so others do not wait for its worker."""
_CALM = 60.0
"""How long the workers that slow jobs made necessary are kept."""
_RETRY = 5.0


class Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._awaited = False

    @classmethod
    async def start(cls, environment: Mapping[str, str] | None = None) -> Worker:
        """It imports from where this process does, and not from whatever is in the current folder."""
        path = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        command = [sys.executable, "-P", "-m", "scanner.server.worker"]
        pipe, variables = asyncio.subprocess.PIPE, {**os.environ, **path, **(environment or {})}
        return cls(await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, env=variables))

    @property
    def usable(self) -> bool:
        """Not if it has died, or is still at a job that nobody waits for."""
        return self._process.returncode is None and not self._awaited

    async def call(
        self,
        job: str,
        arguments: Mapping[str, Any],
        seconds: float | None,
        progress: Callable[[Any], None] = lambda _: None,
    ) -> bytes:
        jobs, replies = self._process.stdin, self._process.stdout
        assert jobs and replies
        self._awaited = True
        try:
            async with asyncio.timeout(seconds):
                jobs.write(frame(JOB, [job, arguments]))
                while True:
                    kind, size = HEADER.unpack(await replies.readexactly(HEADER.size))
                    content = await replies.readexactly(size)
                    if kind != PROGRESS:
                        break
                    progress(json.loads(content))
        except TimeoutError:
            raise Refusal(422, f"stopped at the time limit of {seconds:g} s") from None
        except (asyncio.IncompleteReadError, ConnectionError):
            raise Refusal(503, "the process that did this work ended, perhaps for lack of memory") from None
        self._awaited = False
        if kind != RESULT:
            raise Refusal(*json.loads(content))
        return content

    async def stop(self) -> None:
        with suppress(ProcessLookupError):
            self._process.kill()
        await self._process.communicate()


class Pool:
    """Workers that have each opened the same models. While slow jobs hold them all, more are started."""

    def __init__(self, source: Mapping[str, Any], size: int, seconds: float) -> None:
        self.seconds = seconds
        self.models: list[dict[str, Any]] = []
        self._source, self._size = source, size
        self._workers: set[Worker] = set()
        self._idle: asyncio.LifoQueue[Worker] = asyncio.LifoQueue()
        self._busy_since: dict[Worker, float] = {}
        self._starting: set[asyncio.Task[None]] = set()
        self._waiting = 0
        self._watcher: asyncio.Task[None] | None = None

    async def open(self) -> None:
        """The first worker goes alone, to fill the cache for the others."""
        try:
            await self._add()
            await asyncio.gather(*(self._add() for _ in range(self._size - 1)))
        except BaseException:
            await self.close()
            raise
        self._watcher = asyncio.create_task(self._watch())

    async def close(self) -> None:
        self._size = 0  # Those at work finish, and are then removed.
        tasks = [*self._starting, *filter(None, [self._watcher])]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for worker in self._workers - self._busy_since.keys():
            await self._remove(worker)

    async def run(self, job: str, arguments: Mapping[str, Any], times: float = 1) -> bytes:
        """The JSON that a job gives. It may take `times` the time limit, and then its worker is killed."""
        worker = await self._take()
        self._busy_since[worker] = time.monotonic()
        try:
            return await worker.call(job, arguments, self.seconds * times)
        finally:
            del self._busy_since[worker]
            if worker.usable and self._size:
                self._idle.put_nowait(worker)
            else:
                await self._remove(worker)

    async def _take(self) -> Worker:
        self._waiting += 1
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(max(self.seconds, _CALM / 2)):
                    while self._waiting <= MAX_WAITING:
                        if (worker := await self._idle.get()).usable:
                            return worker
                        await self._remove(worker)
            raise Refusal(429, "no worker is free: try again shortly")
        finally:
            self._waiting -= 1

    async def _add(self) -> None:
        worker = await Worker.start()
        self._workers.add(worker)
        try:
            self.models = json.loads(await worker.call("open", self._source, None))
        except BaseException:
            await self._remove(worker)
            raise
        self._idle.put_nowait(worker)

    async def _remove(self, worker: Worker) -> None:
        if worker in self._workers:
            self._workers.remove(worker)
            await worker.stop()

    async def _watch(self) -> None:
        needed = time.monotonic()
        while True:
            await asyncio.sleep(_TICK)
            now = time.monotonic()
            slow = sum(now - since > _SLOW for since in self._busy_since.values())
            count = len(self._busy_since) + self._idle.qsize() + len(self._starting)
            held_up = self._waiting if slow == len(self._busy_since) else 0
            wanted = max(self._size, min(slow + held_up, MAX_WORKERS) if slow else 0)
            for _ in range(wanted - count):
                self._starting.add(task := asyncio.create_task(self._replace()))
                task.add_done_callback(self._starting.discard)
            if slow:
                needed = now
            elif count > self._size and now - needed > _CALM and not self._idle.empty():
                await self._remove(self._idle.get_nowait())

    async def _replace(self) -> None:
        try:
            await self._add()
        except (ScannerError, OSError) as problem:
            logging.getLogger("scanner").warning(f"could not start a worker: {problem}")
            await asyncio.sleep(_RETRY)
