"""A small model-written Freebase, in the files of WebQuestions."""

import json

import pytest

import scanner
from experiments.agreement import servers
from experiments.agreement.harness import Unavailable
from scanner.data.defaults import settings
from scanner.data.freebase import NAMESPACE
from scanner.errors import DataError, KBError
from scanner.files import cache_folder
from scanner.rerank.features import Question

PEOPLE = [first + last for first in ("Ba", "Ko", "Mi", "Ru", "Ze") for last in ("lan", "dor", "vik", "sen")]


def facts():
    for number, person in enumerate(PEOPLE):
        yield f"m.{number}", "type.object.name", f'"{person}"@en'
        for relation, kind in (("place_of_birth", "Town"), ("profession", "Trade")):
            yield f"m.{number}", f"people.person.{relation}", f"m.{kind}{number % 7}"
            yield f"m.{kind}{number % 7}", "type.object.name", f'"{kind} {number % 7}"@en'
        yield f"m.{number}", "people.person.spouse_s", f"m.0_{number // 2}"
        yield f"m.0_{number // 2}", "people.marriage.spouse", f"m.{number}"
        yield f"m.0_{number // 2}", "people.marriage.location_of_ceremony", "m.Town0"


def questions(numbers):
    for number in numbers:
        yield f"where was {PEOPLE[number].lower()} born?", f"Town {number % 7}", number
        yield f"what does {PEOPLE[number].lower()} do?", f"Trade {number % 7}", number
        yield f"who did {PEOPLE[number].lower()} marry?", PEOPLE[number ^ 1], number


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("freebase")
    terms = ([term if term[0] == '"' else f"<{NAMESPACE}{term}>" for term in fact] for fact in facts())
    (folder / "facts.nt").write_text("".join(" ".join(triple) + " .\n" for triple in terms))
    (folder / "webquestions" / "stagg").mkdir(parents=True)
    for part, numbers in (("train", range(16)), ("test", range(16, 20))):
        rows, links = [], ""
        for line, (text, answer, number) in enumerate(questions(numbers)):
            rows.append({"utterance": text, "targetValue": f'(list (description "{answer}"))'})
            name = PEOPLE[number].lower()
            links += f"WebQ-{line}\t{name}\t{text.index(name)}\t{len(name)}\t/m/{number}\t{name}\t9.5\n"
        stem = f"webquestions.examples.{part}"
        (folder / "webquestions" / f"{stem}.json").write_text(json.dumps(rows))
        (folder / "webquestions" / "stagg" / f"{stem}.e2e.top10.filter.tsv").write_text(links)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SCANNER_DATA", str(folder))
        patch.setenv("SCANNER_EMBEDDINGS", "off")
        scanner.train(folder / "model", data="webquestions", kb=folder / "facts.nt", progress=False)
        yield folder


@pytest.mark.parametrize("options", [[], ["--own-linker"]])
def test_the_saved_model_answers_about_new_entities(folder, cli, options, caplog):
    status, out, _ = cli(
        "evaluate", "--model", folder / "model", "--data", "webquestions", "--json", *options
    )
    assert (status, json.loads(out)["f1"], json.loads(out)["hits_at_1"]) == (0, 100, 100)
    assert "not comparable" in caplog.text


def test_the_topic_is_no_answer(folder):
    answer = scanner.load(folder / "model").ask("who did Zesen marry?")
    assert answer.answer == ["Zevik"]
    assert answer.funql.startswith("answer(exclude(people_marriage_spouse_1(")
    assert answer.ungrounded.startswith("answer(exclude(")


def test_the_reranker_decides(folder):
    model = scanner.load(folder / "model")
    model.parser.reranker.general.update({"lexical": 1})
    model.parser.reranker.lexical["born>people_person_profession_1"] = 1000
    answer = model.ask("where was Zesen born?")
    assert (answer.answer, "profession" in answer.ungrounded) == (["Trade 5"], False)


def test_the_answer_is_seen_only_if_the_settings_allow(folder, monkeypatch):
    assert not [name for name in scanner.load(folder / "model").parser.reranker.general if "size" in name]
    (folder / "answers.toml").write_text("[rerank]\nanswers = true\n")
    config = settings("webquestions", given=folder / "answers.toml")
    assert (config.rerank.answers, config.rerank.exclude_topic, config.training.backward) == (
        True,
        True,
        False,
    )
    model = scanner.train(data="webquestions", kb=folder / "facts.nt", config=config, progress=False)
    (beam,) = model.candidates(["where was Zesen born?"], 1)
    features = model.parser.general(Question(beam.utterance, model.parser.describer), beam.candidates[0], 0)
    assert {"size 1", "wher>size 1"} <= features.keys()
    monkeypatch.setattr(Question, "of_answer", None)
    assert scanner.load(folder / "model").ask("where was Zesen born?").answer == ["Town 5"]


def test_virtuoso_gives_the_same_answers(folder):
    asked = [text for text, _, _ in questions(range(14, 20))]
    try:
        with servers.virtuoso() as server:
            url = server.load(folder / "facts.nt")
            scanner.load(folder / "model").served_by(url).save(folder / "served")
            remote = scanner.load(folder / "model", url).ask_many(asked)
            kept = scanner.load(folder / "served").ask_many(asked)
    except Unavailable as reason:
        pytest.skip(str(reason))
    assert [answer.answer for answer in kept] == [answer.answer for answer in remote]
    assert [answer.answer for answer in remote] == [[gold] for _, gold, _ in questions(range(14, 20))]


def test_without_the_slice_it_asks_for_a_freebase(folder):
    with pytest.raises(KBError, match="--kb"):
        scanner.train(data="webquestions")


def test_answers_can_replace_forms(tiny):
    options = {"kb": tiny / "kb", "supervision": "answers", "parser": "two-stage", "progress": False}
    with pytest.raises(DataError, match="example 1"):
        scanner.train(examples=[{"question": "q", "funql": "zeppelin(all)"}], **options)
    model = scanner.train(examples=tiny / "examples.jsonl", config=tiny / "config.toml", **options)
    assert model.ask("area of Corv").answer == [30]
    assert list(cache_folder().glob("searches/*"))
