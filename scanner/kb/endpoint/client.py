"""Sends SELECT queries to an endpoint, and gives either all their rows or an error."""

import os
import re
import time
import urllib.request
from collections.abc import Collection, Sequence
from email.message import Message
from email.utils import parsedate_to_datetime
from http.client import HTTPException, HTTPResponse
from typing import Any
from urllib.error import HTTPError
from urllib.parse import parse_qsl, urljoin, urlsplit

import msgspec
from msgspec import Struct, field
from SPARQLWrapper import JSON, POST, SPARQLWrapper

from scanner.errors import KBError, LimitError
from scanner.kb.rdf.graph import BLANK, IRI, STRING, Term
from scanner.schema.rdf import XSD

USER_AGENT = "Scanner (scanner-semparse on PyPI; read-only question answering) SPARQLWrapper"
TIMEOUT_SECONDS = 60
MAX_RETRIES = 3
MAX_WAIT_SECONDS = 60
MAX_ROWS = 2_000_000
MAX_RESPONSE_BYTES = 512 << 20

_SECRET = re.compile("key|token|secret|passw|auth|signature", re.IGNORECASE)
_TIMED_OUT = re.compile("timed? ?out|time limit", re.IGNORECASE)
_PORTS = {"http": 80, "https": 443}

Row = tuple[Term | None, ...]


class EndpointError(KBError):
    """An endpoint that cannot be reached, or does not give a whole answer."""


class QueryFailedError(EndpointError):
    """The server took a query, and ran out of time or failed on it. A simpler one may still succeed."""


class _Cell(Struct, gc=False):
    type: str
    value: Any
    datatype: str = STRING
    language: str = field(name="xml:lang", default="")

    def term(self) -> Term:
        """Virtuoso says "typed-literal", as a draft of the standard did."""
        literal = f"@{self.language.lower()}" if self.language else self.datatype
        return Term(str(self.value), {"uri": IRI, "bnode": BLANK}.get(self.type, literal))


class _Results(Struct):
    bindings: list[dict[str, _Cell]]


class _Response(Struct):
    results: _Results


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would send our credentials along to any host, and turn the POST into a GET with no query."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


class _Request(SPARQLWrapper):
    """One query, sent through an opener of its own: SPARQLWrapper's is the whole process's."""

    def __init__(self, url: str, query: str, timeout: float) -> None:
        super().__init__(url, returnFormat=JSON, agent=USER_AGENT)
        self.setMethod(POST)
        self.setOnlyConneg(True)
        # Not `setQuery`, which guesses from the words in the text whether it is an update.
        self.queryString, self.queryType, self.seconds = query, "SELECT", timeout
        self.handlers: list[urllib.request.BaseHandler] = [_NoRedirects()]
        parts, setting = urlsplit(url), os.environ.get
        # Credentials are for one host, so that a model folder from elsewhere cannot collect them.
        if setting("SCANNER_SPARQL_HOST", "").lower() not in (parts.hostname, parts.netloc.lower()):
            return
        for name, value in parse_qsl(setting("SCANNER_SPARQL_PARAMETERS", "")):
            self.addParameter(name, value)
        if token := setting("SCANNER_SPARQL_TOKEN", "").strip():
            self.addCustomHttpHeader("Authorization", f"Bearer {token}")
        elif user := setting("SCANNER_SPARQL_USER"):
            passwords = urllib.request.HTTPPasswordMgrWithPriorAuth()
            passwords.add_password(
                None, url, user, setting("SCANNER_SPARQL_PASSWORD", ""), parts.scheme == "https"
            )
            self.handlers.append(urllib.request.HTTPDigestAuthHandler(passwords))
            self.handlers.append(urllib.request.HTTPBasicAuthHandler(passwords))

    def _query(self) -> tuple[HTTPResponse, str]:
        opener = urllib.request.build_opener(*self.handlers)
        return opener.open(self._createRequest(), timeout=self.seconds), self.returnFormat


