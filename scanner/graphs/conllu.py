"""CoNLL-U, the format of Universal Dependencies.

A word is a node, labelled with its form and anchored in the text; its other columns are properties. The
root is the top. The rest of the format is held thus:

- An enhanced dependency is an edge with the attribute `enhanced`, or on a root the property `enhanced_root`.
- An empty node has the property `empty`, and no anchor.
- A multiword token's form, length and other columns are `token` properties of its first word.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from scanner.errors import DataError
from scanner.graphs.blocks import blocks
from scanner.graphs.graph import Edge, Graph, Node, Span, Value, located
from scanner.graphs.mrp import header, json_object, json_text, with_header

FRAMEWORK = "ud"
ENHANCED = (("enhanced", True),)
_COLUMNS = {"lemma": 2, "upos": 3, "xpos": 4, "feats": 5, "misc": 9}
_TOKEN_COLUMNS = {"token": 1} | {f"token_{name}": at for name, at in _COLUMNS.items()}
_ID = re.compile(r"[0-9]{1,9}(?:[-.][0-9]{1,9})?")
_FIELD = re.compile(r"#\s*(sent_id|text|mrp)\s*=\s?(.*)")
_NAMES = {"sent_id": "id", "text": "input"}

Row = list[str]


def read(lines: Iterable[str]) -> Iterator[Graph]:
    comments: list[str] = []
    for first, block in blocks(lines):
        rows = []
        for number, line in enumerate(block, first):
            if line.startswith("#"):
                comments.append(line)
            else:
                rows.append(row := line.split("\t"))
                if len(row) != 10 or not _ID.fullmatch(row[0]):
                    raise DataError(
                        f"line {number}: a CoNLL-U line has an ID and nine more columns, after tabs"
                    )
        if rows:
            with located(f"line {first}"):
                yield _sentence(comments, rows)
            comments = []
        elif any(map(_FIELD.fullmatch, block)):
            raise DataError(f"line {first}: a sentence has no words")


def write(graph: Graph) -> str:
    if not graph.nodes:
        raise DataError("it has no nodes, and a sentence of CoNLL-U has words")
    ids, nodes = names(graph), {node.id: node for node in graph.nodes}
    incoming = defaultdict(list)
    for edge in graph.edges:
        incoming[edge.target].append(edge)
    lines, tops = _comments(graph), set(graph.tops)
    for id in ids:
        lines += map("\t".join, _rows(nodes[id], incoming[id], id in tops, ids))
    return "\n".join(lines) + "\n\n"


def names(graph: Graph) -> dict[int, str]:
    """Each node's ID, in the order of the text if all are anchored, and else of their ids."""
    anchored = all(node.anchors for node in graph.nodes)
    nodes = sorted(graph.nodes, key=lambda node: (node.anchors if anchored else (), node.id))
    return dict(zip((node.id for node in nodes), _numbered(map(is_empty, nodes)), strict=True))


def basic_tree(graph: Graph) -> Graph:
    """A sentence without its enhanced dependencies, empty nodes and records of multiword tokens."""
    dropped = {*_TOKEN_COLUMNS, "token_length", "enhanced_root"}
    nodes = {
        node.id: replace(node, properties=tuple(pair for pair in node.properties if pair[0] not in dropped))
        for node in graph.nodes
        if not is_empty(node)
    }
    edges = (e for e in graph.edges if e.attributes != ENHANCED and e.source in nodes and e.target in nodes)
    return replace(graph, nodes=tuple(nodes.values()), edges=tuple(edges))


def is_empty(node: Node) -> bool:
    return ("empty", "yes") in node.properties


def _numbered(empties: Iterable[bool]) -> Iterator[str]:
    word = after = 0
    for empty in empties:
        word, after = (word, after + 1) if empty else (word + 1, 0)
        yield f"{word}.{after}" if empty else str(word)


def _sentence(comments: list[str], rows: list[Row]) -> Graph:
    words = [row for row in rows if "-" not in row[0]]
    for row, expected in zip(words, _numbered("." in row[0] for row in words), strict=True):
        if row[0] != expected:
            raise DataError(f"word {row[0]} should be {expected}: is a blank line missing?")
    places = {row[0]: place for place, row in enumerate(words)}
    tokens = {row[0].partition("-")[0]: row for row in rows if "-" in row[0]}
    for token in (row for row in rows if "-" in row[0]):
        start, _, end = token[0].partition("-")
        if not 0 <= places.get(start, -1) < places.get(end, -1) or tokens[start] is not token:
            raise DataError(f"the multiword token {token[0]} is no range of words of its own")
        if token[6:9] != ["_"] * 3:
            raise DataError(f"the multiword token {token[0]} has a head, which only words may")
    fields = _header(comments)
    surface = list(_surface(words, tokens))
    spelt = "".join(token[1] + " " * ("SpaceAfter=No" not in token[9].split("|")) for token, _ in surface)
    text = fields.setdefault("input", spelt.rstrip())
    anchors = _anchors(surface, str(text))
    nodes, edges, tops = [], [], []
    for place, row in enumerate(words):
        properties = _properties(row, tokens.get(row[0]))
        heads = [(row[6], row[7], False)] * (row[6:8] != ["_", "_"])
        heads += [(*dep.partition(":")[::2], True) for dep in row[8].split("|") if row[8] != "_"]
        for head, relation, enhanced in heads:
            if head == "0" and enhanced:
                properties.append(("enhanced_root", relation))
            elif head == "0":
                tops.append(place)
                properties += [("deprel", relation)] * (relation != "root")
            elif head in places:
                edges.append(Edge(places[head], place, relation, ENHANCED if enhanced else ()))
            else:
                raise DataError(f"the head of word {row[0]} is {head!r}, which is no word")
        nodes.append(Node(place, row[1], tuple(properties), anchors.get(row[0], ())))
    return with_header(Graph(tuple(nodes), tuple(edges), tuple(tops)), fields)


