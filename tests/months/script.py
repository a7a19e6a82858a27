"""Plays a story from `stories/`. A story starts with `# NAME`, on the ledger below, and each line is one step.

| Step | Does |
|---|---|
| `start TEXT`, `type TEXT`, `file NAME TEXT`, `swap OLD => NEW`, `rules YAML`, `crlf` | The user edits the books |
| `all`, `sure` or `none`, with `ACCOUNT [OPENING]: ROW; ROW && ...` | Reconciles. A row is `DATE TEXT AMOUNT [#ID]` |
| `pass`, `hold` or `block`, with `TEXT` | Proposes the text, and expects that verdict |
| `approve first` or `last`, `reject`, `undo` | Approves all that waits, one by one; rejects it; takes a commit back |
| `totals ACCOUNT AMOUNT, ...`, `entries N` | Expects these changes since the start, typed entries included |
| `actions ...`, `statuses ...`, `difference N`, `outstanding ...` | Expects this of the last run |
| `has TEXT`, `lacks TEXT`, `errors N`, `amends` | Expects this of the ledger |

In a text, `|` starts an indented line and `//` a new one. Accounts go by their last word, and dates lie in 2025.
Unless a story says otherwise, `all` writes every line, the last run ends at no difference, the ledger has no error and
keeps every typed line, and running all statements again changes no byte, even without the database.
"""

import re
from collections import Counter
from decimal import Decimal

from ledger_agents.domain.statement import Source
from ledger_agents.service import approve as decide
from ledger_agents.service import undo as withdraw
from ledger_agents.service.propose import propose
from ledger_agents.service.reconcile import reconcile

CHART = {
    "Assets": "Bank Savings Cash Euro Transit Wallet",
    "Liabilities": "Card",
    "Equity": "Opening",
    "Income": "Pay Sales",
    "Expenses": "Coffee Dining Fees Fuel Gifts Food Rent Hotels Unsorted",
}
ACCOUNTS = {name: f"{root}:{name}" for root, names in CHART.items() for name in names.split()}
CURRENCIES = {"Bank": "USD", "Savings": "USD", "Euro": "EUR"}
OPENS = 'option "operating_currency" "USD" // ' + " // ".join(
    f"2024-01-01 open {name} {CURRENCIES.get(name, '')}" for name in ACCOUNTS
)
MONTH = """
{month}-01 * "Alder Lettings" "" | Bank -900.00 | Rent
{month}-04 * "Juniper Coffee" "" | Card -4.00 | Coffee
{month}-08 * "Marrow Grocer" "" | Bank -{food} | Food
{month}-11 * "Comet Fuel" "" | Card -{fuel} | Fuel
{month}-13 * "Saffron House" "" | Card -{meal} | Dining
{month}-15 * "Tessel Works" "" | Bank 1500.00 | Pay
"""
SPENT = {
    "2024-11": ("81.35", "38.20", "47.60"),
    "2024-12": ("66.10", "41.75", "52.30"),
    "2025-01": ("92.55", "33.05", "44.10"),
}
# It leaves 3000.00 in the bank, and 269.00 owed on the card.
PAST = (
    '2024-10-31 * "Opening" | Bank 1440.00 | Opening'
    + "".join(MONTH.format(month=month, food=a, fuel=b, meal=c) for month, (a, b, c) in SPENT.items())
    + "02-01 balance Bank 3000.00"
)
HEADER = ("Date", "Description", "Amount", "Currency", "Balance", "Transaction ID")
ROW = re.compile(r"(\S+) (.*) (-?[\d.]+)(?: ([A-Z]{3}))?(?: #(\S+))?")


def spelt(text):
    parts = re.split(r'("[^"]*")', text)
    for i in range(0, len(parts), 2):
        part = re.sub(r"(?<![\w:])[A-Z][a-z]+\b", lambda word: ACCOUNTS.get(word[0], word[0]), parts[i])
        part = re.sub(r"(?<![\d-])(\d\d-\d\d)\b", r"2025-\1", part)
        part = re.sub(r"(\d\.\d+)(?= *(?:\||//|;|$))", r"\1 USD", part, flags=re.MULTILINE)
        parts[i] = re.sub(r" *// *", "\n", re.sub(r" *\| ", "\n  ", part))
    return "".join(parts)


def source(text, name):
    head, _, body = text.partition(": ")
    account, *opening = head.split()
    balance, table = Decimal(opening[0] if opening else 0), []
    for row in body.split("; "):
        date, description, amount, currency, bank_id = ROW.fullmatch(row).groups("")
        balance += Decimal(amount)
        table.append([spelt(date), description, amount, currency, str(balance) if opening else "", bank_id])
    columns = [column for column in zip(HEADER, *table, strict=True) if any(column[1:])]
    return Source(name, "\n".join(map(",".join, zip(*columns, strict=True))).encode(), spelt(account))


