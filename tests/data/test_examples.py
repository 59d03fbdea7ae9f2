import pytest

from scanner.data.examples import read_examples
from scanner.errors import DataError

FORM = "answer(cityid('a', _))"


@pytest.mark.parametrize(
    "content",
    [
        '{"question": "où", "funql": "cityid(\'a\', _)"}\n\n',
        f'[\n  {{\n    "question": "où",\n    "funql": "{FORM}"\n  }}\n]\n',
        f'question,funql\noù,"{FORM}"\n',
        f"\ufeffMy examples\r\n\r\nid; Question ;FunQL\r\n1; où ;{FORM}\r\n;;\r\n",
        f"funql\tquestion\n{FORM}\toù",
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    (tmp_path / "examples").write_bytes(content.encode())
    assert [(e.question, str(e.form)) for e in read_examples(tmp_path / "examples")] == [("où", FORM)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"question,funql\nq,{FORM}\n".encode(), "line 2: more cells than columns"),
        (b'{"question": "q", "funql": "a("}', "line 1: expected a name"),
        (b'{"question": "q", "answer": 1}\n{"question"', "line 2: expected one JSON object"),
        (b'[{"question": "q", "answer": 1},\n"q"]', "line 2: expected a JSON object"),
        (b'{"question": "q"}', "needs a funql or an answer"),
        (b"question,answer\nq,01/02/2024\n", "line 2: cannot tell the day from the month"),
        (b"text,form\nq,a\n", "no header"),
        (b"question,funql\n", "no examples"),
        ("question,funql\noù,a\n".encode("latin-1"), "not UTF-8"),
    ],
)
def test_a_bad_file_gets_its_line(tmp_path, content, message):
    (tmp_path / "examples").write_bytes(content)
    with pytest.raises(DataError, match=message):
        read_examples(tmp_path / "examples")


@pytest.mark.parametrize(
    "dates", [("1 Feb 2024", "2024/01/31"), ("01/02/2024", "31/01/2024"), ("2/1/2024", "1/31/2024")]
)
def test_dates_as_spreadsheets_respell_them(tmp_path, dates):
    (tmp_path / "examples").write_text("question,answer\nq,{}\nq,{}\nq,2024\nq,1.2.10\n".format(*dates))
    answers = [example.answer for example in read_examples(tmp_path / "examples")]
    assert answers == [["2024-02-01"], ["2024-01-31"], ["2024"], ["1.2.10"]]