def _properties(row: Row, token: Row | None) -> list[tuple[str, Value]]:
    found: list[tuple[str, Value]] = [(name, row[at]) for name, at in _COLUMNS.items() if row[at] != "_"]
    if token:
        found += [(name, token[at]) for name, at in _TOKEN_COLUMNS.items() if token[at] != "_"]
        found.append(("token_length", str(_length(token))))
    return found + [("empty", "yes")] * ("." in row[0])


def _length(token: Row) -> int:
    first, _, last = token[0].partition("-")
    return int(last or first) - int(first) + 1


def _surface(words: list[Row], tokens: dict[str, Row]) -> Iterator[tuple[Row, list[Row]]]:
    """Each token of the text, with its words."""
    real = [row for row in words if "." not in row[0]]
    place = 0
    while place < len(real):
        token = tokens.get(real[place][0], real[place])
        yield token, real[place : place + _length(token)]
        place += _length(token)


def _anchors(surface: list[tuple[Row, list[Row]]], text: str) -> dict[str, tuple[Span, ...]]:
    """Words that spell their token (do, n't) divide its span. Others (de, le for "du") share it."""
    anchors: dict[str, tuple[Span, ...]] = {}
    end = 0
    for token, words in surface:
        start = text.find(token[1], end)
        if start < 0:
            raise DataError(f"the sentence's text lacks word {token[0]}, {token[1]!r}")
        end = start + len(token[1])
        divided = "".join(word[1] for word in words) == token[1]
        for word in words:
            anchors[word[0]] = ((start, start + len(word[1]) if divided else end),)
            start += len(word[1]) * divided
    return anchors


def _header(comments: list[str]) -> dict[str, object]:
    """If there are other comments, all are kept, in their order."""
    fields: dict[str, object] = {"framework": FRAMEWORK}
    matches = [_FIELD.fullmatch(comment) for comment in comments]
    if len({match[1] for match in matches if match}) < len(matches):
        fields["comments"] = [c for c, m in zip(comments, matches, strict=True) if not m or m[1] != "mrp"]
    for name, value in (match.groups() for match in matches if match):
        fields |= json_object(value) if name == "mrp" else {_NAMES[name]: value}
    return fields


def _comments(graph: Graph) -> list[str]:
    """The header as comments. What they cannot say goes in one of JSON, `# mrp = {...}`."""
    fields = {"framework": None} | header(graph)
    kept = fields.get("comments")
    if not isinstance(kept, list) or not all(str(line).startswith("#") for line in kept):
        kept = [f"# {name} = {fields[key]}" for name, key in _NAMES.items() if key in fields]
    lines = [" ".join(re.split(r"[\r\n]", line)) for line in kept]
    said = _header(lines)
    rest = {key: value for key, value in fields.items() if said.get(key) != value}
    return lines + [f"# mrp = {json_text(rest)}"] * bool(rest)


def _rows(node: Node, incoming: list[Edge], top: bool, ids: dict[int, str]) -> Iterator[Row]:
    values = {name: str(value) for name, value in node.properties}
    if re.fullmatch("[0-9]{1,9}", values.get("token_length", "")) and not is_empty(node):
        token = [f"{ids[node.id]}-{int(ids[node.id]) + int(values['token_length']) - 1}", *"_" * 9]
        for name, at in _TOKEN_COLUMNS.items():
            token[at] = values.get(name, "_")
        yield token
    basic = [("0", values.get("deprel", "root"))] * top
    enhanced = [("0", str(value)) for name, value in node.properties if name == "enhanced_root"]
    for edge in incoming:
        (enhanced if edge.attributes == ENHANCED else basic).append((ids[edge.source], edge.label or "_"))
    if len(basic) > 1:
        raise DataError(f"node {node.id} has {len(basic)} heads, and CoNLL-U allows one")
    enhanced.sort(key=lambda dep: ([int(part) for part in dep[0].split(".")], dep[1]))
    row = [ids[node.id], node.label or "_", *"_" * 8]
    row[6:9] = *(basic[0] if basic else ("_", "_")), "|".join(map(":".join, enhanced)) or "_"
    for name, at in _COLUMNS.items():
        row[at] = values.get(name, "_")
    yield row
