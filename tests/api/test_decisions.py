from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.api.books import CHART, RULES, STATEMENT, entry, ok, refusal, seen

KEY = {"Idempotency-Key": "first"}


def test_an_approval_writes_the_diff_that_was_shown_under_the_callers_name(books, acting_as):
    ok(acting_as("proposer", "clerk").upload())
    proposal = books.about("MARLOW")
    shown = ok(books.http.get(f"/proposals/{proposal['id']}"))["diff"]
    decision = ok(books.decide("approve", proposal))
    assert decision["diff"] == shown
    assert (decision["proposals"][0]["proposers"], decision["proposals"][0]["decided_by"]) == (["clerk"], "treasurer")
    assert "-18.40 USD" in books.text()
    assert [turn["actor"] for turn in ok(books.http.get("/audit", params={"agent": "person"}))["turns"]] == [
        "treasurer"
    ]


@pytest.mark.parametrize("first", ["approve", "reject"])
def test_a_proposal_is_decided_once(books, first):
    ok(books.upload())
    proposal = books.about("MARLOW")
    ok(books.decide(first, proposal))
    for second in ("approve", "reject"):
        assert refusal(books.decide(second, proposal), 409) == "already-decided"


def test_a_proposal_that_was_edited_since_cannot_be_decided_unseen(books, acting_as):
    ok(books.upload())
    old, other = books.about("MARLOW"), books.about("FENWICK")
    change = {"version": old["version"], "account": "Expenses:Garden"}
    new = ok(acting_as("proposer").http.patch(f"/proposals/{old['id']}", json=change))["proposals"][0]
    assert refusal(books.decide("approve", old), 409) == "changed"
    assert refusal(books.http.post("/approvals", json=seen(other, old)), 409) == "changed"
    assert refusal(books.http.patch(f"/proposals/{old['id']}", json=change), 409) == "changed"
    assert refusal(books.http.post(f"/proposals/{old['id']}/approve", json={}), 422) == "bad-request"
    assert books.text() == CHART
    assert "Expenses:Garden" in ok(books.decide("approve", new))["diff"]


@pytest.mark.parametrize("amount", ["NaN", "1e999", "0e-999"])
def test_a_split_that_is_no_amount_is_refused(books, amount):
    splits = [{"account": "Expenses:Garden", "amount": amount}, {"account": "Expenses:Groceries"}]
    assert refusal(books.http.patch("/proposals/any", json={"version": "any", "splits": splits}), 422) == "bad-request"


def test_an_entry_typed_in_meanwhile_is_noticed_and_not_doubled(books):
    ok(books.upload())
    proposal = books.about("MARLOW")
    typed = '\n2026-10-15 * "Marlow Greengrocer" ""\n  Assets:Bank  -18.40 USD\n  Expenses:Groceries\n'
    books.main.write_text(CHART + typed)
    assert books.about("MARLOW")["action"] == "match"
    assert refusal(books.decide("approve", proposal), 409) == "changed"
    assert books.text() == CHART + typed


def test_many_are_rejected_reopened_approved_and_undone(books, client):
    ok(books.upload())
    ok(books.http.post("/rejections", json=seen(books.about("MARLOW"), books.about("FENWICK"))))
    rejected = books.waiting(status="rejected")
    assert len(rejected) == 2
    for proposal in rejected:
        ok(books.http.post(f"/proposals/{proposal['id']}/reopen"))
    commit = ok(books.http.post("/approvals", json=seen(*books.waiting())))["commit"]
    assert ok(client().get(f"/ledgers/{books.name}"))["accounts"][0]["reconciled_through"] == "2026-10-15"
    ok(books.http.post(f"/commits/{commit}/undo"))
    assert books.text() == CHART
    assert refusal(books.http.post(f"/commits/{commit}/undo"), 409)


def test_approving_all_that_is_sure_leaves_what_is_held(books):
    ok(books.upload())
    held = ok(books.http.post("/proposals", json={"text": entry(amount="250.00"), "apply": True}))
    assert (held["verdict"], held["applied"]) == ("hold", False)
    ok(books.http.post("/approvals", json={"every": "sure"}))
    assert [proposal["id"] for proposal in books.waiting()] == [held["proposal"]]
    assert "-18.40 USD" in books.text()


