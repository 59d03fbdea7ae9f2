import csv
import io
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

import scanner
from scanner.archives import pack

LARGEST = "Which town has the highest population?"


def test_ask_gives_the_object_of_the_command(client, towns, cli, monkeypatch):
    monkeypatch.setenv("SCANNER_EMBEDDINGS", "off")
    answer, printed = client.ask(LARGEST), json.loads(cli("ask", LARGEST, "--kb", towns, "--json")[1])
    assert answer["answer"] == printed["answer"] == ["Fenn"]
    assert (answer.keys(), answer["funql"]) == (printed.keys(), printed["funql"])


def test_a_batch_keeps_its_order_and_goes_on_after_a_bad_question(client):
    answers = client.post("/batch", json={"questions": [LARGEST, "x " * 5000, "how many islands"]}).json()
    assert [a["status"] for a in answers] == ["answered", "not_understood", "answered"]
    assert answers[2]["answer"] == [3]
    assert client.post("/batch", json={"questions": [""] * 1001}).status_code == 422


def test_parse_query_schema_and_health(client):
    funql = client.post("/parse", json={"text": LARGEST}).json()["funql"]
    assert client.post("/query", json={"funql": funql}).json()["answer"] == ["Fenn"]
    assert "SELECT" in client.post("/query", json={"funql": funql, "to": "sql"}).json()["sql"]
    assert client.get("/schema").json()["classes"]["town"]["count"] == 6
    assert client.get("/health").json() == {"status": "ok"}


@pytest.mark.parametrize(
    "content",
    [b'{"funql": "town("}', b'{"funql": "\\ud800"}', b"{", b"[" * 100_000, b"\xff", b'{"\\ud800": 1}'],
)
def test_a_bad_request_gets_one_line(client, content):
    response = client.post("/query", content=content, headers={"content-type": "application/json"})
    assert response.status_code in (400, 422)
    assert response.json()["status"] == "error" and "\n" not in response.json()["message"]


def test_the_actions_build_the_form(client):
    found = client.post("/explain", json={"question": LARGEST}).json()
    assert found["actions"][0] == {"action": "NT(answer)", "node": 0, "stack": ["answer("]}
    assert found["actions"][-1] == {"action": "REDUCE", "node": 0, "stack": [found["funql"]]}
    assert found["exports"]["sparql"]["text"] == found["sparql"]


def test_numbers_are_also_given_by_name(client):
    found = client.post("/explain", json={"question": "What is the population of the towns on Brel?"}).json()
    assert (found["answer"], found["named"]["answer"]) == ([150, 300], [["Esk", 150], ["Fenn", 300]])


def test_every_suggestion_is_answered(client):
    questions = client.get("/suggestions").json()
    assert len(questions) >= 4 and all(client.ask(question)["answer"] for question in questions)


def test_labels_stay_text_in_csv_and_numbers_stay_numbers(client):
    content = client.post("/csv", json={"funql": "columns(town(all), it, population_1(it))"}).content
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert len(rows) == 7 and ["'=1+1", "-5"] in rows


def test_concurrent_teaching_loses_nothing(client):
    words = [f"burg{first}{second}" for first in "bcdfg" for second in "klmnp"]
    with ThreadPoolExecutor(12) as threads:
        replies = list(threads.map(lambda w: client.post("/teach", json={"word": w, "means": "town"}), words))
        counts = list(threads.map(lambda w: client.ask(f"how many {w} are there")["answer"], words))
    assert {reply.status_code for reply in replies} == {200} and counts == [[6]] * len(words)
    assert sorted(lesson["word"] for lesson in client.get("/lessons").json()) == words


def test_several_models_go_behind_the_classifier(serve, connect, tiny, tmp_path):
    (tmp_path / "spice.txt").write_text("cumin\nsaffron\nnutmeg\n")
    scanner.from_word_lists(tmp_path / "spice.txt", tmp_path / "kitchen")
    pack(tiny / "model", tmp_path / "towns.zip")
    models = ["--model", tmp_path / "towns.zip", "--model", tmp_path / "kitchen"]
    with serve(*models, "--workers", 1, "--read-only") as server, connect(server) as client:
        towns, spices = client.ask("how many towns are on Arra"), client.ask("saffron")
        assert (towns["domain"], towns["answer"]) == ("towns", [2])
        assert (spices["domain"], spices["frame"]) == ("kitchen", {"spice": ["saffron"]})
        assert client.ask("zzyzx qwrt")["status"] == "not_understood"
        assert "<svg" in client.post("/explain", json={"question": "towns on Arra"}).json()["svg"]
        assert client.post("/parse", json={"text": "towns on Arra"}).json()["funql"]
        assert "towns, kitchen" in client.get("/schema").json()["message"]
        assert "town" in client.get("/schema?model=towns").json()["classes"]
        assert {client.post(path, json={}).status_code for path in ("/teach", "/builds")} == {404}


def test_what_stops_the_server_from_starting_is_one_line(cli, tmp_path, monkeypatch):
    status, _, error = cli("serve", "--model", tmp_path, "--port", 0)
    assert (status, error.count("\n"), "not a model folder" in error) == (2, 1, True)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "cannot listen" in cli("serve", "--port", taken.getsockname()[1])[2]
    monkeypatch.setattr("scanner.extras.find_spec", lambda name: None)
    assert "pip install '.[serve]'" in cli("serve")[2] and "pip install '.[mcp]'" in cli("mcp")[2]
