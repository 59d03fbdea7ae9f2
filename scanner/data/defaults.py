"""The usual settings of each parser and data set, from the files in `settings/`."""

from pathlib import Path

from scanner.config import Changes, Config, changed, read_changes
from scanner.data.registry import name_and_split

_SETTINGS = Path(__file__).parent / "settings"


def settings(
    data: str | None = None,
    parser: str | None = None,
    encoder: str | None = None,
    given: Config | Path | None = None,
) -> Config:
    """The config of a training run. `parser` and `encoder` override what is `given`.

    A `Config` is complete. A file changes the defaults: the parser's, then the data set's, then those
    of its split; each followed by those for a pretrained encoder, if there is one.
    """
    options: list[Changes] = [
        {"parser": parser} if parser else {},
        {"encoder": {"name": encoder}} if encoder else {},
    ]
    if isinstance(given, Config):
        return changed(given, options)
    options.insert(0, read_changes(given) if given else {})
    parser = changed(Config(), options).parser
    family = "scanner" if parser == "two-stage" else parser
    name, split = name_and_split(data) if data else ("", "")
    stems = [family]
    for subject in filter(None, [name, split and f"{name}.{split}"]):
        stems += [subject, f"{subject}.{family}"]

    def layered(suffixes: list[str]) -> Config:
        paths = [_SETTINGS / f"{stem}{suffix}.toml" for stem in stems for suffix in suffixes]
        return changed(Config(), [*(read_changes(path) for path in paths if path.is_file()), *options])

    plain = layered([""])
    return layered(["", ".pretrained"]) if plain.encoder.pretrained else plain
