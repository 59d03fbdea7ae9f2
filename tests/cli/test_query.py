import json

import pytest

FORM = "capital_1(countryid('Peru'))"


def test_an_answer_goes_to_standard_output(cli):
    assert cli("query", FORM) == (0, "Lima\n", "")


def test_json(cli):
    status, out, _ = cli("query", FORM.replace("'", '"'), "--json")
    result = json.loads(out)
    assert (status, result["funql"], result["status"], result["answer"]) == (0, FORM, "answered", ["Lima"])


def test_an_empty_answer_is_no_error(cli):
    assert cli("query", "borders_1(countryid('Japan'))") == (0, "", "nothing matches\n")
    assert json.loads(cli("query", "borders_1(countryid('Japan'))", "--json")[1])["status"] == "empty"


@pytest.mark.parametrize(
    "args",
    [
        ["count("],
        ["nope(all)"],
        [""],
        [],
        [FORM, "--input", "-"],
        ["--input", "missing.txt"],
        [FORM, "--to", "cobol"],
        ["--facts", "--json"],
    ],
)
def test_an_error_is_one_line_and_status_2(cli, args):
    status, out, err = cli("query", *args)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith("error: ")


def test_an_error_with_json_is_also_an_object(cli):
    status, out, _ = cli("query", "count(", "--json")
    assert (status, json.loads(out)["status"]) == (2, "error")


def test_a_batch_gives_an_object_a_line_and_goes_on_after_errors(cli, tmp_path):
    forms = tmp_path / "forms.txt"
    forms.write_bytes(f"\ufeff{FORM}\r\ncount(\r\n\r\n".encode() + b"\xff\r\ncount(continent(all))")
    status, out, err = cli("query", "--input", forms, "--json")
    statuses = [json.loads(line)["status"] for line in out.splitlines()]
    assert (status, statuses) == (0, ["answered", "error", "error", "error", "answered"])
    assert "error: line 2: " in err
    assert cli("query", "--input", forms)[1] == "Lima\n\n\n\n\n7\n\n"


def test_a_translation_does_not_execute_the_form(cli):
    huge = "per(city(all), city(all))"
    assert cli("query", huge)[0] == 2
    result = json.loads(cli("query", huge, "--to", "frame", "--json")[1])
    assert (result["status"], result["answer"], result["frame"]["frame"]) == ("translated", [], "per")
    assert cli("query", FORM, "--to", "english") == (0, "the capital of Peru\n", "")


def test_notes_are_printed_when_they_are_news(cli, tmp_path):
    (facts := tmp_path / "facts.pl").write_text(":- initialization(main).\ntown(a, 5).\n")
    query = ["query", "--kb", facts, "count(town(all))"]
    assert [cli(*query)[2].startswith("note: ") for _ in range(2)] == [True, False]
    assert "note: " in cli("inspect", facts)[2]
    facts.write_text(facts.read_text() + "town(b, 6).\n")
    assert "note: " in cli(*query)[2]
