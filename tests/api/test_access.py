import json
import re
import subprocess

import pytest

from ledger_agents.commit.lock import ledger_lock
from ledger_agents.service.tokens import revoke_tokens
from tests.api.books import CHART, STATEMENT, entry, ok, refusal
from tests.server import PROGRAM, environment

ROLES = ["viewer", "proposer", "approver"]
LEDGER = "/api/v1/ledgers/{name}"
FOR_PROPOSERS = {
    ("post", f"{LEDGER}/runs"),
    ("post", f"{LEDGER}/proposals"),
    ("post", f"{LEDGER}/statements/{{statement}}/repair"),
    ("patch", f"{LEDGER}/proposals/{{proposal}}"),
    ("post", f"{LEDGER}/proposals/{{proposal}}/entry/check"),
    ("post", f"{LEDGER}/proposals/{{proposal}}/receipts"),
    ("post", f"{LEDGER}/proposals/{{proposal}}/receipts/from-inbox"),
}
# The test's ledger has no feed, receipt or PDF, and its calls have no query.
NOTHING_TO_GIVE = ("{feed}", "{receipt}", "{proposal}/page", "/accounts/check")


def least_role(method, path):
    return "viewer" if method == "get" else "proposer" if (method, path) in FOR_PROPOSERS else "approver"


@pytest.fixture
def routes(client):
    paths = ok(client(path="").get("/openapi.json"))["paths"]
    found = [(method, path) for path, item in paths.items() for method in item if path != "/health"]
    assert set(found) > FOR_PROPOSERS
    return found


def ids_in(books):
    """Of a run, a commit and a waiting proposal."""
    commit = ok(books.http.post("/proposals", json={"text": entry(), "apply": True}))["commit"]
    run = ok(books.upload())
    return {
        "feed": "no-such-feed",
        "receipt": "no-such-receipt.pdf",
        "name": books.name,
        "run": run["run"],
        "statement": run["statements"][0],
        "commit": commit,
        "proposal": books.about("MARLOW")["id"],
    }


def test_only_health_is_open(client, routes, books):
    ids, nobody = ids_in(books), client(None, path="")
    assert ok(nobody.get("/health")) == {"status": "ok"}
    for headers in ({}, {"Authorization": "Bearer la_mistyped"}, {"Authorization": "Bearer"}):
        for method, path in [*routes, ("get", "/openapi.json"), ("get", "/docs")]:
            response = nobody.request(method, path.format(**ids), headers=headers)
            assert (refusal(response, 401), response.headers["www-authenticate"]) == ("unauthorized", "Bearer"), path


@pytest.mark.parametrize("role", ROLES)
def test_each_role_gets_through_to_its_routes_and_no_others(client, routes, books, role):
    ids, caller, before = ids_in(books), client(role, path=""), books.text()
    for method, path in sorted(routes, key=lambda route: (route[0] != "get", route[1].endswith("discard"))):
        status = caller.request(method, path.format(**ids)).status_code
        if ROLES.index(role) < ROLES.index(least_role(method, path)):
            assert status == 403, (method, path)
        elif any(part in path for part in NOTHING_TO_GIVE):
            assert status in (404, 422), (method, path)
        else:  # a change that lacks its body gets as far as being read
            assert status in ((200,) if method == "get" else (200, 409, 422)), (method, path)
    assert role == "approver" or books.text() == before


def test_a_proposer_cannot_apply(books, acting_as):
    clerk = acting_as("proposer")
    for fields in ({"apply": "sure"}, {"apply": "all"}, {"apply": "all", "wait": "false"}):
        assert refusal(clerk.upload(**fields), 403) == "forbidden"
    assert refusal(clerk.http.post("/proposals", json={"text": entry(), "apply": True}), 403) == "forbidden"
    assert (books.text(), books.waiting()) == (CHART, [])


def test_another_ledgers_token_cannot_tell_that_a_ledger_exists(client, routes, books, new_ledger):
    ids, own, before = ids_in(books), new_ledger(), books.text()
    outsider = client("approver", only=[own.name], path="")

    def answer(method, path, **given):
        """With the ids taken out."""
        response = outsider.request(method, path.format(**given))
        return response.status_code, re.sub("|".join(given.values()), "ID", response.text)

    invented = dict.fromkeys(ids, "f" * 12)
    for method, path in [route for route in routes if route[1].startswith(LEDGER)]:
        assert answer(method, path, **ids) == answer(method, path, **invented), path
        assert answer(method, path, **ids)[0] == 404
        through_own = path.replace("{name}", own.name)
        if "{" in through_own:
            assert answer(method, through_own, **ids) == answer(method, through_own, **invented), path
    assert books.text() == before

    ok(own.upload())
    assert [each["name"] for each in ok(outsider.get("/api/v1/ledgers"))["ledgers"]] == [own.name]
    assert {turn["ledger"] for turn in ok(outsider.get("/api/v1/audit"))["turns"]} == {str(own.main)}
    assert ok(outsider.get("/api/v1/audit", params={"run": ids["run"]}))["turns"] == []
    assert refusal(outsider.get("/api/v1/audit/verify"), 403) == "forbidden"


def test_a_token_does_not_follow_a_name_to_another_ledger(server, client, books, tmp_path):
    limited = client("viewer", only=[books.name])
    subprocess.run([PROGRAM, "ledger", "remove", books.name], env=environment(server.home), check=True)
    (tmp_path / "other.beancount").write_text(CHART)
    server.add(books.name, tmp_path / "other.beancount")
    assert refusal(limited.get(f"/ledgers/{books.name}/entries"), 404) == "unknown-ledger"


def test_tokens_are_made_listed_and_revoked_from_the_command_line(server, client):
    def token(*arguments):
        done = subprocess.run(
            [PROGRAM, "token", *arguments, "--json"], env=environment(server.home), capture_output=True
        )
        return json.loads(done.stdout)

    made = token("create", "auditor", "--role", "viewer")
    nobody, headers = client(None), {"Authorization": f"Bearer {made['token']}"}
    assert ok(nobody.get("/me", headers=headers)) == {"name": "auditor", "role": "viewer"}
    assert {key: value for key, value in made.items() if key != "token"} in token("list")["tokens"]
    stored = b"".join(path.read_bytes() for path in server.home.glob("*.db*"))
    assert made["id"].encode() in stored
    assert made["token"].encode() not in stored
    assert token("revoke", made["id"])["tokens"][0]["revoked"]
    assert refusal(nobody.get("/me", headers=headers), 401)
    assert token("create", "auditor", "--role", "viewer", "--ledger", "typo")["error"]["code"] == "unknown-ledger"


def test_revoking_a_token_ends_its_event_stream(server, books, acting_as):
    watcher = acting_as("viewer", "watcher").http
    with ledger_lock(str(books.main)):
        run = ok(books.upload(STATEMENT, wait="false"), 202)["run"]
        with watcher.stream("GET", f"/runs/{run}/events") as stream:
            revoke_tokens(server.store, "watcher", "test")
            assert (stream.status_code, stream.read()) == (200, b"")
