import json
import shutil

import pytest

import scanner
from scanner.teaching import Taught

PARSERS = ["network", "grammar"]


@pytest.fixture
def kb(tiny, tmp_path):
    return shutil.copytree(tiny / "kb", tmp_path / "kb")


@pytest.fixture(params=PARSERS)
def load(request, tiny, kb):
    return lambda: scanner.load(tiny / "model" if request.param == "network" else None, kb)


@pytest.fixture
def model(load):
    return load()


@pytest.fixture
def teacher(load):
    """Of another model on the same files, as in another process."""
    return scanner.Teacher(load())


@pytest.mark.parametrize(
    ("word", "means", "question", "answer"),
    [
        ("Zed Rock", "Arra", "towns on zed rock", ["Dunn", "Esk"]),
        ("Zed", "islandid('Brel')", "area of Zed", [20]),
        ("kibbutz", "town", "how many kibbutzes are on Arra", [2]),
        ("zog", "population", "zog of Fenn", [300]),
        ("zoggiest", "largest", "the zoggiest town on Arra", ["Esk"]),
        ("zoggy", "large", "the zoggiest town on Arra", ["Esk"]),
        ("wee", "less(population_1(X), 150)", "how many wee towns are there", [2]),
        ("wee", "less(population_1(X), 150)", "the largest wee town on Arra", ["Dunn"]),
        ("wee", "less(population_1(X), 150)", "is Esk wee", [False]),
        ("wee", "less(population_1(X), 150)", "non-wee towns on Arra", ["Esk"]),
        ("clachan", "less(population_1(town(all)), 150)", "clachans on Arra", ["Dunn"]),
        ("clachan", "less(population_1(town(all)), 150)", "is Gorm a clachan", [True]),
        ("Zed", "union(islandid('Arra'), islandid('Corv'))", "how many towns are on Zed", [3]),
        ("zog", "divide(population_1(X), 4)", "zog of Esk", [50]),
        ("owes rates", "less(population_1(X), 150)", "how many towns owe any rates", [2]),
        ("pays zog", "less(population_1(X), 150)", "does Gorm pay zog", [True]),
        ("pays zog", "less(population_1(X), 250)", "how many towns paid zog", [3]),
    ],
)
def test_a_word_holds_from_the_next_question(model, teacher, word, means, question, answer):
    assert model.ask(question).status == "not_understood"
    teacher.word(word, means)
    result = model.ask(question)
    assert result.answer == answer
    assert all(question[slice(*link.span)] == link.word for link in result.links if link.span)
    teacher.forget(word.upper())
    assert model.ask(question).status == "not_understood"


def test_a_restriction_is_never_put_in_the_wrong_scope(model, teacher):
    teacher.word("wee", "less(population_1(X), 150)")
    teacher.word("large", "greater(area_1(X), 15)")
    assert model.ask("towns that are neither wee nor Fenn").answer in ([], ["Esk"])
    assert "greater" not in (model.ask("how large is Brel").funql or "")


def test_a_restriction_holds_for_what_is_counted_and_not_for_a_verb(kb):
    teacher = scanner.Teacher(scanner.load(kb=kb))
    teacher.word("wee", "less(population_1(X), 150)")
    teacher.word("zogging", "less(population_1(X), 150)")
    assert sorted(teacher.model.ask("which island has the most wee towns").answer) == ["Arra", "Corv"]
    assert "less" not in (teacher.model.ask("which towns zog").funql or "")


def test_a_taught_word_does_not_hide_an_unknown_one(model, teacher):
    teacher.word("Zed Rock", "Arra")
    assert model.ask("towns on Zed Rock with a ferry").unplaced == ["ferry"]


def test_a_question_also_serves_other_entities_and_numbers(model, teacher):
    form = "greater(population_1(town(island_2(islandid('{}')))), {})"
    teacher.form("What trumps 150 on Arra?", form.format("arra", 150))
    assert model.ask("what trumps 150 on arra").answer == ["Esk"]
    assert model.ask("what trumps 2 thousand on Corv").funql == f"answer({form.format('Corv', 2000)})"
    assert model.ask("what trumps 150 on Dunn").status == "not_understood"


def test_a_question_is_found_behind_a_request_and_with_a_typo(kb, load):
    (kb / "islands.csv").write_text("name,area\nArra,10\nBrel,20\nCorv,30\nDellingay,40\n")
    model = load()
    scanner.Teacher(model).form("what zogs Arra", "area_1(islandid('Arra'))")
    assert model.ask("Could you please tell me what zogged Brel?").answer == [20]
    found = model.ask("what zogs Delingay")
    assert found.answer == [40] and 'took "Delingay" for "Dellingay"' in found.message


