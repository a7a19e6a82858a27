"""Makes `stored/` with the program of release 0.1.0: `python -m tests.release_1.make PROGRAM`.

Run it only to add a case. A test that fails on `stored/` shows a fault in the product.
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import httpx

from tests.release_1.place import BOOKS, MAIN, PLACE, STATE, STORED, reserved

ACCOUNTS = """Assets:Bank Assets:Savings Assets:Joint Assets:Till Liabilities:Card Equity:Opening Expenses:Food
Expenses:Garden Expenses:Home Expenses:Travel Expenses:Books"""
LEDGER = (
    'option "operating_currency" "USD"\n'
    + "".join(f"2026-01-01 open {account} USD\n" for account in ACCOUNTS.split())
    + """
2026-01-01 * "Opening"
  Assets:Bank  3000.00 USD
  Equity:Opening

2026-03-14 * "Odile Marsh" "Gutters"
  Assets:Bank  -140.00 USD
  Expenses:Home

2026-03-17 * "Fenwick Nursery" "Bulbs"
  Assets:Bank  -35.00 USD
  Expenses:Garden
"""
)
TEXT = '2026-03-28 * "Flea market" "Atlas"\n  Assets:Bank  -12.00 USD\n  Expenses:Books  12.00 USD\n'
BANK = [
    ("2026-03-13", "MARLOW GREENGROCER", "-18.40"),
    ("2026-03-16", "HARBOUR FERRY", "-3.50"),
    ("2026-03-16", "HARBOUR FERRY", "-3.50"),
    ("2026-03-18", "FENWICK NURSERY", "-35.00"),
    ("2026-03-19", "QUILL AND FOLIO", "-22.00"),
    ("2026-03-20", "TOLLGATE STORES", "-60.00"),
    ("2026-03-21", "LANTERN CASINO", "-75.00"),
    ("2026-03-22", "BRAMBLE BAKERY", "-6.80"),
    ("2026-03-23", "TRANSFER TO SAVINGS", "-250.00"),
    ("2026-03-24", "COPPER KETTLE", "-9.10"),
    ("2026-03-26", "ROOFLINE SERVICES", "-140.00"),
    ("2026-03-27", "NORTHERN RAIL", "-41.00"),
]
# The second format words most lines differently, which gives the stored lines their `copies`.
REWORDED = [(day, name if "BAKERY" in name else f"{name} REF 4471", amount) for day, name, amount in BANK[4:]]


def table(*lines):
    return "date,description,amount\n" + "".join(",".join(line) + "\n" for line in lines)


def ofx(number, *lines):
    rows = "".join(
        f"<STMTTRN><TRNTYPE>OTHER<DTPOSTED>{day.replace('-', '')}<TRNAMT>{amount}<FITID>{number}-{n}"
        f"<NAME>{name}</STMTTRN>\n"
        for n, (day, name, amount) in enumerate(lines)
    )
    return (
        "OFXHEADER:100\nDATA:OFXSGML\nVERSION:102\n\n<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>USD\n"
        f"<BANKACCTFROM><BANKID>1<ACCTID>{number}<ACCTTYPE>CHECKING</BANKACCTFROM>\n"
        f"<BANKTRANLIST>\n{rows}</BANKTRANLIST></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>\n"
    )


FILES = {
    "main.beancount": LEDGER,
    "text.txt": TEXT,
    "bank.csv": table(*BANK[:10]),
    "bank.ofx": ofx("77120034", *REWORDED),
    "savings.csv": table(("2026-03-23", "TRANSFER FROM CHECKING", "250.00")),
    "card.csv": table(("03/04/2026", "PIER CINEMA", "14.00"), ("05/04/2026", "ALDER PHARMACY", "8.25")),
    "mistake.csv": table(("2026-02-17", "WRONG DOWNLOAD", "-99.00")),
}
INBOX = {
    "inbox/Assets/Till/filed.csv": table(("2026-03-25", "BRAMBLE BAKERY", "-2.40")),
    "inbox/Assets/Joint/waiting.csv": table(("2026-03-29", "SALTMARSH VETS", "-54.00")),
}
SETTINGS = {"HOME": str(STATE), "SETTLE_SECONDS": "0", "SCHEDULE": "off"}
ENVIRONMENT = {"PATH": os.defpath, "USER": "ann", "LOGNAME": "ann"} | {
    f"LEDGER_AGENTS_{name}": value for name, value in SETTINGS.items()
}


def write(files):
    for name, text in files.items():
        (BOOKS / name).parent.mkdir(parents=True, exist_ok=True)
        (BOOKS / name).write_text(text)


def run(program, command):
    done = subprocess.run([program, *command.split()], cwd=BOOKS, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True)
    assert done.returncode == 0, (command, done.stdout)
    return done.stdout


@contextmanager
def served(program, token):
    """Gives a function that calls the ledger's API."""
    with subprocess.Popen(
        [program, "serve", "--port", "0"], env=ENVIRONMENT, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://[\d.]+:\d+", line)))

            def call(method, path, **options):
                url, headers = f"{address}/api/v1/ledgers/home/{path}", {"Authorization": f"Bearer {token}"}
                answer = httpx.request(method, url, headers=headers, timeout=60, trust_env=False, **options)
                assert answer.is_success, (path, answer.text)
                return answer.json()

            yield call
        finally:
            server.terminate()


def work(call):
    """Does a bookkeeper's month, and returns the id of the commit that a test can undo."""

    def send(name, account, **answers):
        return call("POST", "runs", files={"files": (name, FILES[name])}, data={"account": account, **answers})

    def act(words, method, action="", **fields):
        found = next(p for p in call("GET", "proposals")["proposals"] if words in json.dumps(p["lines"]))
        path = f"proposals/{found['id']}"
        if "match" in fields:
            offered = call("GET", f"{path}/candidates")["candidates"]
            fields["match"] = [next(c["id"] for c in offered if fields["match"] in json.dumps(c))]
        return call(method, path + action, json={"version": found["version"], **fields})

    call("POST", f"runs/{send('mistake.csv', 'Assets:Savings')['run']}/discard")
    send("bank.csv", "Assets:Bank")
    send("bank.ofx", "Assets:Bank")
    send("savings.csv", "Assets:Savings")
    send("card.csv", "Liabilities:Card", dates="day-first", sign="flipped")
    act("FERRY", "PATCH", account="Expenses:Travel")
    act("FERRY", "POST", "/approve")
    act("BRAMBLE", "PATCH", account="Expenses:Food")
    act("BRAMBLE", "POST", "/rule")
    act("BRAMBLE", "POST", "/approve")
    act("KETTLE", "PATCH", account="Expenses:Food")
    call("POST", f"commits/{act('KETTLE', 'POST', '/approve')['commit']}/undo")
    act("QUILL", "PATCH", account="Expenses:Books", narration="Field guide")
    act("TOLLGATE", "PATCH", splits=[{"account": "Expenses:Home", "amount": "45.00"}, {"account": "Expenses:Garden"}])
    act("ROOFLINE", "PATCH", match="Odile")
    act("FENWICK", "PATCH", unmatch=True)
    act("CASINO", "POST", "/reject")
    act("RAIL", "PATCH", account="Expenses:Travel")
    act("MARLOW", "PATCH", account="Expenses:Food")
    return act("MARLOW", "POST", "/approve")["commit"]


def dump():
    """Returns every table's rows."""
    with closing(sqlite3.connect(STATE / "ledger-agents.db")) as database:
        database.row_factory = sqlite3.Row
        names = [row["name"] for row in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        return {name: [dict(row) for row in database.execute(f'SELECT * FROM "{name}"')] for name in names}


def make(program):
    write(FILES)
    run(program, f"ledger add home {MAIN}")
    token = run(program, "token create ann --role approver --ledger home").strip()
    with served(program, token) as call:
        commit = work(call)
        run(program, "propose home text.txt")
        write(INBOX)
        run(program, "nightly --apply sure --processes 1")
        with MAIN.open("a") as ledger:  # blocks the fare that was edited to this account
            ledger.write("\n2026-03-20 close Expenses:Travel\n")
        queue = call("GET", "proposals")["proposals"]
    digest = json.loads(run(program, "nightly --last --json"))
    shutil.rmtree(STORED, ignore_errors=True)
    shutil.copytree(PLACE, STORED, ignore=shutil.ignore_patterns("*.db", "*.db-*", "*.lock", "*.picklecache"))
    shown = {"token": token, "commit": commit, "queue": queue, "digest": digest}
    for name, value in (("rows.json", dump()), ("shown.json", shown)):
        (STORED / name).write_text(json.dumps(value, indent=1, default=lambda data: {"hex": data.hex()}) + "\n")


if __name__ == "__main__":
    with reserved():
        make(os.path.abspath(sys.argv[1]))
