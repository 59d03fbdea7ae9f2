import csv
import re
import shutil
import sqlite3
from pathlib import Path

import msgspec
import pytest

import scanner
from experiments import mongodb
from experiments.agreement.harness import Unavailable
from experiments.mongodb import tagged
from scanner.data import registry
from scanner.data.places import kb_places
from scanner.parsers.slots.answering import FRAMES_FILE, Answerer, Answerers, Saved
from scanner.slots.rules import Rules, read_rules

EXAMPLE = Path(__file__).parents[3] / "data" / "slots"
RULES = read_rules(EXAMPLE / "rules.toml")
POSTER = "«Price cheap» «Cuisine italian» restaurants in «City doha» with «Amenity take out»"
AWKWARD = [".*", "a|b", "(x", "c++", "$where", '{"$ne": 1}', "back\\slash", "it's", "yellow", "low", "crêpe"]
ANSWERS = {
    POSTER: ["Forno Rosso", "Trattoria Sole"],
    "«Cuisine thai» and «Cuisine qatari» places in «City al wakrah»": ["The Old Dhow", "Tuk Tuk Corner"],
    "in «City Muscat», not «Cuisine italian» or «Cuisine indian»": ["Maison du Port"],
    "«Amenity wifi» and «Amenity parking» rated over «Rating 4.5 stars»": ["Kumo Sushi"],
    "«Rating 4+ stars» «Dish pizzas» «Amenity without parking»": ["Trattoria Sole"],
    "«Cuisine mexican», «Rating between 3.5 and 4»": ["El Cactus Azul"],
    "«Cuisine french» or not «Price cheap» in «City muscat»": ["Maison du Port"],
    "«Restaurant_Name cafe lumiere» in «Location doha»": ["Café Lumière"],
    "«Cuisine french» cuisine in «City muscat»": ["Maison du Port"],
    "«Cuisine thai» in «City Dubai»": [],
}


@pytest.fixture(scope="module")
def example():
    return Answerer(scanner.open_kb(EXAMPLE), Saved(RULES))


@pytest.fixture(scope="module")
def server():
    try:
        with mongodb.mongod() as collection:
            yield collection
    except Unavailable as reason:
        pytest.skip(str(reason))


@pytest.fixture
def collection(server):
    server.delete_many({})
    return server


def answerer(folder, rules="", labels=(), **tables):
    for name, content in tables.items():
        (folder / f"{name}.csv").write_text(content)
    return Answerer(scanner.open_kb(folder), Saved(msgspec.toml.decode(rules, type=Rules), list(labels)))


def names(collection, query):
    return sorted(one["name"] for one in collection.find(query))


def example_rows():
    with (EXAMPLE / "restaurants.csv").open(encoding="utf-8") as file:
        return [row | {"rating": float(row["rating"])} for row in csv.DictReader(file)]


@pytest.mark.parametrize("marked", ANSWERS)
def test_a_request_is_answered_alike_by_funql_and_sql(example, marked):
    answer = example.answer(tagged(marked))
    assert (answer.answer, answer.status) == (ANSWERS[marked], "answered" if ANSWERS[marked] else "empty")
    rows, database = example_rows(), sqlite3.connect(":memory:")
    database.execute(f"CREATE TABLE restaurants ({', '.join(rows[0])})")
    database.executemany(f"INSERT INTO restaurants VALUES (:{', :'.join(rows[0])})", rows)
    assert (
        sorted(row[0] for row in database.execute(example.kb.translate(answer.funql, "sql"))) == answer.answer
    )


def test_the_filters_find_the_same_on_mongod(example, collection):
    collection.insert_many(example_rows())
    for marked, expected in ANSWERS.items():
        assert names(collection, example.answer(tagged(marked)).mongodb) == expected
    without_kb = Answerer(None, Saved(RULES, filler=["restaurants"]))
    assert names(collection, without_kb.parse(tagged(POSTER)).mongodb) == ANSWERS[POSTER]


@pytest.mark.parametrize("item", ["wifi", "parking", "parkng"])
def test_a_filter_finds_an_item_in_a_text_or_an_array(tmp_path, item):
    cells = ["wifi; parking", "parking; pool", "pool; wifi; no parking", "no parking; wifi", "pool; parking"]
    rows = "".join(f"Inn {n},{cell}\n" for n, cell in zip("ABCDE", cells, strict=True))
    answer = answerer(tmp_path, inns="name,extras\n" + rows).answer(tagged(f"«Extras {item}»"))
    (condition,) = answer.mongodb["$and"]
    pattern = "|".join(one["extras"]["$regex"] for one in condition.get("$or", [condition]))
    for kept in ([[cell] for cell in cells], [cell.split("; ") for cell in cells]):
        found = [
            f"Inn {n}"
            for n, texts in zip("ABCDE", kept, strict=True)
            if any(re.search(pattern, t) for t in texts)
        ]
        assert found == answer.answer != []


