import pytest

import scanner
from scanner.config import Config, TrainingConfig
from scanner.data.examples import Example
from scanner.evaluation.metrics import same_answer
from scanner.funql.reader import parse
from scanner.grounding.linker import Linker
from scanner.training.answers.finding import Finder
from scanner.training.answers.search import Search
from scanner.training.train import train_model


def found(kb, *pairs):
    linker = Linker(kb)
    finder = Finder(kb, linker, None, TrainingConfig(forms_kept=32))
    likely = finder.likely_forms([(linker.link(question), answer) for question, answer in pairs], [], False)
    return [[str(form.args[0]) for _, form in forms] for forms in likely]


@pytest.mark.parametrize(
    ("question", "answer", "operator"),
    [
        ("towns on Arra", ["esk", " DUNN"], "island_2("),
        ("how many towns are on Brel", ["3"], "count("),
        ("the town with the largest population on Brel", ["Fenn"], "largest_one(population_1("),
        ("towns with a population over 300", ["Fenn", "Jura"], "greater("),
        ("towns not on Brel", ["Dunn", "Esk", "Gorm", "Jura"], "exclude("),
        ("towns on Arra or Corv", ["Dunn", "Esk", "Gorm", "Jura"], "union("),
        ("the island with the most towns", ["Brel"], "most("),
        ("total population of Arra", [310], "sum("),
    ],
)
def test_every_form_is_well_typed_and_gives_the_answer(islands, question, answer, operator):
    (forms,) = found(islands, (question, answer))
    assert operator in forms[0]
    for form in forms:
        assert islands.language.type_of(parse(form))
        assert same_answer(islands.query(form).answer, answer)


def test_a_rounded_answer_matches(islands):
    assert "avg(area_1(" in found(islands, ("the average area of the islands", [14.67]))[0][0]


def test_a_tiny_answer_is_not_rounded_to_nothing(tmp_path):
    (tmp_path / "islands.csv").write_text("name,area\nArra,0.00000025\nBrel,2\n")
    right, wrong = found(scanner.open_kb(tmp_path), ("area of Arra", [2.5e-7]), ("area of Arra", [1.5e-7]))
    assert (right[0], wrong) == ("area_1(islandid('Arra'))", [])


def test_other_questions_expose_an_accident(tmp_path):
    rows = {"Arra": (7, 7), "Brel": (3, 4), "Corv": (9, 2), "Dorn": (5, 8)}
    lines = [f"{name},{area},{height}\n" for name, (area, height) in rows.items()]
    (tmp_path / "islands.csv").write_text("name,area,height\n" + "".join(lines))
    pairs = [
        (f"{word} of {name}", [value])
        for name, values in rows.items()
        for word, value in zip(("extent", "altitude"), values, strict=True)
    ]
    extent, altitude, *_ = found(scanner.open_kb(tmp_path), *pairs)
    assert (extent[0], altitude[0]) == ("area_1(islandid('Arra'))", "height_1(islandid('Arra'))")


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("towns on Arra", ["Atlantis"]),
        ("the prettiest town of all on Arra", [["Dunn", 100]]),
        ("which town has a harbour", ["Jura"]),
        ("population of Dunn on Corv", [100]),
    ],
    ids=["not in the KB", "a table", "only by an unasked superlative", "only by dropping a name"],
)
def test_no_form(islands, question, answer):
    assert found(islands, (question, answer)) == [[]]


def test_an_interrupted_search_resumes(islands, tmp_path, monkeypatch):
    monkeypatch.setenv("SCANNER_CACHE", str(tmp_path))
    pairs = [("towns on Arra", ["Dunn", "Esk"]), ("area of Corv", [31])]
    searches, forms = [], Search.forms
    monkeypatch.setattr(Search, "forms", lambda *args: searches.append(1) or forms(*args))
    whole = found(islands, *pairs)
    (cache,) = (tmp_path / "searches").iterdir()
    cache.write_bytes(cache.read_bytes()[:-9])
    searches.clear()
    assert (found(islands, *pairs), len(searches)) == (whole, 1)


def test_changed_facts_are_searched_again(tmp_path):
    for areas, expected in (("Arra,10\nBrel,20", ["area_1(islandid('Arra'))"]), ("Arra,20\nBrel,10", [])):
        (tmp_path / "islands.csv").write_text(f"name,area\n{areas}\n")
        assert found(scanner.open_kb(tmp_path), ("area of Arra", [10]))[0][:1] == expected


def test_training_mixes_forms_and_answers_and_counts_the_rest(islands, caplog):
    rows = [("area of Arra", [10]), ("towns on Arra", ["Dunn", "Esk"]), ("how many towns are on Arra", [2])]
    rows += [("area of Brel", [3]), ("how many towns are on Brel", [3]), ("area of Brel", [99])]
    examples = [
        Example(question, answer=answer, origin=f"row {n}") for n, (question, answer) in enumerate(rows)
    ]
    examples.append(Example("population of Dunn", parse("answer(population_1(townid('Dunn')))")))
    config = Config(training=TrainingConfig(epochs=40, nested=0, swapped=0))
    model = train_model(islands, examples, [], config, 0, False)
    assert model.training["without_form"] == 1
    assert (
        "skipped 1 of 7 examples, each because no form was found that gives its answer (row 5)" in caplog.text
    )
    asked = ["area of Corv", "how many towns are on Corv", "towns on Corv", "population of Esk"]
    assert [answer.answer for answer in model.ask_many(asked)] == [[31], [2], ["Gorm", "Jura"], [210]]
    assert model.ask("area of Corv in winter").status == "not_understood"