def stories(path):
    blocks = (block.strip().splitlines() for block in re.split(r"^# ", path.read_text(), flags=re.MULTILINE)[1:])
    return {name: [step for step in steps if step] for name, *steps in blocks}


class Story:
    def __init__(self, office):
        self.office, self.runs, self.last, self.unwritten = office, [], None, []
        self.expected_errors, self.keeps_lines, self.settled = 0, True, True
        self.remembered = False  # only the database knows of a rejection
        self.start(f"{OPENS} // {PAST}")

    def play(self, steps):
        for verb, _, rest in (step.partition(" ") for step in steps):
            if verb in ("all", "sure", "none"):
                self.run(verb, rest)
            elif verb in ("pass", "hold", "block"):
                self.propose(verb, rest)
            else:
                getattr(self, verb)(*[rest] * bool(rest))
        self.finish()

    def start(self, text=""):
        self.office.start(spelt(text.replace("OPENS", OPENS)) + "\n")
        self.typed, self.before = self.text().splitlines(), self.office.audit()

    def text(self):
        return b"".join(self.office.files().values()).decode()

    def type(self, text):
        self.office.type_in(spelt(text))
        self.typed += spelt(text).splitlines()

    def file(self, text):
        name, _, text = text.partition(" ")
        (self.office.folder / name).parent.mkdir(exist_ok=True)
        (self.office.folder / name).write_text(spelt(text) + "\n")
        self.typed += spelt(text).splitlines()

    def swap(self, text):
        old, new = (spelt(side).encode() for side in text.split(" => "))
        assert old in self.office.main.read_bytes()
        self.office.main.write_bytes(self.office.main.read_bytes().replace(old, new))
        self.amends()

    def crlf(self):
        self.office.main.write_bytes(self.office.main.read_bytes().replace(b"\n", b"\r\n"))

    def rules(self, text):
        self.office.main.with_name("ledger-agents.yaml").write_text(spelt(text))

    def run(self, apply, text):
        assert not self.unwritten, self.unwritten
        sources = [source(part, f"{len(self.runs)}-{n}.csv") for n, part in enumerate(text.split(" && "))]
        self.runs.append(sources)
        self.last, self.settled = reconcile(self.office.ledger, sources, apply, "ann"), True
        self.unwritten = [x for x in self.last.lines if apply == "all" and x.status not in ("applied", "known")]

    def propose(self, verdict, text):
        before = self.text()
        result = propose(self.office.ledger, spelt(text) + "\n", True, "ann")
        assert result.verdict == verdict, result.findings
        assert (self.text() != before) == (verdict == "pass")

    def approve(self, which):
        while waiting := self.office.waiting():
            self.office.approve(waiting[{"first": 0, "last": -1}[which]])

    def reject(self):
        decide.reject(self.office.ledger, {p.id: p.version for p in self.office.waiting()}, "ann")
        self.remembered = True

    def undo(self):
        withdraw.undo(self.office.ledger, None, "ann")

    def totals(self, text):
        totals = self.office.audit()[0]
        meant = {spelt(account): Decimal(number) for account, number in map(str.split, text.split(", "))}
        assert {account: totals[account] - self.before[0][account] for account in meant} == meant

    def entries(self, number):
        assert self.office.audit()[1] - self.before[1] == int(number)

    def actions(self, text):
        assert [line.action for line in self.last.lines] == text.split()

    def statuses(self, text):
        assert [line.status for line in self.last.lines] == text.split()
        self.unwritten = []

    def difference(self, number):
        assert self.last.accounts[0].difference == Decimal(number)
        self.settled = False

    def outstanding(self, text=""):
        assert [item.amount for item in self.last.accounts[0].outstanding] == list(map(Decimal, text.split()))

    def has(self, text):
        assert self.shows(text), self.text()

    def lacks(self, text):
        assert not self.shows(text), self.text()

    def shows(self, text):
        return " ".join(spelt(text).removesuffix(" USD").split()) in " ".join(self.text().split())

    def errors(self, number):
        self.expected_errors = int(number)

    def amends(self):
        self.keeps_lines = False

    def finish(self):
        assert not self.unwritten, self.unwritten
        errors = self.office.audit()[2]
        assert len(errors) == self.expected_errors, errors
        if self.last and self.settled:
            assert not any(account.difference for account in self.last.accounts), self.last.accounts
        if self.keeps_lines:
            assert not Counter(self.typed) - Counter(self.text().splitlines())
        written = self.text()
        if self.runs and not self.remembered:
            self.office.forget()
        for sources in self.runs:
            reconcile(self.office.ledger, sources, "all", "ann")
        assert self.text() == written, "a repeat changed the ledger"
