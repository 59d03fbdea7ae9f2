from itertools import pairwise

import msgspec

import scanner
from scanner.parsers.two_stage.parser import TwoStageParser


def test_parsimony_puts_the_shorter_form_first(tiny):
    model = scanner.load(tiny / "model")
    utterance, files = model.linker.link("how many towns are on Arra"), dict(model.parser.files())
    search = {"beam": 20, "margin": 100, "min_confidence": 0}

    def sizes(parsimony):
        trained = msgspec.json.decode(files["parser.json"]) | {"parsimony": parsimony, "search": search}
        parser = TwoStageParser(files | {"parser.json": msgspec.json.encode(trained)}, model.kb.language)
        parser.coverage.unplaced = lambda *_: []
        candidates = parser.interpret([utterance], 20)[0].candidates
        assert all(a.confidence >= b.confidence for a, b in pairwise(candidates))
        return [str(c.form).count("(") + str(c.form).count("all") for c in candidates]

    assert sizes(1000)[0] == min(sizes(0)) < sizes(0)[0]
