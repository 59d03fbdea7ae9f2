import pytest

import scanner
from experiments import invented
from scanner.data.examples import Example
from scanner.funql.reader import parse
from scanner.parsers.grammar.parser import GrammarParser
from scanner.parsers.model import Model
from scanner.text.embeddings import SETTING
from scanner.training.perceptron import train_grammar


@pytest.mark.parametrize("supervision", ["forms", "answers"])
def test_it_learns_what_a_word_means_here_and_keeps_it(tmp_path, monkeypatch, supervision):
    monkeypatch.setenv(SETTING, "off")
    kb = scanner.open_kb(invented.write_kb("museum", tmp_path / "kb"))
    examples = []
    for medium in ("oil", "pastel"):
        form = parse(f"smallest_one(width_mm_1(medium_2('{medium}')))")
        known = {"form": form} if supervision == "forms" else {"answer": kb.query(form).answer}
        examples.append(Example(f"Which {medium} painting has the smallest span?", **known))
    question = "Which watercolor painting has the smallest span?"
    examples = [Example("Which painting was made first?", answer=["no such painting"]), *examples]
    lexicon = {"lexicon.tsv": b"span\tAttribute\theight_mm\t0.3\nspan\tAttribute\twidth_mm\n"}
    assert "height_mm" in Model(GrammarParser(kb, lexicon), kb).ask(question).funql
    files = train_grammar(GrammarParser(kb, lexicon), examples).files()
    assert "width_mm" in Model(GrammarParser(kb, files), kb).ask(question).funql
    assert train_grammar(GrammarParser(kb, lexicon), examples).files() == files
