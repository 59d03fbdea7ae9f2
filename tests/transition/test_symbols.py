import scanner
from scanner.transition.symbols import symbol_of


def test_a_class_named_like_an_operator_is_grounded_from_a_word(tmp_path, world_kb):
    (tmp_path / "month_of.csv").write_text("name,days\nThaw,30\nFrost,31\n")
    language = scanner.open_kb(tmp_path).language
    assert symbol_of("month_of", 1, language).role == "predicate"
    assert symbol_of("month_of", 1, world_kb.language).role == "general"
