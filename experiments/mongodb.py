"""Do the MongoDB filters find, on a real mongod, the restaurants that the FunQL forms find?

    python -m experiments.mongodb [--requests 300]

The requests are MIT Restaurant's training sentences with their gold slots, and random ones made from the
database's values. The collection is built from the data set's file, not from Scanner's store.
"""

import argparse
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pymongo import MongoClient
from pymongo.collection import Collection

import scanner
from experiments.agreement.servers import free_port, installed, running
from scanner.data import registry, restaurants
from scanner.data.slots import read_corpus
from scanner.parsers.answer import Parse, Segment
from scanner.parsers.slots.answering import Answerer, Saved
from scanner.slots.rules import read_rules
from scanner.slots.spans import Tagged
from scanner.training.slots.frames import saved_of

Document = dict[str, Any]

_MARK = re.compile(r"«(\w+) (.*?)»", re.DOTALL)
_SHAPES = [
    "{Cuisine} restaurants in {Location}",
    "{Rating} {Cuisine} or {Cuisine} places in {Location}",
    "{Cuisine} and {Cuisine} restaurants in {Location}, {Location} or {Location}",
    "{Rating} restaurants in {Location}, but not {Cuisine}",
    "{Cuisine} restaurants not in {Location} or {Location}",
    "{Restaurant_Name}",
    "{Cuisine} restaurants in {Location} except {Restaurant_Name}",
    "{Cuisine} places that are not {Rating}",
]
_RATINGS = ["good", "best", "3 stars", "under 2 stars", "between 2.5 and 3 stars", "exactly 2.3", "3.5+"]


@contextmanager
def mongod() -> Iterator[Collection[Document]]:
    """An empty collection, on a server of its own on the loopback interface."""
    program, port = installed("mongod", "micromamba install -c conda-forge mongodb"), free_port()
    command = [program, "--dbpath", ".", "--bind_ip", "127.0.0.1", "--port", str(port), "--nounixsocket"]
    with (
        tempfile.TemporaryDirectory() as folder,
        running(command, folder, port),
        MongoClient[Document]("127.0.0.1", port, directConnection=True) as client,
    ):
        yield client.scanner.things


def tagged(marked: str) -> Parse:
    """What a tagger would give for "«Price cheap» places"."""
    text, segments, at = "", [], 0
    for mark in _MARK.finditer(marked):
        text, at = text + marked[at : mark.start()] + mark[2], mark.end()
        segments.append(Segment(mark[2], len(text) - len(mark[2]), len(text), (mark[1],)))
    return Parse(text=text + marked[at:], status="answered", score=1.0, segments=segments)


def documents() -> list[Document]:
    rows = restaurants.read_rows()
    streets = {key: {"street": street} for key, _, street, _ in rows["location"]}
    areas = {city: {"county": county, "region": region} for city, county, region in rows["geographic"]}
    found = (
        {"_id": int(key), "name": name, "cuisine": cuisine, "city": city, "rating": float(rating)}
        | streets.get(key, {})
        | areas.get(city, {})
        for key, name, cuisine, city, rating in rows["restaurant"]
    )
    return [{field: value for field, value in one.items() if value != "unknown"} for one in found]


def random_requests(known: list[Document], count: int) -> Iterator[str]:
    chance = random.Random(0)
    fields = {
        "Cuisine": ["cuisine"],
        "Restaurant_Name": ["name"],
        "Location": ["city", "street", "county", "region"],
    }

    def fill(blank: re.Match[str]) -> str:
        one = chance.choice(known)
        values = [one[field] for field in fields.get(blank[1], ()) if field in one] or _RATINGS
        return f"«{blank[1]} {chance.choice([str, str.title])(chance.choice(values))}»"

    return (re.sub(r"{(\w+)}", fill, chance.choice(_SHAPES)) for _ in range(count))


def marked(sentence: Tagged) -> str:
    words = list(sentence.words)
    for start, end, label in sentence.spans:
        words[start] = f"«{label} {words[start]}"
        words[end - 1] += "»"
    return " ".join(words)


def compare(collection: Collection[Document], requests: list[str], saved: Saved) -> Counter[str]:
    """How many requests have each status; and, of those with a query, how many get different restaurants."""
    answerer, counts = Answerer(scanner.open_kb(restaurants.NAME), saved), Counter[str](different=0)
    for request in requests:
        answer = answerer.answer(tagged(request))
        counts[answer.status] += 1
        if answer.mongodb and answer.funql:
            found = {one["_id"] for one in collection.find(answer.mongodb, ["_id"])}
            if answer.funql.startswith("answer(count("):
                same = answer.answer == [len(found)]
            else:
                same = found == {int(re.findall(r"\d+", key)[-1]) for key in answer.ids}
            counts["different"] += not same
    return counts


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--requests", type=int, default=300, help="how many random ones")
    count = options.parse_args().requests
    sentences, known = read_corpus("mit-restaurant").train, documents()
    saved = saved_of(read_rules(registry.HERE / "restaurants.rules.toml"), sentences)
    with mongod() as collection:
        collection.insert_many(known)
        print("mongod", collection.database.client.server_info()["version"])
        for name, requests in (("random", random_requests(known, count)), ("MIT", map(marked, sentences))):
            print(name, dict(compare(collection, list(requests), saved)))


if __name__ == "__main__":
    main()