def test_questions_that_differ_in_a_sign_are_two_lessons(model, teacher):
    teacher.form("zog 20+", "at_least(area_1(island(all)), 20)")
    teacher.form("zog 20", "equal(area_1(island(all)), 20)")
    assert [len(answer.answer) for answer in model.ask_many(["zog 20+", "zog 20"])] == [2, 1]


def test_lessons_that_share_a_stem_both_hold_and_a_name_is_not_inflected(model, teacher):
    for word, means in [("zog", "Arra"), ("zogging", "Brel"), ("yod", "Corv")]:
        teacher.word(word, means)
    found = model.ask_many(["area of zog", "area of zogging", "area of yodded"])
    assert [answer.answer for answer in found] == [[10], [20], []]


def test_a_lesson_does_not_take_over_ordinary_words(model, teacher):
    teacher.word("listing", "town")
    teacher.form("list area of Arra", "multiply(area_1(islandid('Arra')), 100)")
    assert model.ask("list the islands").answer == ["Arra", "Brel", "Corv"]
    assert [a.answer for a in model.ask_many(["list area of Brel", "area of Brel"])] == [[2000], [20]]


def test_a_description_may_use_a_taught_word(kb):
    model = scanner.load(kb=kb)
    teacher = scanner.Teacher(model)
    teacher.word("wee", "less(population_1(X), 150)")
    teacher.word("clachan", "wee towns on Arra")
    teacher.forget("wee")
    assert model.ask("clachans").answer == ["Dunn"]


def test_the_check_finds_a_name_that_has_gone(kb, teacher, load):
    teacher.word("Zed", "Gorm")
    (kb / "towns.csv").write_text((kb / "towns.csv").read_text().replace("Gorm", "Holm"))
    (check,) = scanner.Teacher(load()).check()
    assert "gorm" in check.fault


def test_a_number_that_the_form_has_twice_is_not_replaced(model, teacher):
    teacher.form("zog 2", "top(multiply(area_1(island(all)), 2), 2)")
    assert model.ask("zog 2").answer == ["Corv", "Brel"]
    assert model.ask("zog 1").status == "not_understood"


def test_a_taught_form_wins_over_the_parser_whose_reading_can_be_picked_again(model, teacher):
    teacher.form("area of Arra", "multiply(area_1(islandid('Arra')), 100)")
    assert model.ask("area of Brel").answer == [2000]
    teacher.form("area of Arra", teacher.readings("area of Arra")[1].funql)
    assert model.ask("area of Brel").answer == [20]
    assert len(teacher.lessons()) == 1


def test_an_answer_finds_the_reading(model, teacher):
    assert isinstance(teacher.answer("zog of Dunn", 100), Taught)
    assert model.ask("zog of Fenn").answer == [300]
    with pytest.raises(scanner.ScannerError, match="no reading"):
        teacher.answer("area of Arra", 12345)


def test_a_form_that_no_parser_proposed_must_be_confirmed(teacher):
    readings = teacher.answer("zog the wug blick Arra", ["Dunn", "Esk"])
    assert readings and not teacher.lessons()


def test_an_answer_that_several_readings_give_teaches_nothing(kb, teacher, load):
    (kb / "towns.csv").write_text(
        "name,island,population\nDunn,Arra,100\nEsk,Arra,7\nEsk,Brel,7\nGorm,Corv,5\n"
    )
    readings = scanner.Teacher(load()).answer("population of Esk", 7)
    assert len(readings) > 1 and not teacher.lessons()


@pytest.mark.parametrize(
    ("word", "means", "message"),
    [
        ("zog", "qwzx", "means nothing here"),
        ("zog", "islandid('Atlantis')", "has no islandid"),
        ("zog", "depth_1(X)", "unknown symbol depth_1"),
        ("zog", "count(town(all))", "gives one value"),
        ("zog", "less(", "expected a name"),
        ("the", "town", "too many questions"),
        ("???", "town", "no word"),
    ],
)
def test_a_faulty_lesson_is_not_kept(kb, teacher, word, means, message):
    with pytest.raises(scanner.ScannerError, match=message):
        teacher.word(word, means)
    assert not list(kb.glob("taught*"))


