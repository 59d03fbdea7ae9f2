import gzip
import io
import signal
import socket
import zipfile

import pytest

import scanner
from scanner.errors import LimitError
from scanner.server import uploads
from scanner.server.limits import MAX_BUILDS

BIRDS = b"name,wingspan\nWren,15\nHeron,180\n"
COUNT = "how many birds are there"


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


@pytest.fixture
def build(client):
    name = client.post("/builds", json={}).json()["id"]
    client.put(f"/builds/{name}/files/birds.csv", content=BIRDS).raise_for_status()
    return name


def train(client, build, **settings):
    client.post(f"/builds/{build}/train", json={"parser": "grammar", **settings}).raise_for_status()
    return client.finished(build)


def test_only_a_build_that_succeeds_replaces_its_model_and_lessons_stay(client, server, build):
    client.put(f"/builds/{build}/files/lexicon.tsv", content="zorb\tEntityClass\tbird\n")
    assert train(client, build)["state"] == "ready"
    assert client.ask("how many zorbs are there", model=build)["answer"] == [2]
    client.post("/teach", json={"word": "fowl", "means": "bird", "model": build}).raise_for_status()

    client.put(f"/builds/{build}/files/birds.csv", content=BIRDS + b"\xff,1\n")
    failed = train(client, build)
    assert failed["state"] == "failed" and failed["message"].startswith("birds.csv is not UTF-8")
    assert client.ask(COUNT, model=build)["answer"] == [2]

    client.put(f"/builds/{build}/files/birds.csv", content=BIRDS + b"Rook,90\n")
    before = set(server.process.children())
    client.post(f"/builds/{build}/train", json={"epochs": 200, "synthesised": 300})
    assert client.finished(build, lambda status: status["done"] > 0)["total"] > 200
    assert client.put(f"/builds/{build}/files/more.csv", content=BIRDS).status_code == 409
    assert client.post(f"/builds/{build}/cancel").json()["state"] == "cancelled"
    assert set(server.process.children()) <= before
    assert client.ask(COUNT, model=build)["answer"] == [2]

    assert train(client, build)["state"] == "ready"
    assert client.ask("how many fowl are there", model=build)["answer"] == [3]
    assert client.ask("how many towns are there")["answer"] == [6]


def test_word_lists_make_a_parser(client, tmp_path):
    build = client.post("/builds", json={"kind": "lists"}).json()["id"]
    lists = zipped({"lists/spice.txt": "cumin\nsaffron\n", "__MACOSX/lists/._spice.txt": b"\0"})
    assert client.put(f"/builds/{build}/files/lists.zip", content=lists).json()["files"] == ["spice.txt"]
    assert train(client, build)["state"] == "ready"
    found = client.post("/explain", json={"question": "buy cumin", "model": build}).json()
    assert found["frame"] == {"spice": ["cumin"]}
    (tmp_path / "model.zip").write_bytes(client.get(f"/builds/{build}/model.zip").content)
    assert scanner.load(tmp_path / "model.zip").parse("saffron").frame == {"spice": ["saffron"]}


def test_an_uploaded_domain_file_cannot_name_a_path_or_an_endpoint(client, build, towns):
    with socket.create_server(("127.0.0.1", 0)) as endpoint:
        for source in (towns.as_posix(), "..", f"http://127.0.0.1:{endpoint.getsockname()[1]}/sparql"):
            client.put(f"/builds/{build}/files/domain.toml", content=f'sources = ["{source}"]')
            assert "only files that were uploaded" in client.post(f"/builds/{build}/review").json()["message"]
        assert "only files that were uploaded" in train(client, build)["message"]
        endpoint.setblocking(False)
        with pytest.raises(BlockingIOError):
            endpoint.accept()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.zip", zipped({"../b.csv": BIRDS}), "a.zip names a file outside"),
        ("a.zip", zipped({"x/b.csv": BIRDS, "y/b.csv": BIRDS}), "same name"),
        ("a.zip", BIRDS, "cannot unzip a.zip"),
        ("a.csv.gz.gz", gzip.compress(gzip.compress(BIRDS)), "within an archive"),
        ("a.csv.gz", gzip.compress(BIRDS)[:-9], "cannot unpack"),
        ("..%5Cb.csv", BIRDS, "path.name"),
        ("%2e%2e", BIRDS, "path.name"),
        ("é" * 200, BIRDS, "too long"),
    ],
    ids=range(8),
)
def test_a_bad_upload_changes_nothing(client, build, name, content, message):
    assert message in client.put(f"/builds/{build}/files/{name}", content=content).json()["message"]
    assert client.get(f"/builds/{build}").json()["files"] == ["birds.csv"]


@pytest.mark.parametrize("name", ["a.csv.gz", "a.zip", "b.zip"])
def test_nothing_expands_past_the_limit(tmp_path, monkeypatch, name):
    monkeypatch.setattr(uploads, "MAX_BUILD_BYTES", 1 << 20)
    large = bytes(4 << 20)
    packed = gzip.compress(large)
    contents = {"a.csv.gz": packed, "a.zip": zipped({"a.csv": large}), "b.zip": zipped({"a.csv.gz": packed})}
    (tmp_path / name).write_bytes(contents[name])
    (tmp_path / "files").mkdir()
    with pytest.raises(LimitError, match="1 MB"):
        uploads.store(tmp_path / name, tmp_path / "files")
    assert not any((tmp_path / "files").iterdir())


def test_builds_are_limited_in_number(client):
    statuses = [client.post("/builds", json={}).status_code for _ in range(MAX_BUILDS + 1)]
    assert statuses == [201] * MAX_BUILDS + [409]


@pytest.mark.skipif(signal.getsignal(signal.SIGHUP) == signal.SIG_IGN, reason="the tests run under nohup")
def test_a_closed_terminal_leaves_no_upload_behind(serve, connect, towns, tmp_path):
    with serve("--kb", towns, "--workers", 1, TMPDIR=str(tmp_path)) as server, connect(server) as client:
        build = client.post("/builds", json={}).json()["id"]
        client.put(f"/builds/{build}/files/pay.csv", content=b"name,pay\nAda,1\n")
        assert list(tmp_path.rglob("pay.csv"))
        server.process.send_signal(signal.SIGHUP)
        server.process.wait(60)
    assert not list(tmp_path.rglob("pay.csv"))
