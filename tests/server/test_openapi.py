import os
import subprocess
import sys

EXAMPLES = os.environ.get("SCANNER_FUZZ_EXAMPLES", "8")


def test_schemathesis_finds_no_server_error(client, server, tmp_path):
    """The routes of a build are given one that exists, so that they are tested past their 404."""
    build = client.post("/builds", json={}).json()["id"]
    (tmp_path / "schemathesis.toml").write_text(
        f'[[operations]]\ninclude-path-regex = "^/builds/.*/"\nparameters = {{ "path.build" = "{build}" }}\n'
    )
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", "--seed=0"]
    options = [
        "--checks=not_a_server_error,response_schema_conformance",
        "--phases=examples,coverage,fuzzing",
    ]
    run = subprocess.run(
        [*command, *options, f"--max-examples={EXAMPLES}"], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0 and " passed" in run.stdout, run.stdout + run.stderr
