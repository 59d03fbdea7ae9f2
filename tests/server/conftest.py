import json
import time

import httpx
import pytest

import scanner
from experiments.serving import served
from scanner.config import changed
from scanner.data.defaults import settings

ISLANDS = "name,area\nArra,10\nBrel,20\nCorv,30\n"
TOWNS = """name,island,population
Dunn,Arra,100
Esk,Arra,200
Esk,Brel,150
Fenn,Brel,300
<img src=x onerror=alert(1)>,Corv,50
=1+1,Corv,-5
"""


class Client(httpx.Client):
    def ask(self, question, **fields):
        return self.post("/ask", json={"question": question, **fields}).raise_for_status().json()

    def finished(self, build, until=lambda status: status["state"] != "training"):
        deadline = time.monotonic() + 120
        while not until(status := self.get(f"/builds/{build}").json()):
            assert status["state"] == "training" and time.monotonic() < deadline, status
            time.sleep(0.05)
        return status


@pytest.fixture(scope="session")
def write_towns():
    def write(folder):
        (folder / "islands.csv").write_text(ISLANDS)
        (folder / "towns.csv").write_text(TOWNS)
        return folder

    return write


@pytest.fixture(scope="session")
def serve(environment):
    """Runs `scanner serve`, with no pretrained vectors."""
    return lambda *arguments, **variables: served(*arguments, SCANNER_EMBEDDINGS="off", **variables)


@pytest.fixture(scope="session")
def connect():
    return lambda server: Client(base_url=server.url, timeout=120, trust_env=False)


@pytest.fixture(scope="session")
def towns(tmp_path_factory, write_towns):
    return write_towns(tmp_path_factory.mktemp("towns", numbered=False))


@pytest.fixture(scope="session")
def server(serve, towns):
    with serve("--kb", towns) as running:
        yield running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture
def client(server, connect, towns):
    """Each test finds the server with no lessons and no builds."""
    with connect(server) as client:
        yield client
        for build in client.get("/builds").json():
            client.delete(f"/builds/{build['id']}")
    for file in towns.glob("taught-*"):
        file.unlink()


@pytest.fixture(scope="session")
def structures(serve, tmp_path_factory):
    """A server of two tiny models that have no knowledge base: `slots`, and `sums`, a graph parser."""
    folder = tmp_path_factory.mktemp("structures")
    requests = [
        {"tokens": [price, food, "please"], "tags": ["B-price", "B-food", "O"]}
        for price in ("cheap", "fancy", "modest")
        for food in ("sushi", "pizza", "tacos", "<b>")
    ]
    sums = [
        {"question": f"add {a} and {b}", "equation": f"{a}+{b}"} for a in range(2, 6) for b in range(6, 10)
    ]
    small = {"size": 16, "lstm_size": 8, "lstm_layers": 1, "dropout": 0.0}
    for name, parser, encoder, examples, changes in (
        ("slots", "slots", "none", requests, {"slots": {"feature_epochs": 20, "feature_learning_rate": 0.1}}),
        (
            "sums",
            "graph",
            "bilstm",
            sums,
            {"graph": small, "training": {"epochs": 40, "learning_rate": 0.03}},
        ),
    ):
        (file := folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, examples)))
        config = changed(settings(None, parser, encoder), [changes])
        scanner.train(folder / name, examples=file, config=config, progress=False)
    with serve("--model", folder / "slots", "--model", folder / "sums", "--workers", 1) as running:
        yield running
        assert "Traceback" not in running.log.read_text()
