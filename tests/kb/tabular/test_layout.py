"""Small model-written schemas, each with habits of its own."""

import pytest

import scanner

NAMES = ["Ada", "Ben", "Cyd", "Dov", "Eve", "Fay", "Gus", "Hal"]


@pytest.fixture
def opened(tmp_path):
    def open_tables(**tables):
        for name, (header, *rows) in tables.items():
            lines = [header, *(row if isinstance(row, str) else ",".join(map(str, row)) for row in rows)]
            (tmp_path / f"{name}.csv").write_text("\n".join(lines))
        return scanner.open_kb(tmp_path)

    return open_tables


def relations(kb):
    properties = kb.schema.properties.items()
    return {f"{a} {name} {b}" for name, entry in properties if entry.kind == "entity" for a, b in entry.links}


def test_counts_that_happen_to_be_among_the_keys_are_no_links(opened):
    kb = opened(
        rooms=["id,name", *enumerate(NAMES, 1)],
        hotels=[
            "id,name,rooms,stars,num_room,chain_id",
            *((n, f"H{n}", n % 7 + 1, 3, 2, n) for n in range(1, 9)),
        ],
    )
    assert relations(kb) == set()
    assert list(kb.schema.classes) == ["hotel", "room"]


def test_abbreviated_and_run_together_names(opened):
    kb = opened(
        departments=["deptno,dname", "10,Sales", "20,Labs"],
        emp=["empno,ename,mgr,sal,deptno", "71,Ada,,900,10", "75,Ben,71,700,20", "79,Cyd,71,800,20"],
    )
    assert relations(kb) == {"emp manager emp", "emp department department"}
    assert kb.query("manager_1(department_2(departmentid('Labs')))").answer == ["Ada"]
    assert kb.schema.properties["sal"].words == ("salary", "sal")


def test_two_links_to_one_table_by_values_alone(opened):
    kb = opened(
        teams=["Team,Coach", "Reds,Ada", "Blues,Ben", "Greens,Cyd"],
        matches=["Home,Away,Goals", "Reds,Blues,1", "Reds,Blues,2", "Blues,Greens,4"],
    )
    assert relations(kb) == {"match home team", "match away team"}
    assert kb.query("sum(goals_1(home_2(teamid('Reds'))))").answer == [3]
    assert kb.query("home_name_1(all)").answer == ["Blues", "Reds"]


def test_a_link_that_only_the_way_back_reveals(opened):
    kb = opened(
        realms=["Code,Name,Seat,Age", "AA,North,2,3", "BB,South,3,5", "CC,West,6,1"],
        towns=["Id,Name,RealmCode", *((n + 1, NAMES[n], ["AA", "BB", "CC"][n // 2]) for n in range(6))],
    )
    assert relations(kb) == {"realm seat town", "town realm realm"}
    assert kb.query("realmid('BB')").answer == ["South"]


def test_link_tables(opened):
    kb = opened(
        students=["id,first_name,last_name", "1,Ada,Ash", "2,Ben,", "3,Cyd,Cole"],
        courses=["id,title", "1,Logic", "2,Latin"],
        student_in_course=["student_id,course_id", "1,1", "1,2", "2,1"],
        follows=["follower_id,followee_id", "1,2", "3,2"],
        grades=["student_id,course_id,mark", "1,1,80", "1,2,80", "2,1,50"],
    )
    assert relations(kb) == {
        "student course course",
        "student follows student",
        "grade student student",
        "grade course course",
    }
    assert [name for name, entry in kb.schema.classes.items() if entry.mediator] == ["grade"]
    assert kb.query("follows_2(studentid('Ben'))").answer == ["Ada Ash", "Cyd Cole"]
    assert kb.query("sum(mark_1(student_2(studentid('Ada Ash'))))").answer == [160]


def test_repeated_pairs_are_rows_to_be_counted(opened):
    kb = opened(
        dogs=["id,name", "1,Ada"], vets=["id,name", "1,Ben"], visits=["dog_id,vet_id", "1,1", "1,1", "1,1"]
    )
    assert kb.query("count(dog_2(dogid('Ada')))").answer == [3]


def test_one_thing_split_over_two_tables_and_a_link_to_a_column_that_is_no_key(opened):
    kb = opened(
        boat_names=["Id,Design,Name", "1,sloop,Ada", "2,ketch,Ben", "3,sloop,Cyd"],
        boats_data=["Id,Length", "3,9", "2,12", "1,7"],
        design_list=["DesignId,Design,Masts", "1,ketch,2", "2,sloop,1", "3,yawl,2"],
    )
    assert list(kb.schema.classes) == ["boat", "design"]
    assert kb.query("masts_1(design_1(largest_one(length_1(all))))").answer == [2]


def test_a_value_that_matches_nothing_is_reported_and_stays_reachable(opened):
    kb = opened(shops=["id,name", "1,Ada", "2,Ben"], sales=["id,shop_id", "1,1", "2,2", "3,9"])
    assert "sales.csv, line 4: shop_id matches no row of shops" in kb.notes[0]
    assert kb.query("shop_id_1(saleid('3'))").answer == [9]


def test_awkward_names_clash_with_nothing(opened):
    kb = opened(
        Rows=["Name,count,Highest,lives in,has-part,Size,Size 1,Count", "a,1,2,x,z,5,6,7"],
        others=["Name,Size", "b,big"],
    )
    form = "columns(row_entity(all), count_1(it), highest_1(it), lives_in_1(it), has_part_1(it), size1_1(it))"
    assert kb.query(form).answer == [[1, 2, "x", "z", 6]]
    assert kb.query("row(size_1(all), other_size_1(all), count8_1(all))").answer == [[5, "big", 7]]


def test_units_categories_and_roles(opened):
    kb = opened(
        fruit=["Fruit ID,Name,Weight (g),Colour", "1,Fig,50,dark", "2,Plum,60,dark", "3,Lime,70,green"]
    )
    found = kb.schema.properties
    assert (found["weight"].units, found["colour"].categorical, found["name"].categorical) == (
        ("g",),
        True,
        False,
    )
    assert [found[name].role for name in ("fruit_id", "name", "weight")] == ["key", "label", "value"]
