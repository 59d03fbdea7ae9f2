import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import scanner
from scanner.data.queries import read_query_set
from scanner.text import embeddings

pytest.importorskip("sklearn", reason="needs the extra `search`")
DATA = Path(__file__).parents[2] / "data" / "search"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("search") / "pipeline"
    models = {name: scanner.from_word_lists(DATA / name) for name in ("medicine", "music")}
    scanner.train_search(out, models=models, examples=DATA / "queries.csv", vectors=False)
    return out


@pytest.mark.parametrize(
    ("query", "domain", "intent", "frame"),
    [
        ("小孩发烧了吃什么药", "medicine", "treatment", {"symptom": ["发烧"]}),
        ("糖尿病是什么原因", "medicine", "cause", {"disease": ["糖尿病"]}),
        ("播放贝多芬的 ode to joy", "music", "play", {"composer": ["贝多芬"], "piece": ["Ode to Joy"]}),
    ],
)
def test_a_query_gets_a_domain_a_parse_and_an_intent(folder, query, domain, intent, frame):
    routed = scanner.load_search(folder).ask(query)
    assert (routed.domain, routed.intent, routed.result.frame) == (domain, intent, frame)


@pytest.mark.parametrize("query", ["明天去机场的火车票", "tell me a joke", "", "???", "感冒" * 5000])
def test_other_queries_go_to_no_parser(folder, query):
    routed = scanner.load_search(folder).ask(query)
    assert (routed.status, routed.domain, routed.intent, routed.result) == (
        "not_understood",
        None,
        None,
        None,
    )


def test_a_moved_folder_answers_without_scikit_learn(folder, tmp_path):
    moved = shutil.copytree(folder, tmp_path / "moved")
    script = (
        "import sys; sys.modules['sklearn'] = sys.modules['scipy'] = sys.modules['torch'] = None\n"
        "import scanner; print(scanner.load_search(sys.argv[1]).ask('莫扎特').domain)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, moved], text=True).strip() == "music"


def test_training_without_scikit_learn_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.svm", None)
    with pytest.raises(scanner.ScannerError, match=r"pip install .*\[search\]"):
        scanner.train_search(examples=DATA / "queries.csv", vectors=False)


def test_a_classifier_with_vectors_also_works_where_they_cannot_be_had(monkeypatch, tmp_path):
    class Embedder:
        def embed(self, texts):
            return np.array([[1, 0] if "rain" in t or "drizzle" in t else [0, 1] for t in texts], np.float32)

    for module in ("scanner.search.svm", embeddings.__name__):
        monkeypatch.setattr(f"{module}.embedder", Embedder)
    examples = [
        ("rain today", "weather"),
        ("much rain", "weather"),
        ("play jazz", "music"),
        ("a tune", "music"),
    ]
    scanner.train_search(tmp_path, examples=[{"question": q, "intent": i} for q, i in examples])
    search = scanner.load_search(tmp_path)
    assert [search.ask(query).intent for query in ("drizzle", "polka")] == ["weather", "music"]
    monkeypatch.setattr(embeddings, "embedder", lambda: None)
    assert [search.ask(query).intent for query in ("rain", "jazz")] == ["weather", "music"]


def test_spellings_of_a_label_are_one_label():
    rows = [("rain", "weather"), ("snow", "weather"), ("hail", "Weather."), ("hello", "None")]
    search = scanner.train_search(examples=[{"question": q, "domain": d} for q, d in rows], vectors=False)
    assert [search.ask(query).domain for query in ("hail", "hello")] == ["weather", None]


def test_models_need_names_of_their_own(tmp_path):
    with pytest.raises(scanner.ScannerError, match="cannot be called 'model'"):
        scanner.train_search(models=[tmp_path / "a" / "model", tmp_path / "b" / "model"])


def test_the_commands(cli, folder, tmp_path):
    for name in ("medicine", "music"):
        assert cli("search", "lists", DATA / name, "--out", tmp_path / name)[0] == 0
    status, out, _ = cli(
        "search", "run", "--model", tmp_path / "medicine", "--model", tmp_path / "music", "肖邦"
    )
    assert status == 0 and "composer: 肖邦" in out
    (tmp_path / "lines").write_bytes("布洛芬\n\n".encode() + b"\xff\n")
    out = cli("search", "run", "--model", folder, "--input", tmp_path / "lines", "--json")[1]
    assert [json.loads(line)["status"] for line in out.splitlines()] == [
        "answered",
        "not_understood",
        "error",
    ]
    out = cli("search", "evaluate", "--model", folder, "--examples", DATA / "queries.csv", "--json")[1]
    assert json.loads(out) == {"examples": 14, "domain_accuracy": 100, "intent_accuracy": 100}
    status, _, message = cli("ask", "--model", folder, "感冒")
    assert status == 2 and "scanner search run" in message


def test_the_public_sets_have_their_published_sizes(shared_data):
    for name, sizes in (("snips", [13084, 700, 700]), ("zh-queries", [2299, 770, 667])):
        shared_data(name)
        assert list(map(len, read_query_set(name))) == sizes
