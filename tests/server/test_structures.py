"""Serving models that give slots or graphs."""

import json


def test_parse_and_explain_give_the_structure(structures, connect):
    with connect(structures) as client:
        models = client.get("/models").json()["models"]
        assert [(model["name"], model["has_kb"]) for model in models] == [("slots", False), ("sums", False)]
        assert "give `model` as one of" in client.post("/parse", json={"text": "x"}).json()["message"]

        parsed = client.post("/parse", json={"text": "cheap sushi", "model": "slots"}).json()
        assert parsed["frame"] == {"price": ["cheap"], "food": ["sushi"]}
        explained = client.post("/explain", json={"question": "add 2 and 7", "model": "sums"}).json()
        assert (explained["answer"], len(explained["graph"]["nodes"])) == ([9], 3)
        assert "<svg" in explained["graph_svg"]

        assert client.ask("cheap sushi", model="slots")["status"] == "error"
        assert client.post("/teach", json={"word": "a", "means": "b", "model": "sums"}).status_code == 400


def test_evaluate_takes_the_model_s_own_format(structures, connect):
    problems = [{"question": "add 2 and 7", "equation": equation} for equation in ("2+7", "2*7")]
    with connect(structures) as client:
        body = {"examples": "\n".join(map(json.dumps, problems)), "model": "sums"}
        report = client.post("/evaluate", json=body).json()
    assert report["scores"] == {"examples": 2, "denotation_accuracy": 50}
    assert [("/* !" in error["expected"], "/+ !" in error["got"]) for error in report["errors"]] == [
        (True, True)
    ]
