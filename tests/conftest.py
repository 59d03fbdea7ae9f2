import os
from pathlib import Path

import pytest
from hypothesis import settings

import scanner

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

DATA = Path(os.environ.get("SCANNER_DATA") or Path(__file__).parents[2] / "shared" / "data").resolve()


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """Tests never touch the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCANNER_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("SCANNER_DATA", str(DATA))
        yield


@pytest.fixture(scope="session")
def shared_data():
    """Gives the folder of a public data set, or skips the test if it is absent."""

    def folder(name):
        if not (DATA / name).is_dir():
            pytest.skip(f"needs the data set {name}: set SCANNER_DATA to a folder that has it")
        return DATA / name

    return folder


@pytest.fixture(scope="session")
def geoquery_kb(shared_data, environment):
    shared_data("geoquery")
    return scanner.open_kb("geoquery")


@pytest.fixture(scope="session")
def world_kb(environment):
    return scanner.open_kb()


@pytest.fixture
def cli(capfd, monkeypatch):
    """Runs the command in this process, and gives its exit status, standard output and standard error."""
    from scanner.cli.main import main

    def run(*args):
        monkeypatch.setattr("sys.argv", ["scanner", *map(str, args)])
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capfd.readouterr()

    return run
