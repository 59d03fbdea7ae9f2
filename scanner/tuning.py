"""Searches a parser's settings with Optuna. No test data is read."""

from __future__ import annotations

import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from scanner import api, extras
from scanner.config import Config, TrainingConfig, changed
from scanner.config.parsers import KINDS
from scanner.config.text import config_text
from scanner.config.tune import Range, Space
from scanner.data.defaults import settings
from scanner.data.examples import hold_out
from scanner.data.slots import sentences_of
from scanner.errors import DataError
from scanner.files import write_atomically
from scanner.parsers import folder
from scanner.parsers.model import Model
from scanner.training.launch import identity_of, launch
from scanner.training.request import Request
from scanner.training.run import Check

if TYPE_CHECKING:
    import optuna

    from scanner.data.examples import Examples
    from scanner.data.knowledge_bases import KBSource

_METRICS = ("las", "denotation_accuracy", "f1", "exact_match")
"""The first that a task has is its main one."""
_FIXED = {"training": {"held_out": TrainingConfig().held_out, "refit": 0.0}}
"""So that no trial learns from the examples that score it."""
_HELD_OUT = "held_out_accuracy"


class Tuned(NamedTuple):
    config: Config
    metric: str
    score: float
    """On the data that chose it, so it is a little too high."""
    model: Model


def tune(
    out: api.Location,
    *,
    data: str | None = None,
    kb: KBSource = None,
    examples: Examples | None = None,
    dev: Examples | None = None,
    parser: str | None = None,
    encoder: str | None = None,
    supervision: str = "forms",
    config: Config | api.Location | None = None,
    trials: int | None = None,
    seed: int = 0,
    progress: bool = True,
) -> Tuned:
    """Search the config's `[tune]` space, then train a model in `out` with the best settings.

    Trials are scored on the examples `dev`; else on the data set's dev part; else on the examples that
    training holds out. They are kept in `out`, and the same call goes on until there are `trials`.
    """
    extras.require("tune", "optuna")
    from filelock import FileLock, Timeout

    examples, dev = (_repeatable(given) for given in (examples, dev))
    request = api.request_of(out, data, kb, examples, parser, encoder, supervision, config, seed)
    if dev is not None and _same(dev, examples):
        raise DataError("the dev examples must not be the training examples")
    if request.parser == "slots" and dev is None and data is None and examples is not None:
        examples, dev = _split_sentences(examples)
    search = _Search(request._replace(examples=examples, out=None, taught=False), dev)
    home = Path(out) / "tuning"
    folder.prepare(Path(out))
    home.mkdir(exist_ok=True)
    try:
        with FileLock(home / ".lock", timeout=0):
            best = search.run(home, trials or request.config.tune.trials, progress)
    except Timeout:
        raise DataError(f"another search is running in {out}") from None
    chosen, metric = changed(request.config, [_by_section(best.params)]), best.user_attrs["metric"]
    heading = [f"The settings of trial {best.number + 1}, whose {metric} was {best.value:.2f}."]
    usual = settings(request.data, chosen.parser, chosen.encoder.name)
    text = config_text(chosen, usual, heading)
    write_atomically(home / "best.toml", text.encode())
    return Tuned(chosen, metric, best.values[0], launch(request._replace(config=chosen, progress=progress)))