def test_lessons_are_not_data_and_one_that_is_out_of_date_is_left_out(kb, teacher, load, caplog):
    teacher.word("Zed", "townid('Gorm')")
    teacher.form("zog", "count(town(all))")
    (kb / "towns.csv").write_text((kb / "towns.csv").read_text().replace("Gorm", "Holm"))
    model = load()
    assert set(model.kb.schema.classes) == {"island", "town"}
    assert model.ask("zog").answer == [4]
    assert "taught-words.jsonl, line 1" in caplog.text
    assert [bool(check.fault) for check in scanner.Teacher(model).check()] == [True, False]


def test_an_answer_says_that_a_lesson_about_it_is_out_of_date(kb, teacher, load):
    teacher.form("area of Arra", "population_1(townid('Gorm'))")
    (kb / "towns.csv").write_text((kb / "towns.csv").read_text().replace("Gorm", "Holm"))
    stale, other = load().ask_many(["area of Arra", "area of Brel"])
    assert 'the lesson about "area of Arra" is not used' in stale.message and other.message is None


def test_a_model_that_would_ignore_a_lesson_refuses_it(tmp_path):
    (tmp_path / "drug.txt").write_text("aspirin\n")
    scanner.from_word_lists(tmp_path / "drug.txt", tmp_path / "lists")
    teacher = scanner.Teacher(scanner.load(tmp_path / "lists"))
    teacher.word("ASA", "aspirin")
    assert teacher.model.parse("take ASA").frame == {"drug": ["aspirin"]}
    with pytest.raises(scanner.ScannerError, match="cannot be taught a question"):
        teacher.form("the drugs", "all")


def test_training_learns_taught_questions_and_keeps_every_lesson(tiny, kb, tmp_path):
    out = shutil.copytree(tiny / "model", tmp_path / "model")
    scanner.Teacher(scanner.load(out)).word("Zed", "Arra")
    teacher = scanner.Teacher(scanner.load(out, kb))
    teacher.word("Yod", "Brel")
    teacher.form("headcount of Dunn", "population_1(townid('Dunn'))")
    teacher.form("the usual", "area_1(islandid('Corv'))")
    before = (kb / "taught-questions.jsonl").read_bytes()
    options = {"examples": tiny / "examples.jsonl", "config": tiny / "config.toml", "progress": False}
    scanner.train(out, kb=scanner.open_kb(kb), **options)
    assert (kb / "taught-questions.jsonl").read_bytes() == before
    shutil.rmtree(kb)
    model = scanner.load(shutil.move(out, tmp_path / "moved"))
    assert [a.answer for a in model.ask_many(["area of Zed", "area of Yod", "the usual"])] == [
        [10],
        [20],
        [30],
    ]
    assert [check.unaided for check in scanner.Teacher(model).check()][-2:] == [True, False]


def test_the_lessons_of_a_file_are_beside_it_or_where_the_user_says(tiny, kb, tmp_path, monkeypatch):
    def teach(word):
        teacher = scanner.Teacher(scanner.load(tiny / "model", [kb / "islands.csv", kb / "towns.csv"]))
        return teacher.word(word, "Arra").file, [lesson.text for lesson in teacher.lessons()]

    assert teach("Zed") == (str(kb / "islands.taught-words.jsonl"), ["Zed"])
    monkeypatch.setenv("SCANNER_LESSONS", str(tmp_path / "mine"))
    file, words = teach("Yod")
    assert file.startswith(str(tmp_path / "mine")) and words == ["Zed", "Yod"]


def test_the_command(cli, tiny, kb):
    where = ("--model", tiny / "model", "--kb", kb)
    assert cli("teach", *where, "--word", "Zed", "--means", "Arra")[0] == 0
    status, out, message = cli("teach", *where, "area of Zed")
    assert status == 1 and out.startswith("1. the area of") and "--pick" in message
    assert cli("teach", *where, "area of Zed", "--pick", 9)[0] == 2
    assert json.loads(cli("teach", *where, "area of Zed", "--pick", 1, "--json")[1])["status"] == "taught"
    assert cli("teach", *where, "zog of Dunn", "--answer", "100")[0] == 0
    assert len(cli("teach", *where, "--list")[1].splitlines()) == 3
    assert cli("teach", *where, "--check")[0] == 0
    scores = cli("evaluate", *where, "--examples", kb / "taught-questions.jsonl", "--json")[1]
    assert json.loads(scores)["denotation_accuracy"] == 100
    assert [cli("teach", *where, "--forget", "zed")[0] for _ in range(2)] == [0, 2]
    assert cli("teach", *where, "--word", "Zed")[0] == 2
