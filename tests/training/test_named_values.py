import scanner


def test_a_text_that_examples_use_as_a_name_is_learned_and_linked(tiny, tmp_path):
    rows = [f"Boat {number},{100 + number},Quay{chr(97 + number)}" for number in range(26)]
    (tmp_path / "boats.csv").write_text("\n".join(["name,weight,berth", *rows]))
    kb = scanner.open_kb(tmp_path / "boats.csv")
    assert not kb.schema.properties["berth"].categorical
    examples = [{"question": f"boats at Quay{x}", "funql": f"boat(berth_2('Quay{x}'))"} for x in "abcd"]
    options = {"config": tiny / "config.toml", "parser": "two-stage", "progress": False}
    assert scanner.train(tmp_path / "model", kb=kb, examples=examples, **options).training["skipped"] == 0
    for updated in (None, tmp_path / "boats.csv"):
        assert scanner.load(tmp_path / "model", updated).ask("boats at Quayz").answer == ["Boat 25"]