class _Search:
    def __init__(self, request: Request, dev: Examples | None) -> None:
        self.request, self.dev = request, dev
        self.space = request.config.tune.space or _usual_space(request.config)
        for title, name, values in self._dimensions():
            if name in _FIXED.get(title, ()):
                raise DataError(f"{title}.{name} decides what scores a trial, so it cannot be tuned")
            for value in (values.low, values.high) if isinstance(values, Range) else values:
                changed(request.config, [{title: {name: value}}])

    def run(self, home: Path, trials: int, progress: bool) -> optuna.trial.FrozenTrial:
        import optuna
        from optuna.trial import TrialState

        optuna.logging.set_verbosity(logging.ERROR)
        study = self._study(home)
        for interrupted in study.get_trials(states=[TrialState.RUNNING]):
            study.tell(interrupted.number, state=TrialState.FAIL)
        while (done := len(study.get_trials(states=[TrialState.COMPLETE, TrialState.PRUNED]))) < trials:
            study.sampler = optuna.samplers.TPESampler(seed=(self.request.seed + done) % 2**32)
            if not done and not study.get_trials(states=[TrialState.WAITING]):
                study.enqueue_trial(self._starting_point())
            study.optimize(self._score, n_trials=1)
            if progress:
                trial = study.trials[-1]
                result = f"{trial.value:.2f}" if trial.state == TrialState.COMPLETE else "pruned"
                logging.getLogger("scanner").warning(
                    f"trial {done + 1} of {trials}: {result}  {trial.params}"
                )
        return study.best_trial

    def _study(self, home: Path) -> optuna.Study:
        """Another request or space has a study of its own: their scores cannot be compared."""
        import optuna
        from sqlalchemy import URL

        config = changed(self.request.config, [{"tune": {"trials": 1}}])
        scoring = identity_of(self.request._replace(examples=self.dev))
        name = f"{identity_of(self.request._replace(config=config)):08x}"
        return optuna.create_study(
            storage=URL.create("sqlite", database=str(home / "trials.sqlite")).render_as_string(),
            study_name=name if self.dev is None else f"{name}-{scoring:08x}",
            direction="maximize",
            pruner=optuna.pruners.MedianPruner(n_startup_trials=3, n_warmup_steps=30),
            load_if_exists=True,
        )

    def _dimensions(self) -> list[tuple[str, str, Any]]:
        return [(title, name, values) for title in self.space for name, values in self.space[title].items()]

    def _starting_point(self) -> dict[str, Any]:
        """The first trial has the settings as they are, where the space allows."""
        point = {}
        for title, name, values in self._dimensions():
            now = getattr(getattr(self.request.config, title), name)
            if now is not None and (
                values.low <= now <= values.high if isinstance(values, Range) else now in values
            ):
                point[f"{title}.{name}"] = now
        return point

    def _score(self, trial: optuna.Trial) -> float:
        import optuna

        for title, name, values in self._dimensions():
            _suggest(trial, f"{title}.{name}", values)
        request, checks = self.request, []
        logs = request.config.training.logs and str(
            Path(request.config.training.logs) / f"trial-{trial.number + 1}"
        )
        config = changed(request.config, [_by_section(trial.params), _FIXED, {"training": {"logs": logs}}])

        def watch(share: float, check: Check) -> None:
            checks.append(check)
            trial.report(100 * check.accuracy + 0.01 * check.negated_loss, 10 * len(checks))
            if config.tune.prune and share < 1 and trial.should_prune():
                raise optuna.TrialPruned

        model = launch(request._replace(config=config), alone=True, watch=watch)
        if self.dev is not None:
            scores = api.evaluate(model, examples=self.dev).scores
        elif request.data:
            scores = api.evaluate(model, data=request.data, part="dev").scores
        elif checks:
            scores = {_HELD_OUT: 100 * checks[-1].accuracy}
        else:
            raise DataError("training held no examples out to score a trial on: give some with --dev FILE")
        metric = config.tune.metric or next(name for name in (*_METRICS, _HELD_OUT) if name in scores)
        if metric not in scores:
            raise DataError(f"there is no score {metric!r} here: choose from {', '.join(scores)}")
        trial.set_user_attr("metric", metric)
        return scores[metric]


def _usual_space(config: Config) -> Space:
    sections = [title for title in KINDS[config.parser].sections if title != "encoder"]
    if not sections:
        raise DataError(f"the {config.parser} parser has no settings to tune")
    rate = config.training.learning_rate
    training = {"learning_rate": Range(rate / 4, min(rate * 3, 1), log=True), "weight_decay": Range(0.0, 0.6)}
    return {"training": dict(training), sections[0]: {"dropout": Range(0.05, 0.5)}}


def _suggest(trial: optuna.Trial, name: str, values: Range | tuple[Any, ...]) -> None:
    if not isinstance(values, Range):
        trial.suggest_categorical(name, values)
    elif isinstance(values.low, int) and isinstance(values.high, int):
        trial.suggest_int(name, values.low, values.high, log=values.log)
    else:
        trial.suggest_float(name, values.low, values.high, log=values.log)


def _by_section(params: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    sections: dict[str, dict[str, Any]] = {}
    for key, value in params.items():
        title, _, name = key.partition(".")
        sections.setdefault(title, {})[name] = value
    return sections


def _split_sentences(examples: Examples) -> tuple[Examples, Examples]:
    """The slot parser holds nothing out itself."""
    rest, held = (
        [{"tokens": s.words, "spans": [[span.start, span.end, span.label] for span in s.spans]} for s in part]
        for part in hold_out(sentences_of(examples), TrainingConfig().held_out)
    )
    if not held:
        raise DataError("there are too few examples to hold some out: give others with --dev FILE")
    return rest, held


def _repeatable(examples: Examples | None) -> Examples | None:
    return examples if examples is None or isinstance(examples, str | os.PathLike) else list(examples)


def _same(first: Examples, second: Examples | None) -> bool:
    if isinstance(first, str | os.PathLike) and isinstance(second, str | os.PathLike):
        return Path(first).resolve() == Path(second).resolve()
    return first == second
