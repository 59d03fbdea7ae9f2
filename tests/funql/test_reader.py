import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scanner.errors import FunQLSyntaxError, LimitError
from scanner.funql.reader import MAX_DEPTH, MAX_LENGTH, parse
from scanner.funql.tree import Call, Literal, call

NAMES = st.sampled_from(["a", "loc_2", "_", "größe", "東京", "e5", "inf"])
LEAVES = st.builds(Literal, st.text() | st.floats(allow_nan=False, allow_infinity=False)) | st.builds(
    Call, NAMES
)
FORMS = st.recursive(
    LEAVES, lambda forms: st.builds(Call, NAMES, st.lists(forms, max_size=3).map(tuple)), max_leaves=8
)


@given(FORMS)
def test_what_is_written_reads_back_and_is_one_line(form):
    assert parse(str(form)) == form
    assert not {"\n", "\r"} & set(str(form))


@settings(max_examples=400)
@given(st.text("ab1e-+.,() '\"\\‘’\n²٣", max_size=12))
def test_any_text_is_a_form_or_a_syntax_error(text):
    try:
        form = parse(text)
    except FunQLSyntaxError as problem:
        assert 0 <= problem.position <= len(text)
        assert "\n" not in str(problem)
    else:
        assert parse(str(form)) == form


@pytest.mark.parametrize("text", ["f('a b')", 'f("a b")', "f(‘a b’)", "f(“a b”)", " f (\n'a b' ) \n"])
def test_quotes_and_spaces_as_people_type_them(text):
    assert parse(text) == call("f", Literal("a b"))


@pytest.mark.parametrize(
    ("text", "value"), [("-86", -86), ("+.5", 0.5), ("2.", 2), ("1e6", 1e6), (r"'\u0026'", r"\u0026")]
)
def test_literals(text, value):
    assert parse(text) == Literal(value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected a name, a number or quoted text but found the end at column 1"),
        ("f(a", 'expected "," or ")" but found the end at column 4; a closing bracket is missing'),
        (
            "f()",
            "expected a name, a number or quoted text but found ')' at column 3;"
            " everything is written all, as in count(all)",
        ),
        (
            "f(a))",
            "expected the end of the form but found ')' at column 5; there is one closing bracket too many",
        ),
        (
            "f(new york)",
            'expected "," or ")" but found \'york\' at column 7; text goes in quotes, and a question in'
            " English goes to `scanner ask`",
        ),
        (
            "f('a)",
            "expected a name, a number or quoted text but found a quote that is never closed at column 3",
        ),
        (
            "f(1e999)",
            "expected a name, a number or quoted text but found a number that is too large at column 3",
        ),
        ("f(a,\n  ?)", "expected a name, a number or quoted text but found '?' at line 2, column 3"),
    ],
)
def test_errors_give_the_position(text, message):
    with pytest.raises(FunQLSyntaxError) as caught:
        parse(text)
    assert str(caught.value) == message


def test_limits():
    def nested(depth):
        return "f(" * (depth - 1) + "a" + ")" * (depth - 1)

    assert str(parse(nested(MAX_DEPTH))) == nested(MAX_DEPTH)
    with pytest.raises(LimitError, match="64 deep"):
        parse(nested(MAX_DEPTH + 1))
    with pytest.raises(LimitError, match="1,000 arguments"):
        parse("f(" + "1," * 40_000 + "1)")
    with pytest.raises(LimitError, match="100,000 characters"):
        parse("a" * (MAX_LENGTH + 1))