def test_a_line_is_matched_by_hand_from_its_candidates(books):
    ok(books.upload("date,description,amount\n2026-10-28,CARD 4471,-36.00\n"))
    proposal = books.about("CARD")
    (candidate,) = ok(books.http.get(f"/proposals/{proposal['id']}/candidates"))["candidates"]
    change = {"version": proposal["version"], "match": [candidate["id"]]}
    assert ok(books.http.patch(f"/proposals/{proposal['id']}", json=change))["proposals"][0]["action"] == "amend"


def test_an_account_is_opened_chosen_and_saved_as_a_rule(books):
    ok(books.upload("date,description,amount\n2026-10-28,QUAYSIDE FERRY 77,-4.00\n"))
    ok(books.http.post("/accounts", json={"account": "Expenses:Travel"}))
    proposal = books.about("FERRY")
    change = {"version": proposal["version"], "account": "Expenses:Travel"}
    ok(books.http.patch(f"/proposals/{proposal['id']}", json=change))
    ok(books.decide("rule", books.about("FERRY")))
    rule = ok(books.http.get("/rules"))["categorize"][0]
    assert (rule["description"], rule["account"]) == ("QUAYSIDE FERRY*", "Expenses:Travel")


def test_blocked_text_comes_back_with_its_findings_and_is_not_queued(books):
    answer = ok(books.http.post("/proposals", json={"text": entry("Assets:Old"), "apply": True}))
    assert (answer["verdict"], answer["findings"][0]["rule"]) == ("block", "closed-account")
    assert (books.text(), books.waiting()) == (CHART, [])


@pytest.mark.parametrize("line", ['2026-10-01 document Assets:Bank "x.pdf"', '2026/10/1\tdocument\tAssets:Bank"x.pdf"'])
def test_text_cannot_name_a_file(books, line):
    assert refusal(books.http.post("/proposals", json={"text": entry() + line}), 422) == "names-a-path"


def test_a_ledger_can_require_a_second_person(books, acting_as):
    books.main.with_name("ledger-agents.yaml").write_text(RULES + "separate_approver: true\n")
    assert refusal(books.upload(apply="sure"), 403) == "own-proposal"
    ok(books.upload())
    proposal = books.about("MARLOW")
    assert refusal(books.decide("approve", proposal), 403) == "own-proposal"
    assert refusal(acting_as("approver", "treasurer").decide("approve", proposal), 403) == "own-proposal"
    assert books.text() == CHART
    ok(acting_as("approver", "chair").decide("approve", proposal))


def test_retries_with_one_key_are_done_once_even_when_they_overlap(books):
    def send(_):
        return books.http.post("/proposals", json={"text": entry(), "apply": True}, headers=KEY)

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(send, range(4)))
    assert [ok(answer) for answer in answers] == [ok(answers[0])] * 4
    assert sum("idempotent-replayed" in answer.headers for answer in answers) == 3
    assert books.text().count("Tool hire") == 1


@pytest.mark.parametrize(("wait", "status"), [("true", 200), ("false", 202)])
def test_a_key_stands_for_one_upload_of_one_caller(books, acting_as, wait, status):
    first = ok(books.upload(headers=KEY, wait=wait), status)
    assert ok(books.upload(headers=KEY, wait=wait), status) == first
    assert refusal(books.upload(STATEMENT.replace("NURSERY", "FARM"), headers=KEY, wait=wait), 422) == "key-reused"
    assert ok(acting_as("proposer").upload(headers=KEY, wait=wait), status)["run"] != first["run"]


def test_a_refused_request_does_not_use_up_its_key(books):
    assert refusal(books.upload(account="Assets:Nowhere", headers=KEY), 422)
    ok(books.upload(headers=KEY))


def test_only_an_approver_answers_a_doubtful_line(books, acting_as):
    first = "date,description,amount\n2026-10-15,MARLOW GREENGROCER,-18.40\n"
    ok(books.upload(first, apply="all"))
    (line,) = ok(books.upload(first.replace("10-15", "10-16"), name="next.csv"))["lines"]
    assert line["question"]["other_line"]["date"] == line["question"]["entry"]["date"] == "2026-10-15"
    path, body = f"/proposals/{line['proposal']}/answer", {"version": line["version"], "answer": "same"}
    assert refusal(acting_as("proposer").http.post(path, json=body), 403) == "forbidden"
    assert refusal(books.http.post(path, json=body | {"version": "old"}), 409) == "changed"
    assert refusal(books.http.post(path, json=body | {"answer": "keep"}), 422) == "bad-answer"
    ok(books.http.post(path, json=body))
    assert not books.waiting()
    assert books.text().count("-18.40") == 1
