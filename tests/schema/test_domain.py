import re
import shutil
from pathlib import Path

import pytest

import scanner
from scanner.errors import KBError
from scanner.schema.domain import Domain
from scanner.schema.schema import Class, Definition, Property
from scanner.schema.tables import Column, Link, Table

TABLES = {
    "staff.csv": "Id,Name,Nick,Grade,Unit,Secret\n1,Ada,Ace,7,2,x\n2,Ben,Bee,-1,1,y\n",
    "teams.csv": "Id,Name\n1,Red\n2,Blue\n",
    "leads.csv": "Who,Bonus\n2,50\n",
}


@pytest.fixture
def opened(tmp_path):
    def with_domain(text):
        for name, content in (TABLES | {"domain.toml": text}).items():
            (tmp_path / name).write_text(content)
        return scanner.open_kb(tmp_path)

    return with_domain


@pytest.mark.parametrize(
    ("text", "form", "answer"),
    [
        ('[tables.staff]\nclass = "worker"\nlabel = ["Nick"]', "worker(all)", ["Ace", "Bee"]),
        ('[tables.staff]\naliases = ["Nick"]\nkey = ["Name"]', "staffid('bee', 'staff/Ben')", ["Ben"]),
        ('[tables.staff]\ncolumn.Grade = {property = "level", kind = "text"}', "level_1(all)", ["-1", "7"]),
        ('[tables.staff]\ncolumn.Grade.missing = ["-1"]', "avg(grade_1(all))", [7]),
        ('[tables.staff]\nlinks = [{columns = ["Unit"], to = "teams"}]', "unit_1(staffid('Ada'))", ["Blue"]),
        (
            '[tables.leads]\nrole = "extension"\nlinks = [{columns = ["Who"], to = "staff"}]',
            "columns(lead(all), it, bonus_1(it), grade_1(it))",
            [["Ben", 50, -1]],
        ),
    ],
)
def test_each_guess_can_be_corrected(opened, text, form, answer):
    assert opened(text).query(form).answer == answer


@pytest.mark.parametrize(
    "text", ["[tables.staff]\ncolumn.Secret.ignore = true", "properties.secret.ignore = true"]
)
def test_what_is_ignored_does_not_reach_the_store(opened, text):
    kb = opened(text + "\n[tables.teams]\nignore = true")
    assert "secret" not in kb.schema.properties
    assert {"x", "y", "Red"}.isdisjoint(kb.backend.store.texts)


def test_a_field_can_be_set_back_to_its_default(opened):
    assert opened("").schema.classes["lead"].nameless
    assert not opened("classes.lead.nameless = false").schema.classes["lead"].nameless


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2\nnew_field = 1", "has format 2"),
        ("[tables.staf]", "table 'staf'.*did you mean 'staff'"),
        ('[tables.staff]\nlabel = ["name"]', "column 'name'.*did you mean 'Name'"),
        ("[tables.staff]\nlable = []", "unknown field `lable` - at `tables.staff`"),
        ('[properties.grades]\nwords = ["mark"]', "did you mean 'grade'"),
        ('[properties.grade]\nkind = "text"', "set the kind of its column"),
        ('[classes.staff]\nsize = "height"', "'height'"),
        ('[tables.staff]\nclass = "count"', "count is taken"),
        ('[tables.staff]\nclass = "my staff"', "try my_staff"),
        ('[tables.staff]\ncolumn.Nick.kind = "number"', "line 2, column 'Nick': 'Ace' is not a number"),
        ('[tables.staff]\ncolumn.Grade.property = "name"', "name is text elsewhere"),
        ('[tables.staff]\nrole = "extension"', "first link"),
        ('[tables.staff]\nlinks = [{columns = ["Unit"], to = "units"}]', "leads to the table 'units'"),
        ("[synonyms]\n\"staffid('Zed')\" = ['Z']", "does not have"),
    ],
)
def test_a_mistake_is_an_error_that_names_it(opened, text, message):
    with pytest.raises(KBError, match=message):
        opened(text)


ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "domain-file.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("shape", [Domain, Table, Column, Link, Class, Property, Definition])
def test_the_manual_has_every_field(shape):
    measured = {"stated", "stored"}
    fields = set(shape.__struct_encode_fields__) - measured
    assert not [field for field in fields if not re.search(rf"[`\[]{field}[`.\]]|\n{field} =", MANUAL)]


@pytest.mark.parametrize(
    ("number", "form", "answer"),
    [
        (0, "writer_1(largest_one(length_1(volume(all))))", ["Ines Harrow"]),
        (1, "traverse_1(largest_one(len_1(river(all))))", ["ohio", "utah"]),
        (2, "largest_one(price_per_page_1(all))", ["Winter Arithmetic"]),
        (3, "thick(book_1(branch_2(branchid('Campus'))))", ["A Map of Rain"]),
    ],
)
def test_the_examples_in_the_manual(tmp_path, number, form, answer):
    shutil.copytree(ROOT / "data" / "library", tmp_path, dirs_exist_ok=True)
    (tmp_path / "domain.toml").write_text(re.findall(r"(?s)```toml\n(.*?)```", MANUAL)[number])
    (tmp_path / "branches.domain.toml").write_text('tables.branches.dates = "dmy"')
    (tmp_path / "rivers.pl").write_text("river(long, 9, [ohio, utah]). river(short, 1, [iowa]).")
    assert scanner.open_kb(tmp_path).query(form).answer == answer
