"""A build: uploaded files, the training that runs on them, and the last model that came of it."""

from __future__ import annotations

import asyncio
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scanner.errors import ScannerError
from scanner.server import uploads
from scanner.server.limits import BUILD_SECONDS, BULK, MAX_BUILDS, REVIEW_SECONDS, Refusal
from scanner.server.pool import Pool, Worker


class Build:
    """In its folder, `files/` holds the uploads and what is taught, and each training has its own `out`."""

    def __init__(self, folder: Path, kind: str, seconds: float) -> None:
        self.folder, self.kind, self._seconds = folder, kind, seconds
        self.files, self._examples = folder / "files", folder / "examples"
        self.files.mkdir(parents=True)
        self.state, self.message = "new", ""
        self.pool: Pool | None = None
        """Serves the last model that was built. Only a training that succeeds replaces it."""
        self._out: Path | None = None
        self._progress = {"done": 0, "total": 0}
        self._training: asyncio.Task[None] | None = None
        self._occupied = False

    def status(self) -> dict[str, Any]:
        return {
            "id": self.folder.name,
            "kind": self.kind,
            "files": sorted(file.name for file in self.files.glob("[!.]*")),
            "examples": self._examples.exists(),
            "state": self.state,
            **self._progress,
            "message": self.message or None,
            "has_model": self.pool is not None,
        }

    async def upload(self, name: str | None, content: AsyncIterator[bytes]) -> None:
        """With no name, it is the examples. A file that does not arrive whole changes nothing."""
        with self._alone(), tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            with (upload := Path(scratch) / (name or "examples")).open("wb") as file:
                async for chunk in content:
                    file.write(chunk)
            if name is None:
                upload.replace(self._examples)
            else:
                await asyncio.to_thread(uploads.store, upload, self.files)

    def remove(self, name: str | None) -> None:
        with self._alone():
            (self._examples if name is None else self.files / name).unlink(missing_ok=True)

    async def review(self) -> bytes:
        with self._alone():
            content = await self._run("review", {}, REVIEW_SECONDS)
        return content.replace(f"{self.files}/".encode(), b"")

    def train(self, settings: Mapping[str, Any]) -> None:
        with self._alone():
            self.state, self.message, self._progress = "training", "", {"done": 0, "total": 0}
            self._training = asyncio.create_task(self._train(settings))

    async def cancel(self) -> None:
        if self._training and self.state == "training":
            self.state = "cancelled"
            self._training.cancel()
        if self._training:
            await asyncio.wait([self._training])

    def served(self) -> Pool:
        if self.pool is None:
            raise Refusal(409, "this build has no model yet")
        return self.pool

    async def package(self) -> Path:
        """A new zip file, which the caller removes."""
        archive = self.folder / f"{secrets.token_hex(4)}.zip"
        await self.served().run("package", {"archive": str(archive)}, BULK)
        return archive

    async def close(self) -> None:
        await self.cancel()
        if self.pool:
            await self.pool.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    async def _train(self, settings: Mapping[str, Any]) -> None:
        unused: Path | None = self.folder / secrets.token_hex(4)
        out, examples = str(unused), str(self._examples) if self._examples.exists() else None
        pool: Pool | None = Pool({"models": [out], "kb": [], "lessons": str(self.files)}, 1, self._seconds)
        try:
            assert pool
            arguments = {"out": out, "examples": examples, **settings}
            await self._run("train", arguments, BUILD_SECONDS, self._progress.update)
            await pool.open()
            self.pool, pool, self._out, unused = pool, self.pool, unused, self._out
            self.state = "ready"
        except (ScannerError, OSError) as problem:
            self.state, self.message = "failed", self._local(problem)
        finally:
            if pool:
                await pool.close()
            if unused:
                shutil.rmtree(unused, ignore_errors=True)

    async def _run(
        self,
        job: str,
        arguments: Mapping[str, Any],
        seconds: float,
        progress: Callable[[Any], None] = lambda _: None,
    ) -> bytes:
        """In a process of its own, with a cache of its own: no copy of an upload outlives the build."""
        worker = await Worker.start({"SCANNER_CACHE": str(self.folder / "cache")})
        try:
            own = {"folder": str(self.files), "kind": self.kind}
            return await worker.call(job, {**own, **arguments}, seconds, progress)
        finally:
            await worker.stop()

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Files do not change while they are being read."""
        if self._occupied or self.state == "training":
            raise Refusal(409, "this build is busy: wait, or cancel its training")
        self._occupied = True
        try:
            yield
        except (ScannerError, OSError) as problem:
            raise Refusal(getattr(problem, "status", 400), self._local(problem)) from None
        finally:
            self._occupied = False

    def _local(self, problem: Exception) -> str:
        """A message that calls files by the names that they were uploaded under."""
        separator = re.escape(os.sep)
        message = re.sub(rf"{re.escape(str(self.folder))}{separator}(\w+{separator})?", "\0", str(problem))
        return re.sub(r"\0files(?![\w.])", "the upload", message).replace("\0", "")


class Builds:
    def __init__(self, folder: Path, seconds: float) -> None:
        self._folder, self._seconds = folder, seconds
        self._builds: dict[str, Build] = {}

    def __iter__(self) -> Iterator[Build]:
        return iter(list(self._builds.values()))

    def __contains__(self, name: object) -> bool:
        return name in self._builds

    def __getitem__(self, name: str) -> Build:
        if name not in self._builds:
            raise Refusal(404, "there is no such build; builds last until the server stops")
        return self._builds[name]

    def create(self, kind: str) -> Build:
        if len(self._builds) >= MAX_BUILDS:
            raise Refusal(409, f"the server keeps at most {MAX_BUILDS} builds: delete one")
        name = f"build-{secrets.token_hex(4)}"
        self._builds[name] = Build(self._folder / name, kind, self._seconds)
        return self._builds[name]

    async def delete(self, build: Build) -> None:
        del self._builds[build.folder.name]
        await build.close()
