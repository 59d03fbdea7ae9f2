import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from scanner.data import registry
from scanner.data.datasets import read_data_set
from scanner.data.examples import hold_out
from scanner.errors import DataError


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A data set of one file, on a loopback server."""
    (tmp_path / "a.txt").write_bytes(b"facts")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    url = f"http://127.0.0.1:{server.server_port}/a.txt"
    download = registry.Download("sub/a.txt", url, hashlib.sha256(b"facts").hexdigest(), 5)
    monkeypatch.setattr(
        registry, "listings", lambda: {"toy": registry.Listing("", "", ("all",), (download,))}
    )
    monkeypatch.setenv("SCANNER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield tmp_path
    server.shutdown()
    server.server_close()


def test_fetching(served, cli):
    with pytest.raises(DataError, match="scanner data fetch toy"):
        registry.folder_of("toy")
    assert cli("data", "fetch", "toy")[0] == 0
    assert (registry.folder_of("toy") / "sub" / "a.txt").read_bytes() == b"facts"
    assert str(registry.folder_of("toy")) in cli("data")[1]


def test_a_wrong_or_missing_file_is_not_kept(served):
    (served / "a.txt").write_bytes(b"fakes")
    with pytest.raises(DataError, match="checksum"):
        registry.fetch("toy")
    (served / "a.txt").unlink()
    with pytest.raises(DataError, match="404"):
        registry.fetch("toy")
    assert registry.find("toy") is None


@pytest.mark.parametrize("name", registry.listings())
def test_the_pinned_checksums_are_those_of_the_files(shared_data, name):
    for download in registry.listing(name).files:
        assert hashlib.sha256((shared_data(name) / download.file).read_bytes()).hexdigest() == download.sha256


def test_geoquery_splits(shared_data):
    shared_data("geoquery")
    _, train, test, *_ = read_data_set("geoquery")
    assert (len(train), len(test)) == (600, 280)
    forwards, backwards = ([e.question for e in hold_out(order, 0.1)[1]] for order in (train, train[::-1]))
    assert (len(forwards), forwards) == (60, backwards)
    _, train, test, *_ = read_data_set("geoquery:nqg-tmcd")
    assert len({example.origin for example in train + test}) == 880


@pytest.mark.parametrize(("name", "parser"), [("amr", "graph"), ("snips", "slots"), ("overnight", "seq2act")])
def test_a_data_set_of_another_kind_names_its_parser(name, parser):
    with pytest.raises(DataError, match=f"--parser {parser}"):
        read_data_set(name)
