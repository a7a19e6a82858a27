"""A small ledger on a real server, and a browser tab on its pages."""

import secrets
from decimal import Decimal

from beancount import loader
from beancount.core.data import Transaction
from playwright.sync_api import expect

HISTORY = "".join(
    f'\n2026-{month:02}-{day:02} * "{payee}" ""\n'
    f'  Assets:Bank  {-amount} USD\n    date: 2026-{month:02}-{day:02}\n    source_desc: "{payee.upper()}"\n'
    f"  {account}  {amount} USD\n"
    for month in (1, 2, 3, 4)
    for day, payee, amount, account in [
        (3, "Larch Lettings", Decimal("500.00"), "Expenses:Rent"),
        (9, "Plum Grocer", Decimal("50.00"), "Expenses:Food:Groceries"),
    ]
)
LEDGER = f"""\
option "operating_currency" "USD"
2026-01-01 open Assets:Bank USD
2026-01-01 open Equity:Opening
2026-01-01 open Expenses:Food:Coffee
2026-01-01 open Expenses:Food:Groceries
2026-01-01 open Expenses:Gifts
2026-01-01 open Expenses:Home
2026-01-01 open Expenses:Rent
2026-01-01 open Income:Refunds
2026-01-01 open Income:Salary

2026-01-01 * "Opening balance"
  Assets:Bank  4200.00 USD
  Equity:Opening
{HISTORY}"""
OPENING = Decimal("2000.00")  # on the first of May
RULES = """\
categorize:
  - {description: "LARCH*", account: "Expenses:Rent"}
  - {description: "PLUM*", account: "Expenses:Food:Groceries"}
"""
RENT = "2026-05-03,LARCH LETTINGS,-500.00"
GROCER = "2026-05-09,PLUM GROCER,-48.20"
GROCER_AGAIN = "2026-05-16,PLUM GROCER,-51.35"
STRANGER = "2026-05-12,ZINNIA AND CO,-60.00"


def statement(*lines):
    """With the running balance, so that there is a difference to count down."""
    text, balance = "date,description,amount,balance\n", OPENING
    for line in sorted(lines):
        balance += Decimal(line.rpartition(",")[2])
        text += f"{line},{balance}\n"
    return text.encode()


class Books:
    def __init__(self, server, folder):
        self.server, self.name = server, f"books-{secrets.token_hex(4)}"
        self.main, self.rules = folder / "main.beancount", folder / "ledger-agents.yaml"
        self.main.write_text(LEDGER)
        self.rules.write_text(RULES)
        server.add(self.name, self.main)
        self.api = server.client("proposer", f"script-{self.name}", path=f"/api/v1/ledgers/{self.name}")

    def append(self, text):
        self.main.write_text(self.main.read_text() + text)

    def hand_in(self, *lines, account="Assets:Bank"):
        answer = self.api.post("/runs", files={"files": ("may.csv", statement(*lines))}, data={"account": account})
        assert answer.is_success, answer.text
        return answer.json()

    def may(self):
        """May's transactions as Beancount itself reads the file, which must have no error."""
        entries, errors, _ = loader.load_string(self.main.read_text())
        assert not errors
        return [entry for entry in entries if isinstance(entry, Transaction) and entry.date.month == 5]

    def booked(self):
        """The other leg of each of them that has cleared."""
        cleared = [entry for entry in self.may() if "source_desc" in entry.postings[0].meta]
        return [f"{leg.account} {leg.units.number}" for entry in cleared for leg in entry.postings[1:]]


class Tab:
    def __init__(self, page, books):
        self.page, self.books = page, books
        self.notices, self.saving = page.locator("#notices"), page.locator("#saving")
        self.difference = page.locator(".balance:visible .difference dd")
        self.dialog = page.locator("dialog[open]")

    def sign_in(self, role="approver"):
        name = f"{role}-{self.books.name}"
        self.page.goto("/")
        self.page.get_by_label("Token").fill(self.books.server.token(role, name, [self.books.name]))
        self.press("Enter")
        self.page.get_by_role("heading", name="Ledgers").wait_for()
        self.page.wait_for_load_state()
        return self

    def review(self, *lines):
        if lines:
            self.books.hand_in(*lines)
        self.page.goto(f"/ledgers/{self.books.name}")
        return self.ready()

    def ready(self):
        self.page.wait_for_selector("#sheet[data-ready]", state="attached")
        self.page.wait_for_load_state()
        return self

    def row(self, text):
        return self.page.locator("tr[data-id]").filter(has=self.page.locator(".bank", has_text=text))

    def go_to(self, text):
        self.row(text).first.locator(".sum").click()
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self

    def type(self, text):
        """A tab or a line end in the text presses that key."""
        return self.press(*({"\t": "Tab", "\n": "Enter"}.get(letter, letter) for letter in text))

    def saved(self):
        expect(self.page.locator("dialog[aria-busy]")).to_have_count(0)
        expect(self.saving).to_have_text("Every decision is saved")
        return self

    def shows(self, text, state):
        expect(self.row(text).locator(".state:visible")).to_have_text(state)

    def hold_requests(self):
        """From the next page on, no decision reaches the server until the function that this gives is called."""
        held, released = [], []
        self.page.route("**/api/v1/**", lambda route: route.continue_() if released else held.append(route))

        def release():
            released.append(True)
            for route in held:
                route.continue_()

        return release
