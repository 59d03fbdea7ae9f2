import pytest

import scanner
from scanner.config import Config, TrainingConfig
from scanner.data.datasets import read_data_set
from scanner.funql.operands import unordered
from scanner.funql.reader import parse

CITIES = ["oslo", "bergen", "rome", "paris"]


def flights(*conditions):
    return f"answer(_flight(intersection({','.join(conditions)})))"


@pytest.fixture
def tiny_atis(tmp_path, monkeypatch):
    folder = tmp_path / "atis"
    pairs = [(a, b) for a in CITIES for b in CITIES if a != b]
    rows = [
        f"flights from {a} to {b} after {hour}pm\t"
        + flights(
            f"_>_departure_time_2(time({hour + 12}00))", f"_from_2(city_name({a}))", f"_to_2(city_name({b}))"
        )
        for hour, (a, b) in enumerate(pairs[:11], start=1)
    ]
    files = {
        f"funql/atis_funql_{part}.tsv": rows[:9] if part == "train" else rows[9:]
        for part in ("train", "dev", "test")
    }
    files["lambda/atis_train.tsv"] = ["oslo\toslo:_ci"]
    files["atis-lexicon.txt"] = [f"{city} :- NP : {city}:_ci" for city in CITIES]
    for name, lines in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("\n".join(lines))
    monkeypatch.setenv("SCANNER_DATA", str(tmp_path))


def test_a_model_is_scored_by_its_forms_and_parses_without_the_data_set(tiny_atis, tmp_path, monkeypatch):
    config = Config(training=TrainingConfig(epochs=25, nested=0, swapped=0))
    scanner.train(tmp_path / "model", data="atis", config=config, progress=False)
    scores = scanner.evaluate(tmp_path / "model", data="atis").scores
    assert scores == {"examples": 2, "exact_match": 100, "coverage": 100, "precision": 100}
    monkeypatch.delenv("SCANNER_DATA")
    model = scanner.load(tmp_path / "model")
    question = "Flights from Rome to Oslo after 9:45 pm"
    assert "over_departure_time_2(timeid('2145'))" in model.parse(question).funql
    assert model.ask(question).status == "error"


def test_only_order_and_grouping_are_ignored():
    first = unordered(parse("intersection(a, intersection(union(b, c), d))"))
    assert first == unordered(parse("intersection(intersection(d, a), union(c, b))"))
    assert first != unordered(parse("intersection(a, union(b, intersection(c, d)))"))
    assert unordered(parse("exclude(a, b)")) != unordered(parse("exclude(b, a)"))


def test_respelling_keeps_forms_apart_and_makes_them_well_typed(shared_data):
    lines = (shared_data("atis") / "funql" / "atis_funql_dev.tsv").read_text().splitlines()
    data = read_data_set("atis")
    forms, language = {example.form for example in data.dev}, data.kb().language
    assert len(forms) == len({line.split("\t")[1] for line in lines})
    assert all(map(language.type_of, forms))
