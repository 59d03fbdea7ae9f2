import pytest

import scanner
from scanner.errors import KBError

PROGRAM = """
:- initialization(shell('touch ran')).
% employee(Name, Age, Hired, Skills)
employee(ann, 41, date(2010, 3, 28), [welding, 'it''s']).
employee('Bo Li', null, date(2015, 1, 2), []).
team(sales).
member(ann, sales).  member('Bo Li', sales).
count(ann, '1,200').
trip(ann, sales, 3).  trip(ann, sales, 5).
trip(ann, rome).
ready.
senior(X) :- employee(X, A, _, _), A > 40.
"""


def opened(tmp_path, text):
    (tmp_path / "facts.pl").write_text(text)
    return scanner.open_kb(tmp_path / "facts.pl")


@pytest.mark.parametrize(
    ("form", "answer"),
    [
        ("employee(all)", ["Bo Li", "ann"]),
        ("avg(age_1(all))", [41]),
        ("greater(hired_1(all), 2012)", ["Bo Li"]),
        ("skills_1(employeeid('ann'))", ["it's", "welding"]),
        ("member_2(teamid('sales'))", ["Bo Li", "ann"]),
        ("count_1(all)", [1200]),
        ("sum(trip_arg3_1(trip_arg1_2(employeeid('ann'))))", [8]),
        ("trip_1(all)", ["rome"]),
    ],
)
def test_facts_of_any_arity_need_no_domain_file(tmp_path, form, answer):
    assert opened(tmp_path, PROGRAM).query(form).answer == answer


def test_directives_and_rules_are_skipped_and_reported(tmp_path):
    rules, bare = opened(tmp_path, PROGRAM).notes
    assert "skipped 2 directives or rules, which are never run (line 2, 12)" in rules
    assert "ready" in bare


def test_templates_take_the_place_of_guesses(tmp_path):
    (tmp_path / "facts.domain.toml").write_text(
        '[tables.count]\ncolumns = ["who", "n"]\nfacts = ["badge(thingid(who), text(n))"]'
    )
    kb = opened(tmp_path, PROGRAM)
    assert kb.query("badge_1(employeeid('ann'))").answer == ["1,200"]
    assert "count" not in kb.schema.properties


def test_long_identifiers_keep_their_digits(tmp_path):
    assert opened(tmp_path, "card(a, 12345678901234567891).").query("card_1(all)").answer == [
        "12345678901234567891"
    ]


@pytest.mark.parametrize(
    "line",
    [
        "p(a b).",
        "p(X).",
        "p('\\q').",
        "p(a)",
        "/* p(a).",
        f"p({', '.join([str(list(range(9)))] * 9)}).",
        "p(" + "[" * 99 + "]" * 99 + ").",
    ],
)
def test_a_malformed_line_is_an_error_with_file_and_line(tmp_path, line):
    with pytest.raises(KBError, match=r"facts\.pl, line 2: "):
        opened(tmp_path, f"p(a).\n{line}")
