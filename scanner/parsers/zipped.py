"""A zipped model folder. It is unpacked once, into the cache, since its arrays are mapped from disk."""

from pathlib import Path

from scanner.errors import ModelError
from scanner.files import cache_folder
from scanner.parsers.folder import MANIFEST
from scanner.parsers.taught.lessons import Place
from scanner.parsers.taught.places import beside

MAX_EXPANSION = 200
_ALWAYS_ALLOWED = 64 << 20


def folder_of(model: Path) -> Path:
    """The model folder that `model` is, or that it holds if it is a zip file."""
    if not model.is_file():
        return model
    import hashlib

    with model.open("rb") as file:
        cached = cache_folder() / "models" / f"zip-{hashlib.file_digest(file, 'sha256').hexdigest()[:32]}"
    if not (cached / MANIFEST).exists():
        _unpack(model, cached)
    return cached


def lesson_places(model: Path) -> list[Place]:
    """What is taught to a zipped model is kept beside the zip file, and not in the cache."""
    if not model.is_file():
        return beside(model)
    return [Place(folder_of(model)), *beside(model.parent, f"{model.stem}.")]


def _unpack(model: Path, cached: Path) -> None:
    import shutil
    import tempfile

    from scanner.archives import unpack

    cached.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=cached.parent) as scratch:
        most = _ALWAYS_ALLOWED + MAX_EXPANSION * model.stat().st_size
        files = unpack(model, Path(scratch) / "model", most)
        manifests = [file for file in files if file.name == MANIFEST]
        if not manifests:
            raise ModelError(f"{model} is not a zipped model: it has no {MANIFEST}")
        root = min(manifests, key=lambda file: len(file.parts)).parent
        root.chmod(0o700)
        if cached.exists() and not (cached / MANIFEST).exists():
            shutil.rmtree(cached, ignore_errors=True)
        try:
            root.rename(cached)
        except OSError:
            if not (cached / MANIFEST).exists():  # Otherwise another process was first.
                raise
