"""Two invented years of books each for a freelancer and a household, with the entries that a bookkeeper would write."""

import datetime as dt
import random
import re
from dataclasses import dataclass, field
from decimal import Decimal

BANK, CARD = "Assets:Bank", "Liabilities:Card"
RECEIVABLE, PAYABLE, VAT = "Assets:Receivable", "Liabilities:Payable", "Liabilities:VAT"
MONTHS = [dt.date(2023 + n // 12, n % 12 + 1, 1) for n in range(24)]


@dataclass
class Entry:
    date: dt.date
    text: str
    lines: list[tuple[str, str, Decimal]] = field(default_factory=list)  # account, bank text and amount


def cents(number):
    return Decimal(number).quantize(Decimal("0.01"), "ROUND_HALF_UP")


def typed(date, head, *postings):
    return Entry(date, f"\n{date} * {head}\n" + "".join(f"  {posting}\n" for posting in postings))


def banked(date, head, text, amount, *postings, account=BANK):
    marked = f'{account}  {cents(amount)} USD\n    date: {date}\n    source_desc: "{text}"'
    return Entry(date, typed(date, head, marked, *postings).text, [(account, text, cents(amount))])


def opens(entries):
    accounts = {name for entry in entries for name in re.findall(r"^  ([A-Z]\S+)", entry.text, re.MULTILINE)}
    return 'option "operating_currency" "USD"\n' + "".join(f"2022-01-01 open {name}\n" for name in sorted(accounts))


def _shopping(rng, month):
    for week in range(4):
        day = month + dt.timedelta(7 * week + rng.randrange(5))
        yield banked(day, '"Thistle Market" ""', "THISTLE MARKET 118", -rng.uniform(40, 75), "Expenses:Groceries")


def _client_payments(rng, client, text, invoices):
    """Yields payments for a month's invoices: together or alone, in parts, and with a discount or a fee."""
    day, way = invoices[-1][0] + dt.timedelta(rng.randrange(8, 45)), rng.random()
    groups = [invoices] if way < 0.5 else [[invoice] for invoice in invoices]
    for group in groups:
        total, (_, number, _) = sum(amount for _, _, amount in group), group[0]
        head = f'"{client}" ""' + "".join(f" ^inv-{its}" for _, its, _ in group)
        cited = f"{text} INV {number}" if len(group) == 1 and rng.random() < 0.6 else text
        way, day = rng.random(), day + dt.timedelta(2)
        if len(group) == 1 and way < 0.12:
            part = total // 200 * 100
            yield banked(day, head, f"{text} INV {number}", part, RECEIVABLE)
            yield banked(day + dt.timedelta(20), head, cited, total - part, RECEIVABLE)
        elif client == "Kestrel AG":
            yield banked(day, head, cited, total - 15, f"{RECEIVABLE}  -{total} USD", "Expenses:Bank-Fees")
        elif client == "Alder Press" and way < 0.5:
            yield banked(day, head, cited, total * 98 / 100, f"{RECEIVABLE}  -{total} USD", "Expenses:Discounts")
        else:
            yield banked(day, head, cited, total, RECEIVABLE)


def freelancer(seed):
    rng, entries, number, quarter = random.Random(seed), [], 100, Decimal(0)
    clients = {"Alder Press": "ALDER PRESS LTD", "Kestrel AG": "WIRE KESTREL AG", "Noor Haddad": "N HADDAD"}
    for at, month in enumerate(MONTHS):
        clients |= {15: {"Pike Labs": "PIKE LABS INC"}, 19: {"Wren & Vole": "WREN AND VOLE"}}.get(at, {})
        for client, text in clients.items():
            invoices = []
            for day in sorted(rng.sample(range(26), rng.choice((0, 1, 1, 2)))):
                number, net, date = number + 1, cents(rng.randrange(40, 400) * 10), month + dt.timedelta(day)
                quarter += net / 5
                invoices.append((date, number, cents(net * 6 / 5)))
                postings = f"{RECEIVABLE}  {invoices[-1][2]} USD", f"Income:Work  -{net} USD", VAT
                entries.append(typed(date, f'"{client}" "Invoice {number}" ^inv-{number}', *postings))
            entries += _client_payments(rng, client, text, invoices) if invoices else ()
        for supplier in ("Slate Print", "Tern Accounting")[: rng.choice((1, 2))]:
            amount, date = cents(rng.uniform(60, 400)), month + dt.timedelta(rng.randrange(26))
            head, paid = f'"{supplier}" "" ^{supplier[0].lower()}-{at}', date + dt.timedelta(rng.randrange(5, 40))
            entries.append(typed(date, head, f"{PAYABLE}  -{amount} USD", "Expenses:Services"))
            entries.append(banked(paid, head, f"ACH {supplier.upper()}", -amount, PAYABLE))
        if month.month % 3 == 0:
            entries.append(banked(month + dt.timedelta(66), '"Revenue" "VAT"', "REVENUE VAT", -quarter, VAT))
            quarter = Decimal(0)
        head = f'"Cumulus" "Hosting {month:%B}" #tax-{month.year}\n  project: "site"'
        entries += [
            banked(month.replace(day=4), head, "CUMULUS CLOUD", -18, "Expenses:Hosting"),
            *_shopping(rng, month),
        ]
    return sorted(entries, key=lambda entry: entry.date)


def _pay_slip(rng, month):
    gross, overtime = cents(5200 if month < MONTHS[15] else 5450), cents(rng.choice((0, 0, rng.uniform(90, 600))))
    tax, social = cents((gross + overtime - 1100) * 22 / 100), cents((gross + overtime) * 62 / 1000)
    postings = [
        f"Income:Salary  -{gross} USD",
        *([f"Income:Overtime  -{overtime} USD"] if overtime else []),
        f"Expenses:Taxes:Y{month.year}:Income  {tax} USD",
        f"Expenses:Taxes:Y{month.year}:Social  {social} USD",
        "Assets:Pension  200.00 USD",
    ]
    net = gross + overtime - tax - social - 200
    return banked(month.replace(day=25), '"Orbit Labs" "Pay"', "ORBIT LABS PAYROLL", net, *postings)


def household(seed):
    rng, owed, spent = random.Random(seed), Decimal(310_000), Decimal(0)
    entries = [typed(dt.date(2022, 12, 1), '"House"', f"Liabilities:Mortgage  -{cents(owed)} USD", "Assets:House")]
    for at, month in enumerate(MONTHS):
        interest = cents(owed * Decimal("0.04125" if at < 18 else "0.0475") / 12)
        escrow, owed = 280 if at < 14 else 305, owed - (1650 - interest)
        postings = f"Expenses:Interest  {interest} USD", f"Assets:Escrow  {escrow}.00 USD", "Liabilities:Mortgage"
        entries.append(
            banked(month.replace(day=2), '"Hearth Loans" ""', "HEARTH LOANS 77120", -1650 - escrow, *postings)
        )
        entries += [_pay_slip(rng, month), *_shopping(rng, month)]
        if spent:
            day = month.replace(day=20)
            card = f'{CARD}  {spent} USD\n    date: {day}\n    source_desc: "PAYMENT THANK YOU"'
            entries.append(banked(day, '"Card" "Monthly payment"', "CARD AUTOPAY", -spent, card))
            entries[-1].lines.append((CARD, "PAYMENT THANK YOU", spent))
        shops = [("Klangwelt", "Music", cents("10.99")), *[("Cafe Lindt", "Dining", 0)] * rng.randrange(1, 4)]
        spent = Decimal(0)
        for day, (shop, account, price) in zip(rng.sample(range(27), len(shops)), shops, strict=True):
            euros = price or cents(rng.uniform(12, 22))
            spent += (dollars := cents(float(euros) * rng.uniform(1.05, 1.12)))
            posting, text = f"Expenses:{account}  {euros} EUR @@ {dollars} USD", f"{shop.upper()} {euros} EUR"
            entries.append(banked(month + dt.timedelta(day), f'"{shop}" ""', text, -dollars, posting, account=CARD))
    return sorted(entries, key=lambda entry: entry.date)
