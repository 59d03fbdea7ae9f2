"""Settings for training, one section a module. A config file sets any of them."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, get_type_hints

import msgspec

from scanner.config.base import File, Progress, Section
from scanner.config.decoder import DecoderConfig
from scanner.config.encoder import EncoderConfig
from scanner.config.graph import GraphConfig
from scanner.config.kernels import KernelsConfig
from scanner.config.seq2act import Seq2ActConfig
from scanner.config.slots import SlotsConfig
from scanner.config.training import RerankConfig, SearchConfig, TrainingConfig
from scanner.config.tune import TuneConfig
from scanner.config.two_stage import NetworkConfig
from scanner.errors import DataError
from scanner.files import read_toml

__all__ = [
    "Changes",
    "Config",
    "EncoderConfig",
    "NetworkConfig",
    "Progress",
    "RerankConfig",
    "SearchConfig",
    "TrainingConfig",
    "changed",
    "read_changes",
    "read_config",
    "record",
]

Changes = Mapping[str, Any]
"""Some settings, by section, as a config file has them."""


class Config(Section, frozen=True):
    parser: str = "scanner"
    """The parser to train, unless --parser names one."""
    encoder: EncoderConfig = EncoderConfig()
    network: NetworkConfig = NetworkConfig()
    decoder: DecoderConfig = DecoderConfig()
    seq2act: Seq2ActConfig = Seq2ActConfig()
    slots: SlotsConfig = SlotsConfig()
    kernels: KernelsConfig = KernelsConfig()
    graph: GraphConfig = GraphConfig()
    training: TrainingConfig = TrainingConfig()
    search: SearchConfig = SearchConfig()
    rerank: RerankConfig = RerankConfig()
    tune: TuneConfig = TuneConfig()


def read_config(path: Path) -> Config:
    return changed(Config(), [read_changes(path)])


def read_changes(path: Path) -> Changes:
    """What a config file sets, checked, and with its paths made absolute."""
    config, changes = read_toml(path, Config, DataError), read_toml(path, dict[str, Any], DataError)
    for section, name in file_settings(config):
        changes[section][name] = str(path.absolute().parent / Path(changes[section][name]).expanduser())
    return changes


def changed(config: Config, layers: Iterable[Changes]) -> Config:
    """The config with each layer of changes made in turn."""
    settings = msgspec.to_builtins(config)
    for changes in layers:
        for name, value in changes.items():
            settings[name] = settings.get(name, {}) | value if isinstance(value, dict) else value
    try:
        return msgspec.convert(settings, Config)
    except msgspec.ValidationError as problem:
        raise DataError(f"bad setting: {problem}") from None


def file_settings(config: Config) -> list[tuple[str, str]]:
    """The section and name of each setting that holds a path."""
    return [
        (title, name)
        for title, section in msgspec.structs.asdict(config).items()
        if isinstance(section, Section)
        for name, kind in get_type_hints(type(section), include_extras=True).items()
        if kind == File and getattr(section, name)
    ]


def record(config: Config) -> dict[str, Any]:
    """The settings as a model's manifest keeps them: without the user's paths."""
    blanks = [{section: {name: ""}} for section, name in file_settings(config)]
    return msgspec.to_builtins(changed(config, blanks))
