from collections import Counter

from msgspec.structs import replace

import scanner


def test_no_form_is_executed_twice(tiny, monkeypatch):
    options = {"examples": tiny / "examples.jsonl", "config": tiny / "config.toml", "progress": False}
    model = scanner.train(kb=tiny / "kb", **options)
    model.parser.mixture = replace(model.parser.mixture, sure=2)
    executed, query = Counter(), model.kb.query
    model.parser.grammar.interpret([model.linker.link("towns on Arra")], 4)
    monkeypatch.setattr(model.kb, "query", lambda form: executed.update([str(form)]) or query(form))
    result = model.ask("towns on Arra")
    assert result.answer == ["Dunn", "Esk"]
    assert executed[result.funql] == 1
