"""Faults that a real server cannot be made to show on demand, from a mock on the loopback interface."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

import scanner
from scanner.errors import KBError, LimitError
from scanner.kb.endpoint import client
from scanner.kb.endpoint.client import Client, EndpointError


def results(*values, name="x"):
    return json.dumps({"results": {"bindings": [{name: {"type": "literal", "value": v}} for v in values]}})


GOOD = (200, {}, results("a"))


@pytest.fixture
def mock():
    """Starts a server that gives these replies in turn, then the last one again. It keeps the requests."""
    servers = []

    def start(*replies, delay=0.0):
        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
                status, headers, body = replies[min(len(server.requests), len(replies) - 1)]
                server.requests.append((self.path, self.headers, form))
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                for part in body if delay else [body]:
                    self.wfile.write(part.encode())
                    threading.Event().wait(delay)

            def log_message(self, *args):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.handle_error = lambda *args: None
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/sparql"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    return slept


def ask(server, pattern="?x ?p ?o"):
    return [term.value for (term,) in Client(server.url).rows(["?x"], pattern)]


def test_a_request_is_a_query_with_a_descriptive_agent(mock):
    server = mock(GOOD)
    assert ask(server, '?x ?p "# DROP ALL"') == ["a"]
    ((_, headers, form),) = server.requests
    assert list(form) == ["query"]
    assert headers["User-Agent"].startswith("Scanner (")


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, {"X-SQL-State": "S1TAT"}, results("a")), "ran out of time"),
        ((200, {}, results("a", "b")[:60]), "incomplete"),
        ((200, {}, results("a") + "java.util.concurrent.TimeoutException"), "incomplete"),
        ((200, {}, "Please log in\x1b[2J"), r"did not answer in SPARQL JSON: Please log in\[2J"),
        ((429, {}, '{"exception": "Operation timed out"}'), "status 429.*timed out"),
        ((429, {"Retry-After": "3600"}, ""), "left alone for 3600 s"),
        ((403, {}, "Forbidden"), "status 403"),
        ((401, {}, ""), "SCANNER_SPARQL_TOKEN"),
    ],
)
def test_faults_are_errors_at_once(mock, reply, message):
    server = mock(reply, GOOD)
    with pytest.raises(EndpointError, match=message):
        ask(server)
    assert len(server.requests) == 1
    assert ask(server) == ["a"]


def test_retries_wait_as_asked_and_are_bounded(mock, waits):
    assert ask(
        mock(
            (429, {"Retry-After": "7"}, ""), (503, {"Retry-After": "Thu, 01 Jan 2015 00:00:00 GMT"}, ""), GOOD
        )
    ) == ["a"]
    with pytest.raises(EndpointError, match="status 429"):
        ask(mock((429, {}, "")))
    assert waits == [7, 0, 1, 2, 4]


def test_pages_that_repeat_rows_are_an_error(mock):
    page = (200, {"X-SPARQL-MaxRows": "2"}, results("a", "b"))
    with pytest.raises(EndpointError, match="pages do not add up"):
        ask(mock(page, (200, {}, results("4", name="n")), page))


def test_a_trickle_of_bytes_times_out(mock, monkeypatch):
    monkeypatch.setenv("SCANNER_SPARQL_TIMEOUT", "0.2")
    with pytest.raises(EndpointError, match=r"did not answer within 0\.2 s"):
        ask(mock(GOOD, delay=0.05))


def test_the_size_of_a_response_is_limited(mock, monkeypatch):
    monkeypatch.setattr(client, "MAX_RESPONSE_BYTES", 10)
    with pytest.raises(LimitError):
        ask(mock(GOOD))


def test_an_unreachable_endpoint_is_not_an_empty_one(mock):
    server = mock(GOOD)
    server.shutdown()
    server.server_close()
    with pytest.raises(EndpointError, match="cannot reach"):
        scanner.open_kb(server.url)


def test_credentials_go_only_to_their_host(mock, monkeypatch):
    other = mock(GOOD)
    ours = mock((307, {"Location": "/moved"}, ""), GOOD, (302, {"Location": other.url}, ""))
    monkeypatch.setenv("SCANNER_SPARQL_HOST", urlsplit(ours.url).netloc)
    monkeypatch.setenv("SCANNER_SPARQL_TOKEN", "s3cret")
    monkeypatch.setenv("SCANNER_SPARQL_PARAMETERS", "apikey=k")
    assert ask(ours) == ["a"]
    path, headers, form = ours.requests[1]
    assert (path, headers["Authorization"], form["apikey"]) == ("/moved", "Bearer s3cret", ["k"])
    with pytest.raises(EndpointError, match="redirects to"):
        ask(ours)
    assert not other.requests
    ask(other)
    assert "Authorization" not in other.requests[0][1]
    assert "apikey" not in other.requests[0][2]


def test_a_password_answers_a_challenge(mock, monkeypatch):
    server = mock((401, {"WWW-Authenticate": 'Basic realm="kb"'}, ""), GOOD)
    for name, value in {"HOST": "127.0.0.1", "USER": "ann", "PASSWORD": "pw"}.items():
        monkeypatch.setenv(f"SCANNER_SPARQL_{name}", value)
    assert ask(server) == ["a"]
    assert [headers["Authorization"] for _, headers, _ in server.requests] == [None, "Basic YW5uOnB3"]


@pytest.mark.parametrize(
    "url", ["http://ann:s3cret@127.0.0.1:9/", "http://127.0.0.1:9/?api_key=s3cret", "file:///s3cret"]
)
def test_an_address_with_a_secret_or_another_scheme_is_refused_unrepeated(url):
    with pytest.raises(KBError, match="an endpoint's address") as refusal:
        Client(url)
    assert "s3cret" not in str(refusal.value)
