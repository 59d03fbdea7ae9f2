import pytest

from scanner.data.datasets import read_data_set
from scanner.grounding.linker import Linker


@pytest.mark.parametrize(
    ("split", "sizes"), [("csl-tmcd2", [440, 330, 110]), ("aligned-query", [608, 205, 67])]
)
def test_a_split_shares_out_the_corpus(shared_data, split, sizes):
    shared_data("geoquery")
    parts = read_data_set(f"geoquery:{split}")[1:4]
    assert list(map(len, parts)) == sizes
    assert len({example.origin for part in parts for example in part}) == 880


@pytest.mark.parametrize(
    ("language", "question", "constant"),
    [
        ("de", "Welche Seen grenzen an Utah?", "stateid('utah')"),
        ("el", "Πόσες λίμνες έχει η ΑΛΑΜΠΑΜΑ;", "stateid('alabama')"),
        ("th", "รัฐ ยูทาห์ มี ทะเลสาบ กี่ แห่ง", "stateid('utah')"),
        ("zh", "犹他州有多少湖？", "stateid('utah')"),
    ],
)
def test_names_are_linked_in_each_language(shared_data, language, question, constant):
    shared_data("geoquery")
    words = Linker(read_data_set(f"geoquery:{language}").kb()).link(question).words
    assert [str(word.referents[0].form) for word in words if word.referents] == [constant]
