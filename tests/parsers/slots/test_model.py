import json
import math
import subprocess
import sys
from pathlib import Path

import pytest

import scanner
from scanner.errors import DataError

EXAMPLE = Path(__file__).parents[3] / "data" / "slots"
REQUEST = "Cheap  Italian restaurants in Doha, with take out?"


def train(folder, settings, **options):
    (folder / "config.toml").write_text(settings)
    options = {"examples": EXAMPLE / "train.jsonl", "config": folder / "config.toml"} | options
    return scanner.train(folder / "model", parser="slots", progress=False, **options)


def slots(parse):
    return [(segment.text, *segment.types) for segment in parse.segments]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slots")
    train(folder, "[slots]\nfeature_epochs = 15\nnetworks = 1\n[training]\nepochs = 15")
    return folder / "model"


@pytest.fixture(scope="module")
def model(folder):
    return scanner.load(folder)


def test_a_request_becomes_segments_and_a_frame_without_torch(folder):
    code = "from scanner.cli.main import main; import sys; sys.modules['torch'] = None; main()"
    command = [sys.executable, "-c", code, "parse", REQUEST, "--model", folder, "--json"]
    parse = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert [(REQUEST[s["start"] : s["end"]], *s["types"]) for s in parse["segments"]] == [
        ("Cheap", "Price"),
        ("Italian", "Cuisine"),
        ("Doha", "City"),
        ("take out", "Amenity"),
    ]
    assert list(parse["frame"]) == ["Price", "Cuisine", "City", "Amenity"]
    assert 0.3 < parse["score"] <= 1


def test_a_batch_gives_what_each_text_gives_alone(model):
    texts = [
        REQUEST,
        "",
        "???",
        "hello there",
        "sushi in dubai",
        "pizza " * 501,
        "\ud800 in doha",
        "a " * 500,
    ]
    parses = model.parse_many(texts)
    for text, parse in zip(texts, parses, strict=True):
        alone = model.parse(text)
        assert (alone.segments, alone.score) == (parse.segments, pytest.approx(parse.score, abs=1e-4))
    assert [parse.status for parse in parses[:5]] == ["answered", *["not_understood"] * 3, "answered"]
    assert "the limit is 500 words" in parses[5].message


def test_without_a_kb_an_answer_still_has_its_segments(model):
    assert model.ask(REQUEST).segments == model.parse(REQUEST).segments != []


def test_all_hypotheses_together_have_probability_one(model):
    (hypotheses,) = model.tagger.n_best([["cheap", "pizza"]], 1000)
    assert len({spans for spans, _ in hypotheses}) == len(hypotheses) == 9 * 9 + 8
    assert sum(math.exp(chance) for _, chance in hypotheses) == pytest.approx(1, abs=1e-4)
    assert [hypotheses[0].spans] == model.tagger.tag([["cheap", "pizza"]])


def test_evaluate(folder, cli):
    status, out, _ = cli("evaluate", "--model", folder, "--examples", EXAMPLE / "test.bio", "--json")
    scores = json.loads(out)
    oracles = [scores[f"oracle_at_{n}"] for n in (1, 2, 5, 10, 100)]
    assert (status, scores["examples"], oracles[0], sorted(oracles)) == (0, 12, scores["f1"], oracles)
    assert min(scores["f1"], scores["f1_with_other"]) > 70


def test_text_is_scored_as_parse_cuts_it(model):
    spans = [[0, 5, "Price"], [7, 14, "Dish"], [30, 34, "City"], [41, 49, "Amenity"]]
    report = scanner.evaluate(model, examples=[{"text": REQUEST, "spans": spans}])
    assert report.scores["f1"] == 75
    assert report.errors[0].got == "Price: Cheap; Cuisine: Italian; City: Doha; Amenity: take out"


def test_a_name_added_to_the_kb_after_training_is_labelled_by_its_kind(tmp_path):
    names = [f"{a}{b}{c}o" for a in "bdgk" for b in "aeiu" for c in "lmr"]
    kinds = {"town": names[::2], "dish": names[1::2]}
    (tmp_path / "kb").mkdir()

    def write(**added):
        for kind, members in kinds.items():
            (tmp_path / "kb" / f"{kind}.csv").write_text("\n".join(["name", *members, *added.get(kind, ())]))

    write()
    rows = [{"tokens": ["find", name], "tags": ["O", f"B-{kind}"]} for kind in kinds for name in kinds[kind]]
    settings = "[slots]\nfeature_epochs = 60\n[kernels]\nkernel = 'none'"
    train(tmp_path, settings, examples=rows, kb=tmp_path / "kb", encoder="none")
    write(town=["zzxa"], dish=["zzxb"])
    parses = scanner.load(tmp_path / "model", tmp_path / "kb").parse_many(["find zzxa", "find zzxb"])
    assert list(map(slots, parses)) == [[("zzxa", "town")], [("zzxb", "dish")]]


def test_a_pretrained_encoder_is_saved_and_its_limit_is_kept(tmp_path, tiny_encoder):
    rows = [{"tokens": ["in", "doha"], "tags": ["O", "B-City"]}, {"tokens": ["hi"], "tags": ["O"]}] * 3
    settings = "[slots]\nfeature_epochs = 9\nnetworks = 0\nencoder_share = 0.99\n[training]\nepochs = 12"
    train(tmp_path, settings + "\n[encoder]\ntuned_layers = 1", examples=rows, encoder=tiny_encoder)
    short, long = scanner.load(tmp_path / "model").parse_many(["in doha", "abcdefgh " * 99])
    assert slots(short) == [("doha", "City")]
    assert "too long for the encoder" in long.message


def test_examples_without_slots_are_refused(tmp_path):
    with pytest.raises(DataError, match="none of the examples has a slot"):
        train(tmp_path, "", examples=[{"text": "hello", "spans": []}])
