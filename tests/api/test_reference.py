import os
import re
import subprocess
import sys
from pathlib import Path
from shutil import which

import jsonschema_rs

from tests.api.books import ok
from tests.server import PROGRAM, environment
from tests.support import missing

DOCS = Path(__file__).parents[2] / "docs"


def test_every_route_has_a_summary_and_examples_that_fit_their_schemas(client):
    document = ok(client("viewer", path="").get("/openapi.json"))
    for path, item in document["paths"].items():
        for operation in item.values():
            assert operation["summary"] != operation["operationId"].replace("_", " ").title()  # the default
            for part in [operation.get("requestBody", {}), *operation["responses"].values()]:
                for kind, content in part.get("content", {}).items():
                    assert "example" in content, (path, kind)
                    if "schema" in content:
                        schema = content["schema"] | {"components": document["components"]}
                        jsonschema_rs.validate(schema, content["example"])


def test_the_page_needs_nothing_from_elsewhere(client):
    viewer = client("viewer", path="")
    assets = re.findall(r'(?:src|href)="(?!data:)(.*?)"', viewer.get("/docs").text)
    assert len(assets) == 3
    assert all(asset.startswith("/docs/") and viewer.get(asset).status_code == 200 for asset in assets)


def test_schemathesis_finds_no_500_and_no_answer_that_the_document_lacks(server, books, tmp_path):
    run = ok(books.upload())
    known = {
        "name": books.name,
        "run": run["run"],
        "statement": run["statements"][0],
        "proposal": books.about("MARLOW")["id"],
    }
    settings = "[parameters]\n" + "".join(f'"path.{name}" = "{value}"\n' for name, value in known.items())
    (tmp_path / "schemathesis.toml").write_text(settings)
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [sys.executable, "-X", "utf8", "-c", "from schemathesis.cli import schemathesis; schemathesis()"]
    command += ["run", f"{server.url}/openapi.json", "--checks", checks]
    command += ["--header", f"Authorization: Bearer {server.token(only=[books.name])}", "--seed", "1"]
    command += ["--phases", "examples,fuzzing", "--max-examples", "8", "--generation-database", "none"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr


def test_the_walk_through_in_the_docs_works(server, tmp_path):
    for program in ("bash", "curl", "jq"):
        if not which(program):
            missing(program)
    section = (DOCS / "api.md").read_text().partition("## A walk-through")[2].partition("\n## ")[0]
    script = "\n".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL)).replace("http://127.0.0.1:8750", server.url)
    variables = environment(server.home) | {"PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], cwd=tmp_path, env=variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    promised = re.findall(r"^#> (.*)", script, re.MULTILINE)
    assert promised
    assert done.stdout.splitlines()[-len(promised) :] == promised
