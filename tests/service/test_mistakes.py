"""After any mistakes, each taken back, all is as in a run without them."""

import os
import random
from contextlib import suppress
from decimal import Decimal

import pytest

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.statement import Source
from ledger_agents.service import approve
from ledger_agents.service.answer import answer_and_write
from ledger_agents.service.read import read
from ledger_agents.service.statement_list import list_statements
from ledger_agents.service.status import overview
from ledger_agents.service.withdraw import reread, withdraw
from tests.service.helpers import BANK, CARD, SAVINGS, Client, entry

SEEDS = int(os.environ.get("MISTAKE_SEEDS", "3"))
MONTHS = (6, 7, 8)
RIGHT = {"dates": "day-first"}
TYPED = entry("2025-06-04", "Thistle Gifts", "-18.56", "Expenses:Gifts").replace("*", "!")


def download(month, name, account=BANK, answers=None, tip=0, nonce=""):
    """A month's file. Its days are all below 13, so only an answer tells them from the month."""
    rows, balance = ["date,description,amount,balance"], Decimal(800)
    for each in range(MONTHS[0], month + 1):
        lines = [
            (3, "JUNIPER COFFEE 12", "-4.00"),
            (5, "THISTLE GIFTS", f"-18.5{each}"),
            (9, "COMET FUEL 77", "-36.00"),
        ]
        for day, text, amount in lines:
            paid = Decimal(amount) - (tip if (each, day) == (month, 9) else 0)
            balance += paid
            rows += [f"{day:02}/{each:02}/2025,{text},{paid},{balance}"] if each == month else []
    return Source(name, "\n".join([*rows, nonce]).encode(), account, answers or {})


def take_right_step(client, step):
    kind, month = step
    if kind == "hand in":
        client.reconcile(download(month, f"{month}.csv", answers=RIGHT))
    else:
        approve.approve_every(client.ledger, "all", "ann")


def decide_wrongly(client, rng, run):
    """Approves, edits, answers or rejects some of what only the wrong file brought."""
    (wrong,) = run.statements
    for _ in range(rng.randint(0, 3)):
        ours = [p for p in client.waiting() if p.run == run.run and p.status == "waiting"]
        if not ours:
            break
        proposal, way = rng.choice(ours), rng.choice(["approve", "approve", "edit", "reject"])
        with suppress(Refusal):  # such as a blocked line, or one without an account
            if proposal.question:
                answer_and_write(client.ledger, proposal.id, None, rng.choice(proposal.question.answers).answer, "ann")
            elif way == "reject":
                approve.reject(client.ledger, {proposal.id: None}, "ann")
            else:
                client.approve(client.edit(proposal, account="Expenses:Gifts") if way == "edit" else proposal)
    return wrong


def make_mistake(client, rng, month, name, may_overlap):
    """Hands a file in wrongly, and returns its statement's id, or None if it was refused."""
    kinds = {
        "account": {"account": rng.choice([SAVINGS, CARD]), "answers": RIGHT | {"sign": "as-written"}},
        "sign": {"answers": RIGHT | {"sign": "flipped"}},
        "dates": {"answers": {"dates": "month-first"}},
        "version": {"answers": RIGHT, "tip": 3},
    }
    kind = rng.choice([kind for kind in kinds if may_overlap or kind != "version"])
    source = download(month, name, nonce="\n" * len(name), **kinds[kind]).replace(by_proposer=rng.random() < 0.3)
    try:
        return decide_wrongly(client, rng, client.reconcile(source, apply=rng.choice(["none", "none", "sure", "all"])))
    except Refusal:
        return None


def state_of(client):
    queue = [(p.id, p.version, p.status, p.sure, p.reason) for p in client.waiting()]
    statuses = [(s.written, s.planned, s.reconciled_through, months) for s, months in overview(client.ledger).accounts]
    statements = [(s.id, s.file, s.lines, s.waiting) for s in list_statements(client.ledger).statements]
    readings = []
    for account in (BANK, SAVINGS, CARD, ""):
        try:
            readings.append(read(download(9, "next.csv", account), client.ledger.settings, client.ledger))
        except Refusal as refusal:
            readings.append(refusal.document())
    return {"bytes": client.text, "queue": queue, "status": statuses, "statements": statements, "next": readings}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_mistakes_that_are_taken_back_leave_no_trace(client, tmp_path, seed):
    rng = random.Random(seed)
    (tmp_path / "careful").mkdir()
    careful = Client(client.workspace, tmp_path / "careful")
    for each in (client, careful):
        each.type_in(TYPED)
    steps = [step for month in MONTHS[:2] for step in [("hand in", month), ("approve", month)][: rng.randint(1, 2)]]
    for step in steps:
        settled = not careful.waiting()  # a wrong file may then overlap the right ones, and still decide none of theirs
        months = rng.sample(MONTHS if settled else MONTHS[2:], rng.randint(1, 2) if settled else 1)
        wrong = [make_mistake(client, rng, month, f"{'x' * month}.csv", settled) for month in months]
        for name in rng.sample(wrong, len(wrong)):
            if name and rng.random() < 0.2:
                with suppress(Refusal):
                    reread(client.ledger, name, "ann", "", {"decimal": "point"}, written=True)
            if name:
                withdraw(client.ledger, name, "ann", written=True)
        assert state_of(client) == state_of(careful)
        for each in (client, careful):
            take_right_step(each, step)
    assert state_of(client) == state_of(careful)
