import pytest

from scanner.notations import NOTATIONS, NotationError, Tree

DCS = NOTATIONS["dcs"]
SHIPS = "( call SW.getProperty ( call SW.singleton en.ship ) ( string ! type ) )"


@pytest.mark.parametrize(
    ("body", "short"),
    [
        (f"( call .size {SHIPS} )", "count(all:en.ship)"),
        (
            f"( call SW.filter {SHIPS} ( call SW.reverse ( string owns ) ) ( string ! = ) en.person.ann )",
            "filter!=(all:en.ship, !owns, en.person.ann)",
        ),
        (
            "( ( lambda s ( call SW.filter ( var s ) ( call SW.ensureNumericProperty ( string start ) ) "
            "( string <= ) ( call SW.ensureNumericEntity ( date 2004 -1 -1 ) ) ) ) "
            "( call SW.domain ( string sailor ) ) )",
            "filter<=(domain(sailor), start, date:2004:-1:-1)",
        ),
        (
            f"( call SW.countComparative {SHIPS} ( string tows ) ( string > ) ( number 2 ) {SHIPS} )",
            "count>_in(all:en.ship, tows, number:2, all:en.ship)",
        ),
    ],
)
def test_wrappers_are_dropped_and_restored(body, short):
    text = f"( call SW.listValue {body} )"
    assert str(DCS.read(text)) == short
    assert DCS.write(DCS.read(text)) == text
    assert DCS.read(text.replace("! ", "!")) == DCS.read(text)


@pytest.mark.parametrize(
    "body", ["( call SW.sink en.ship.a )", "( var s )", "( call SW.domain en.ship )", "owns"]
)
def test_unknown_shapes_are_refused(body):
    with pytest.raises(NotationError, match="expected a"):
        DCS.read(f"( call SW.listValue {body} )")


@pytest.mark.parametrize("args", [("en.ship.a",), ("en.ship.a", "en.ship.b"), ("owns", "owns")])
def test_an_ill_formed_tree_is_not_written(args):
    with pytest.raises(NotationError):
        DCS.write(Tree("get", tuple(map(Tree, args))))


def test_constants_have_types():
    leaves = ["en.ship.a", "number:3:en.knot", "number:2", "time:10:0", "all:en.ship", "!owns"]
    types = ["en.ship", "number:en.knot", "number", "time", None, None]
    assert [DCS.constant_type(Tree(leaf)) for leaf in leaves] == types
