"""The functions that users call. Each imports what it needs when it runs: answering never loads PyTorch."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from scanner.errors import DataError, ModelError
from scanner.parsers import folder, word_lists
from scanner.parsers.loading import MODELS, PARSERS, model_of, with_lexicons
from scanner.parsers.model import Model
from scanner.parsers.taught.lessons import Lessons, Place
from scanner.parsers.taught.places import named
from scanner.parsers.zipped import folder_of, lesson_places

if TYPE_CHECKING:
    from scanner.config import Config, Progress
    from scanner.data.examples import Examples
    from scanner.data.knowledge_bases import KBSource
    from scanner.evaluation.report import Scores
    from scanner.training.request import Request

Location = str | os.PathLike[str]


def load(model: Location | None = None, kb: KBSource = None, *, lessons: Location | None = None) -> Model:
    """The model in a folder or its zip, on the KB that it was saved with or on an updated `kb`.

    With `kb` alone, it is the grammar parser, which needs no training.
    With neither, it is the parser of the bundled world KB, which is trained on first use.
    It has what was taught to the model and to the KB, and to the folder `lessons`, which takes new lessons.
    """
    loaded = _load(model, kb)
    places = lesson_places(Path(model)) if model is not None else named("world") if kb is None else []
    if kb is not None:
        from scanner.data.places import kb_places

        places += kb_places(kb)
    loaded.lessons = Lessons([*places, *([] if lessons is None else [Place(Path(lessons).resolve())])])
    return loaded


def _load(model: Location | None, kb: KBSource) -> Model:
    if model is None:
        return _world_model() if kb is None else _grammar_model(kb)
    manifest, files, saved = folder.read(model_folder(Path(model)))
    if saved is None:
        raise ModelError(f"the model in {model} routes queries: use `scanner search run` or `load_search`")
    if manifest.parser == word_lists.NAME:
        return word_lists.WordListModel(saved, manifest.training)
    if manifest.parser not in PARSERS and manifest.parser not in MODELS:
        raise ModelError(f"the model in {model} has a {manifest.parser} parser, which this Scanner lacks")
    if kb is not None:
        from scanner.data.places import lexicon_files, open_kb

        saved = open_kb(kb, saved.domain if saved.schema.classes else None)
        if manifest.parser in PARSERS:
            files = with_lexicons(manifest.parser, files, lexicon_files(kb))
    return model_of(manifest.parser, saved, files, manifest.training)


def model_folder(path: Path) -> Path:
    """The folder that `path` is or holds. The error advises one who gave data as a model."""
    try:
        folder.read_manifest(found := folder_of(path))
    except (DataError, ModelError) as problem:
        if not path.exists() or path.suffix.lower() == ".zip" or (path / folder.MANIFEST).exists():
            raise
        raise ModelError(f"{problem}; to ask about data, give it as --kb, or kb= in Python") from None
    return found


def _grammar_model(kb: KBSource) -> Model:
    from scanner.data.places import lexicon_files, open_kb

    opened = open_kb(kb)
    return Model(PARSERS["grammar"](opened, lexicon_files(kb)), opened)


def train(
    out: Location | None = None,
    *,
    data: str | None = None,
    kb: KBSource = None,
    examples: Examples | None = None,
    parser: str | None = None,
    encoder: str | None = None,
    supervision: str = "forms",
    config: Config | Location | None = None,
    seed: int = 0,
    progress: Progress = True,
    taught: bool = True,
    logs: Location | None = None,
) -> Model:
    """Train a parser, and save it in the folder `out`.

    It learns from a data set such as "geoquery", from `examples` (a file, or mappings with `question`
    and `funql`), and, unless it is given a data set, from questions synthesised from the KB's schema.
    An example may have an `answer` in place of its `funql`; with `supervision="answers"`, all are used so.
    The `parser` is "scanner" and the `encoder` "bilstm", unless they or `config` say otherwise.
    On your own KB, "scanner" ranks the network with the grammar parser; "two-stage" is the network alone.
    With `taught`, and no data set, it also learns from the questions taught to the KB and to `out`.
    TensorBoard logs go to the folder `logs`. If it is interrupted, the same call resumes it.
    """
    from scanner.training.launch import launch

    request = request_of(out, data, kb, examples, parser, encoder, supervision, config, seed, logs)
    return launch(request._replace(progress=progress, taught=taught))


def request_of(
    out: Location | None,
    data: str | None,
    kb: KBSource,
    examples: Examples | None,
    parser: str | None,
    encoder: str | None,
    supervision: str,
    config: Config | Location | None,
    seed: int,
    logs: Location | None = None,
) -> Request:
    """The arguments of `train`, checked, and with the usual settings filled in."""
    from scanner.config import Config, changed
    from scanner.config.parsers import check_parser
    from scanner.data.defaults import settings
    from scanner.training.request import Request

    given = config if isinstance(config, Config) else Path(config) if config else None
    chosen = settings(data, parser, encoder, given)
    check_parser(chosen.parser)
    if supervision not in ("forms", "answers"):
        raise DataError(f"there is no supervision {supervision!r}: choose forms or answers")
    if not 0 <= seed < 2**63:
        raise DataError("the seed must be a whole number from 0 to 2^63 - 1")
    if logs is not None:
        chosen = changed(chosen, [{"training": {"logs": os.fspath(logs)}}])
    return Request(chosen, data, kb, examples, supervision, seed, out=None if out is None else Path(out))


def evaluate(
    model: Model | Location,
    *,
    data: str | None = None,
    examples: Examples | None = None,
    part: str = "test",
    links: bool = True,
) -> Scores:
    """Score a model on `examples`, or on the "test" or "dev" part of a data set, without its lessons.

    With `links`, a model that was trained with a data set's entity links gets those of the questions.
    """
    from scanner.evaluation import scoring

    return scoring.evaluate(model if isinstance(model, Model) else load(model), data, examples, part, links)


def _world_model() -> Model:
    """The cached model is named for the code and data that made it, so that it is never stale."""
    import logging
    import zlib

    from scanner.files import cache_folder

    package, checksum = Path(__file__).parent, 0
    for part in (
        "config/*.py",
        "data/settings/scanner.toml",
        "data/world/*.*",
        "text/*.py",
        "training/**/*.py",
        "neural/*.py",
        "parsers/combined.py",
        "parsers/two_stage/*.py",
    ):
        for path in sorted(package.glob(part)):
            checksum = zlib.crc32(path.read_bytes(), checksum)
    cached = cache_folder() / "models" / f"world-{checksum:08x}"
    try:
        return _load(cached, None)
    except ModelError:
        logging.getLogger("scanner").warning("training the parser of the bundled world KB; this is done once")
    from scanner.data.defaults import settings
    from scanner.training.launch import launch
    from scanner.training.request import Request

    model = launch(Request(settings(), progress=True, taught=False), alone=True)
    try:
        model.save(cached)
    except ModelError as problem:
        logging.getLogger("scanner").warning(f"it will be trained again next time: {problem}")
    return model
