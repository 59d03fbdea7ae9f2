import http.client

import psutil
import pytest

from scanner.errors import ScannerError
from scanner.server.limits import MAX_BODY, MAX_UPLOAD
from scanner.server.settings import Settings

TOKEN = "a-token-for-this-test"
LESSON = {"word": "burg", "means": "town"}


def test_it_listens_on_loopback(server):
    sockets = server.process.net_connections()
    assert [s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN] == ["127.0.0.1"]


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "other.example"},
        {"host": "localhost.other.example", "origin": "http://localhost.other.example"},
        {"host": "["},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_another_site_cannot_drive_it(client, headers):
    assert client.post("/teach", json=LESSON, headers=headers).status_code == 403
    assert client.get("/schema", headers=headers).status_code == 403
    assert client.get("/lessons").json() == []


def test_its_own_page_can(client, server):
    assert client.post("/teach", json=LESSON, headers={"origin": server.url}).status_code == 200
    assert client.get("/", headers={"host": "localhost:1", "sec-fetch-site": "cross-site"}).status_code == 200
    assert "frame-ancestors 'none'" in client.get("/").headers["content-security-policy"]


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "other.example"])
def test_any_other_address_needs_a_token(host):
    with pytest.raises(ScannerError, match="needs a token"):
        Settings(host=host)
    with pytest.raises(ScannerError, match="at least 16"):
        Settings(host=host, token="short")
    assert TOKEN not in repr(Settings(host=host, token=TOKEN))


def test_a_token_guards_every_route_but_health(serve, connect, towns):
    with serve("--kb", towns, "--workers", 1, SCANNER_TOKEN=TOKEN) as server, connect(server) as client:
        paths = client.get("/openapi.json").json()["paths"]
        for wrong in ({}, {"authorization": f"Bearer {TOKEN}x"}, {"authorization": b"Bearer \xff"}):
            statuses = {
                path: client.request(method, path, headers=wrong).status_code
                for path, methods in paths.items()
                for method in methods
            }
            assert statuses.pop("/health") == 200 and set(statuses.values()) == {401}
        assert client.get("/schema", headers={"authorization": f"Bearer {TOKEN}"}).status_code == 200


def test_a_request_cannot_name_a_path(client, tiny):
    assert client.post("/ask", json={"question": "towns", "kb": str(tiny / "kb")}).status_code == 422
    assert client.post("/ask", json={"question": "towns", "model": str(tiny / "model")}).status_code == 400
    refused = client.post("/evaluate", json={"examples": str(tiny / "examples.jsonl")}).json()
    assert refused["message"].startswith("the examples file has no header")
    assert client.get("/static/%2e%2e/app.py").status_code == 404


def test_a_body_is_limited_whether_or_not_it_says_its_size(client, server):
    assert client.post("/ask", content=iter([bytes(MAX_BODY), b" "])).status_code == 413
    build = client.post("/builds", json={}).json()["id"]
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"))
    connection.request("PUT", f"/builds/{build}/files/a.csv", headers={"content-length": MAX_UPLOAD + 1})
    assert connection.getresponse().status == 413
    connection.close()
