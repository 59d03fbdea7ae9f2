from scanner.grounding.coverage import Coverage, Usage
from scanner.grounding.lexicon import Lexicon
from scanner.grounding.linker import Linker


def test_no_form_accounts_for_function_words_alone(world_kb):
    coverage, linker = Coverage(Usage({"city": "city"}, Lexicon(), []), {}), Linker(world_kb)
    found = [coverage.unplaced(linker.link(text), {"city": 1}, []) for text in ("what is it", "what cities")]
    assert found == [None, []]
