import pytest
import rdflib

import scanner
from scanner.errors import KBError
from scanner.schema.domain import Domain
from scanner.schema.schema import Class

TURTLE = "@prefix : <http://example.org/> . :rex a :Dog ; :age 3 ."


@pytest.fixture
def folder(tmp_path):
    files = {
        "cats.csv": "Name,Age\nTom,5\n",
        "dogs.ttl": TURTLE,
        "birds.pl": "bird(tweety).",
        "README.txt": "Some pets, for a test.\nNothing here is data.\n",
        "~$cats.xlsx": "a lock file",
        "._cats.csv": "\0",
        "Makefile": "all:",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_a_folder_is_one_knowledge_base_and_what_is_not_data_is_ignored(folder):
    assert scanner.open_kb(folder).query("all").answer == ["Tom", "rex", "tweety"]


def test_a_list_may_have_files_twice_and_a_graph(folder):
    kb = scanner.open_kb([folder / "cats.csv", str(folder / "cats.csv"), rdflib.Graph().parse(data=TURTLE)])
    assert kb.query("all").answer == ["Tom", "rex"]


def test_tables_of_one_name_in_two_folders_stay_apart(folder):
    (folder / "old").mkdir()
    (folder / "old" / "cats.csv").write_text("Name,Age\nKit,9\n")
    kb = scanner.open_kb([folder / "cats.csv", folder / "old"])
    assert kb.query("row(cat(all), old_cat(all))").answer == [["Tom", "Kit"]]


def test_triples_are_told_from_tables(tmp_path):
    (tmp_path / "kb.txt").write_text("ada\tknows\tben\nben\tknows\tcyd\n")
    assert scanner.open_kb(tmp_path).query("knows_1(all)").answer == ["ben", "cyd"]


def test_the_domain_file_is_found_again_and_holds_over_one_that_is_passed(folder):
    passed = Domain(classes={"cat": Class(words=("moggy",))})
    assert scanner.open_kb(folder / "cats.csv", passed).schema.classes["cat"].words == ("moggy",)
    (folder / "cats.domain.toml").write_text('[classes.cat]\nwords = ["puss"]')
    for kb in (folder, folder / "cats.csv", [folder / "cats.csv", folder / "cats.domain.toml"]):
        assert scanner.open_kb(kb, passed).schema.classes["cat"].words == ("puss",)


def test_synonyms_join_the_names(folder):
    (folder / "domain.toml").write_text("[synonyms]\n\"catid('Tom')\" = ['Aa', 'Zz', 'Sé', 'tweety']")
    kb = scanner.open_kb(folder)
    assert [kb.query(f"catid('{name}')").answer for name in ("aa", "zz", "se", "tweety", "tom")] == [
        ["Tom"]
    ] * 5
    assert kb.query("union(birdid('tweety'), dogid('rex'))").answer == ["rex", "tweety"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("none.csv", "no such file"), ("Makefile.xls", "cannot tell the format"), ("empty", "no data")],
)
def test_what_cannot_be_opened_is_an_error(tmp_path, name, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "Makefile.xls").touch()
    with pytest.raises(KBError, match=message):
        scanner.open_kb(tmp_path / name)


@pytest.mark.parametrize(
    ("name", "form", "answer"),
    [
        ("world", "capital_1(countryid('Peru'))", ["Lima"]),
        ("cars", "continent_1(country_1(maker_1(model_1(largest_one(mpg_1(all))))))", ["asia"]),
        ("chinook", "reports_to_1(employeeid('Nancy Edwards'))", ["Andrew Adams"]),
        ("ck25", "count(department(all))", [6]),
        ("geo_owl", "count(state(all))", [51]),
    ],
)
def test_knowledge_bases_as_users_have_them_need_no_domain_file(shared_data, name, form, answer):
    assert scanner.open_kb(shared_data("own-kb") / name / "kb").query(form).answer == answer