class Client:
    """Keeps no answer between queries, so threads can share it."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            usable = parts.scheme in _PORTS and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise KBError("an endpoint's address is a URL such as https://example.org/sparql")
        if "@" in parts.netloc or any(_SECRET.search(name) for name, _ in parse_qsl(parts.query)):
            raise KBError(
                "an endpoint's address is saved with a model, so it may hold no secret: set "
                "SCANNER_SPARQL_HOST, and SCANNER_SPARQL_USER and _PASSWORD, or _TOKEN, or _PARAMETERS"
            )
        self.url = url
        self.server = ""
        """What the server last called itself."""

    def rows(
        self, variables: Sequence[str], pattern: str, limit: int | None = None, as_text: Collection[str] = ()
    ) -> list[Row]:
        """The distinct values of `variables` in a pattern: all of them, or any `limit`.

        Those in `as_text` come through STR, since Virtuoso's JSON rounds a double to six digits.
        """
        columns = [f"{name[1:]}_text" if name in as_text else name[1:] for name in variables]
        head = " ".join(f"(STR({name}) AS {name}_text)" if name in as_text else name for name in variables)
        every = f"SELECT DISTINCT {' '.join(variables)} WHERE {{\n{pattern}\n}}"
        some = every if limit is None else f"{every} LIMIT {limit}"
        rows, capped = self._select(f"SELECT {head} WHERE {{ {{ {some} }} }}" if as_text else some, columns)
        if not capped or len(rows) == limit or (total := self.count(some)) == len(rows):
            return rows
        if total > MAX_ROWS:
            raise LimitError(f"the answer from {self.url} has {total:,} rows, and the limit is {MAX_ROWS:,}")
        # Virtuoso refuses ORDER BY with an OFFSET past 10,000, unless the sorting is in a sub-select.
        ordered = f"SELECT {head} WHERE {{ {{ {every} ORDER BY {' '.join(variables)} }} }}"
        found: dict[Row, None] = {}
        size = max(len(rows), 1)
        for start in range(0, total, size):
            page = self._select(f"{ordered} LIMIT {min(size, total - start)} OFFSET {start}", columns)[0]
            found |= dict.fromkeys(page)
            if len(found) != min(start + size, total):
                raise EndpointError(f"{self.url} cuts answers at {size:,} rows, and its pages do not add up")
        return list(found)

    def count(self, query: str) -> int:
        rows = self._select(f"SELECT (COUNT(*) AS ?n) WHERE {{ {{ {query} }} }}", ["n"])[0]
        if not (rows and (number := rows[0][0]) and number.value.isdecimal()):
            raise EndpointError(f"{self.url} did not answer a COUNT with a number")
        return int(number.value)

    def _select(self, query: str, columns: list[str]) -> tuple[list[Row], bool]:
        """The rows of one response, and whether the server may have cut them off."""
        headers, body = self._send(f"PREFIX xsd: <{XSD}>\n{query}")
        self.server = headers.get("Server", "")
        if headers.get("X-SQL-State") == "S1TAT":
            raise QueryFailedError(f"{self.url} ran out of time, and sent only part of the answer")
        try:
            bindings = msgspec.json.decode(body, type=_Response).results.bindings
        except (msgspec.DecodeError, UnicodeDecodeError):
            if not body.lstrip().startswith(b"{"):
                raise EndpointError(f"{self.url} did not answer in SPARQL JSON: {_excerpt(body)}") from None
            raise EndpointError(
                f"{self.url} sent an incomplete or invalid answer: {_excerpt(body[-160:])}"
            ) from None
        rows = [tuple(row[name].term() if name in row else None for name in columns) for row in bindings]
        return rows, "X-SPARQL-MaxRows" in headers

    def _send(self, query: str) -> tuple[Message, bytes]:
        url, timeout, attempt = self.url, _timeout(), 0
        while True:
            try:
                deadline = time.monotonic() + timeout
                with _Request(url, query, timeout).query().response as response:
                    return response.headers, self._body(response, deadline)
            except HTTPError as refusal:
                with refusal:
                    url = self._after(refusal, url, attempt)
                attempt += 1
            except (OSError, HTTPException, ValueError) as problem:
                reason = getattr(problem, "reason", problem)
                if isinstance(reason, TimeoutError):
                    advice = "SCANNER_SPARQL_TIMEOUT sets the limit"
                    raise QueryFailedError(
                        f"{self.url} did not answer within {timeout:g} s: {advice}"
                    ) from None
                # The message of a ValueError may quote the Authorization header.
                cause = (
                    "the address or the credentials are unusable" if type(reason) is ValueError else reason
                )
                raise EndpointError(f"cannot reach {self.url}: {_excerpt(str(cause).encode())}") from None

    def _body(self, response: HTTPResponse, deadline: float) -> bytes:
        body = bytearray()
        while chunk := response.read1(1 << 20):
            body += chunk
            if time.monotonic() > deadline:
                raise TimeoutError
            if len(body) > MAX_RESPONSE_BYTES:
                raise LimitError(f"the answer from {self.url} is larger than {MAX_RESPONSE_BYTES >> 20} MB")
        return bytes(body)

    def _after(self, refusal: HTTPError, url: str, attempt: int) -> str:
        """Where to try again, having waited if the server asks for that. Raises if there is no point."""
        status = refusal.code
        if status in (301, 302, 307, 308) and attempt < MAX_RETRIES:
            target = urljoin(url, refusal.headers.get("Location", ""))
            old, new = urlsplit(url), urlsplit(target)
            upgraded = (old.scheme, new.scheme, old.hostname) == (
                "http",
                "https",
                new.hostname,
            ) and not new.port
            if not (upgraded or old[:2] == new[:2]):
                raise EndpointError(
                    f"{self.url} redirects to {_excerpt(target.encode())}: give that address if you trust it"
                )
            return new._replace(query=new.query or old.query).geturl()
        if status == 401:
            raise EndpointError(
                f"{self.url} wants credentials (status 401): set SCANNER_SPARQL_HOST={urlsplit(url).netloc}, "
                "and SCANNER_SPARQL_USER and SCANNER_SPARQL_PASSWORD, or SCANNER_SPARQL_TOKEN"
            )
        try:
            said = _excerpt(refusal.read(4096))
        except (OSError, HTTPException):
            said = ""
        # QLever says 429 for a query that took too long, which would only take too long again.
        if status not in (429, 502, 503) or _TIMED_OUT.search(said) or attempt >= MAX_RETRIES:
            error = QueryFailedError if status in (400, 500) else EndpointError
            raise error(f"{self.url} answered with status {status}: {said or refusal.reason}")
        wait = _seconds_until(refusal.headers.get("Retry-After", ""), default=2.0**attempt)
        if wait > MAX_WAIT_SECONDS:
            raise EndpointError(
                f"{self.url} is busy (status {status}), and asks to be left alone for {wait:.0f} s"
            )
        time.sleep(wait)
        return url


def _timeout() -> float:
    setting = os.environ.get("SCANNER_SPARQL_TIMEOUT") or str(TIMEOUT_SECONDS)
    if not re.fullmatch(r"\d{1,6}(\.\d+)?", setting) or not float(setting):
        raise KBError(f"SCANNER_SPARQL_TIMEOUT is a number of seconds, not {setting!r}")
    return float(setting)


def _seconds_until(retry_after: str, default: float) -> float:
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except ValueError:
        return default


def _excerpt(body: bytes) -> str:
    """What a server said, as one short line that is safe to print."""
    text = body[:4096].decode(errors="replace").partition("SPARQL query:")[0]
    return "".join(filter(str.isprintable, " ".join(text.split())))[:200]
