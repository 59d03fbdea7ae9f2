import json
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

import scanner

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

DATA = Path(os.environ.get("SCANNER_DATA") or Path(__file__).parents[2] / "shared" / "data").resolve()


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """Tests never touch the user's own cache or lessons."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCANNER_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        patch.delenv("SCANNER_LESSONS", raising=False)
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


@pytest.fixture(scope="session")
def world_model(environment, tmp_path_factory):
    """The bundled parser, as a new user gets it: trained on first use, by one of the runners."""
    own, run = Path(os.environ["SCANNER_CACHE"]) / "models", tmp_path_factory.getbasetemp()
    shared = (run.parent if "PYTEST_XDIST_WORKER" in os.environ else run) / "world-models"
    with FileLock(shared.with_suffix(".lock")):
        if shared.exists():
            shutil.copytree(shared, own, dirs_exist_ok=True)
        model = scanner.load()
        shutil.copytree(own, shared, dirs_exist_ok=True)
    return model


@pytest.fixture(scope="session")
def tiny(tmp_path_factory, environment):
    """A folder with a small KB, model-written examples, a config for short training, and the model."""
    folder = tmp_path_factory.mktemp("tiny")
    (folder / "kb").mkdir()
    (folder / "kb" / "islands.csv").write_text("name,area\nArra,10\nBrel,20\nCorv,30\n")
    towns = "name,island,population\nDunn,Arra,100\nEsk,Arra,200\nFenn,Brel,300\nGorm,Corv,50\n"
    (folder / "kb" / "towns.csv").write_text(towns)
    pairs = [("how many towns are there", "count(town(all))"), ("list the islands", "island(all)")]
    for island in ("Arra", "Brel"):
        within = f"town(island_2(islandid('{island}')))"
        pairs += [
            (f"towns on {island}", within),
            (f"how many towns are on {island}", f"count({within})"),
            (f"the largest town on {island}", f"largest_one(population_1({within}))"),
            (f"towns not on {island}", f"exclude(town(all), island_2(islandid('{island}')))"),
            (f"area of {island}", f"area_1(islandid('{island}'))"),
        ]
    pairs += [(f"population of {town}", f"population_1(townid('{town}'))") for town in ("Dunn", "Esk")]
    lines = [json.dumps({"question": question, "funql": funql}) + "\n" for question, funql in pairs]
    (folder / "examples.jsonl").write_text("".join(lines))
    (folder / "config.toml").write_text(
        "[network]\nword_size = 24\nbuffer_size = 24\nstack_size = 32\nsymbol_size = 24\ndropout = 0.1\n"
        "[training]\nsynthesised = 0\nepochs = 30\nlearning_rate = 0.02\nnested = 0\nswapped = 0\n"
    )
    options = {"examples": folder / "examples.jsonl", "config": folder / "config.toml", "progress": False}
    scanner.train(folder / "model", kb=folder / "kb", parser="two-stage", **options)
    return folder


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a small BERT with random weights, which reads a word letter by letter."""
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("encoder")
    letters = "abcdefghijklmnopqrstuvwxyz0123456789"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    transformers.BertTokenizer(vocab={piece: at for at, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32}
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        config = transformers.BertConfig(vocab_size=len(pieces), initializer_range=0.2, **sizes)
        transformers.BertModel(config).save_pretrained(folder)
    return str(folder)
