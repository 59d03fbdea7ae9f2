import pytest

from scanner.errors import LimitError
from scanner.notations import NOTATIONS, NotationError

LAMBDA = NOTATIONS["lambda"]


def same(first, second):
    return LAMBDA.same(LAMBDA.read(first), LAMBDA.read(second))


@pytest.mark.parametrize("text", ["h:_fb", "( _lambda $0 e ( _and ( _flight $0 ) ( _to $0 oslo:_ci ) ) )"])
def test_writing_gives_the_text_back(text):
    assert LAMBDA.write(LAMBDA.read(text)) == text


def test_conjunct_order_and_variable_names_do_not_matter():
    assert same(
        "(_lambda $0 e (_and (_exists $1 (_p $1 $0)) (_exists $2 (_q $2 $0))))",
        "(_lambda $5 e (_and (_exists $0 (_q $0 $5)) (_exists $1 (_p $1 $5))))",
    )


@pytest.mark.parametrize(
    "other",
    [
        "(_lambda $0 e (_exists $1 (_p $0 $1)))",
        "(_lambda $0 e (_exists $0 (_p $0 $0)))",
        "(_lambda $2 e (_exists $1 (_p $1 $0)))",
    ],
)
def test_argument_order_and_binding_do(other):
    assert not same("(_lambda $0 e (_exists $1 (_p $1 $0)))", other)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "empty"),
        ("( _p $0", "never closed"),
        ("( _p $0 ) )", "column 11"),
        ("a b", "column 3"),
        ("( )", "a name and its arguments"),
        ("( ( _p $0 ) $0 )", "a name and its arguments"),
    ],
)
def test_malformed_text_is_refused(text, problem):
    with pytest.raises(NotationError, match=problem):
        LAMBDA.read(text)


def test_nesting_is_limited():
    with pytest.raises(LimitError, match="nested"):
        LAMBDA.read("( _not " * 5000)