def test_a_users_words_are_never_a_pattern_or_an_operator(collection, tmp_path):
    rows = [{"name": f"shop {chr(97 + n) * 4}", "kind": kind} for n, kind in enumerate(AWKWARD)]
    with (tmp_path / "shops.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["name", "kind"], *(row.values() for row in rows)])
    collection.insert_many(rows)
    with_kb, alone = answerer(tmp_path), Answerer(None, Saved())
    for row in rows:
        request = tagged(f"«Kind {row['kind']}»")
        answer = with_kb.answer(request)
        assert answer.answer == names(collection, answer.mongodb) == [row["name"]]
        assert names(collection, alone.parse(request).mongodb) == [row["name"]]
    assert names(collection, alone.parse(tagged("«Kind a\0b»")).mongodb) == []


def test_mongod_and_funql_agree_on_the_restaurants_database(shared_data, collection):
    shared_data("restaurants")
    collection.insert_many(known := mongodb.documents())
    saved = Saved(read_rules(registry.HERE / "restaurants.rules.toml"))
    counts = mongodb.compare(collection, list(mongodb.random_requests(known, 30)), saved)
    assert counts["different"] == 0
    assert counts["answered"] + counts["empty"] == 30
    assert counts["answered"] > counts["empty"]


@pytest.mark.parametrize(
    ("marked", "unplaced", "message"),
    [
        ("«Cuisine thai» «Distance nearby»", ["nearby"], 'cannot filter on Distance "nearby"'),
        ("not «Cuisine martian»", ["martian"], "has no such cuisine"),
        ("«Cuisine thai» «Rating 4 forks»", ["4 forks"], "not a plain number"),
        ("«Cuisine thai» with a metro", ["metro"], 'could not place "metro"'),
        ("«Rating 4 of 5 stars»", ["4 of 5 stars"], "not a plain number"),
        ("the cuisine of «Restaurant_Name Forno Rosso»", ["cuisine"], 'could not place "cuisine"'),
        ("«Price low» «City doha», «Price high» «City dubai»", ["low doha, high dubai"], "several requests"),
        (" ".join(["«Dish soup»"] * 31), [" ".join(["soup"] * 31)], "at most 30 slots"),
    ],
)
def test_a_condition_is_reported_and_never_dropped(example, marked, unplaced, message):
    answer = example.answer(tagged(marked))
    assert (answer.status, answer.answer, answer.mongodb) == ("not_understood", [], None)
    assert answer.unplaced == unplaced
    assert message in answer.message
    assert example.parse(tagged(marked)).mongodb is None


def test_guesses_are_told_and_things_are_counted(example):
    answer = example.answer(tagged("how many «Cuisine italien» places in «City wakrah» or «City muscat»"))
    assert answer.answer == [1]
    assert answer.message == 'took "italien" for "italian"; took "wakrah" for "Al Wakrah"'


def test_a_value_is_not_found_in_one_that_denies_or_extends_it(tmp_path):
    hotels = (
        "name,town,extras\nAlto,York,parking; pool\nBora,New York,no parking; no pets\nCima,York,parking\n"
    )
    found = answerer(tmp_path, hotels=hotels)
    assert found.answer(tagged("«Extras parking»")).answer == ["Alto", "Cima"]
    assert found.answer(tagged("«Town york»")).answer == ["Alto", "Cima"]
    assert found.answer(tagged("«Extras no pets»")).answer == ["Bora"]
    assert found.answer(tagged("«Extras pets»")).status == "not_understood"


def test_flags_links_and_paths(tmp_path):
    tables = {
        "hotels": "name,town,has_pool\nAlto,Ayr,yes\nBora,Bude,no\nCima,Bude,yes\n",
        "towns": "town,county,height\nAyr,North,10\nBude,South,200\nCley,North,5\n",
    }
    rules = 'class = "hotel"\n[slots.Up]\nproperty = "town.height"\n[slots.Stars]\nproperty = "stars"'
    found = answerer(tmp_path, rules, **tables)
    assert found.answer(tagged("«Amenity pool» in «County south»")).answer == ["Cima"]
    assert found.answer(tagged("no «Amenity pool»")).answer == ["Bora"]
    assert found.answer(tagged("«Up under 100»")).mongodb == {"$and": [{"height": {"$lt": 100}}]}
    assert found.answer(tagged("«Up under 100»")).answer == ["Alto"]
    assert "its rule names stars" in found.answer(tagged("«Stars 3»")).message
    assert answerer(tmp_path, labels=["Hotel_Name", "Town"]).answer(tagged("«Town Ayr»")).answer == ["Alto"]


def test_an_edit_of_the_rules_holds_without_training(tmp_path, caplog):
    kb = shutil.copytree(EXAMPLE, tmp_path / "kb")
    pairs = [(price, kind) for price in ("cheap", "fancy", "dear") for kind in ("thai", "french")]
    lines = (f"{price} B-Price\n{kind} B-Cuisine\njoints O\n\n" for price, kind in pairs)
    (tmp_path / "requests.bio").write_text("".join(lines))
    (tmp_path / "config.toml").write_text("[slots]\nfeature_epochs = 60")
    options = {"parser": "slots", "encoder": "none", "config": tmp_path / "config.toml", "progress": False}
    scanner.train(tmp_path / "model", kb=kb, examples=tmp_path / "requests.bio", **options)
    assert scanner.load(tmp_path / "model").ask("cheap thai joints").answer == ["Tuk Tuk Corner"]
    assert "the rules for Amenity, Rating, Hours will do nothing" in caplog.text

    model = scanner.load(tmp_path / "model", kb)
    assert model.ask("dear french joints").status == "not_understood"
    (kb / "rules.toml").write_text('[slots.Price]\nvalues.high = "dear"')
    assert model.ask("dear french joints").answer == ["Maison du Port"]
    assert model.parse("dear french joints").frame == {"Price": ["high"], "Cuisine": ["french"]}
    model.save(tmp_path / "again")
    assert scanner.load(tmp_path / "again").ask("dear french joints").answer == ["Maison du Port"]


def test_a_data_sets_rules_hold_for_a_model_that_has_none():
    def rules(own, kb):
        files = {FRAMES_FILE: msgspec.json.encode(Saved(own))}
        return Answerers(None, files).current(kb_places(kb)).saved.rules

    assert rules(Rules(), "restaurants") == read_rules(registry.HERE / "restaurants.rules.toml")
    assert rules(RULES, "restaurants") == RULES
    assert rules(Rules(), "world") == Rules()
