from collections import Counter

from beancount import loader

from ledger_agents.domain.statement import Source
from tests.service.helpers import Client

CASH = "Assets:Broker:Cash"
NEW = f'option "operating_currency" "USD"\n2020-01-01 open {CASH}\n2020-01-01 open Assets:Bank\n'
HISTORY = f"""{NEW}2020-01-01 open Assets:Broker:ACME ACME "FIFO"
2020-01-01 open Income:Gains
2020-01-01 open Income:Dividends:ACME
2020-01-01 open Expenses:Commissions

2024-01-02 * "Deposit"
  {CASH}  5000.00 USD
  Assets:Bank

2024-01-10 * "Buy"
  Assets:Broker:ACME  11 ACME {{50.00 USD}}
  Expenses:Commissions  5.00 USD
  {CASH}  -555.00 USD

2024-02-12 * "Buy"
  Assets:Broker:ACME  10 ACME {{70.00 USD}}
  {CASH}  -700.00 USD

2024-03-15 * "Sell"
  Assets:Broker:ACME  -1 ACME {{}} @ 60.00 USD
  {CASH}  60.00 USD
  Income:Gains

2024-03-20 * "Dividend"
  {CASH}  4.00 USD
  Income:Dividends:ACME
"""


def table(*rows, name="activity.csv"):
    return Source(name, "\n".join(["Date,Action,Symbol,Quantity,Price,Fees,Amount", *rows, ""]).encode(), CASH)


def ofx(events="", positions=None, cash=None):
    listed = "".join(
        f"<POSSTOCK><INVPOS><SECID><UNIQUEID>00100ACM1</SECID><UNITS>{units}<UNITPRICE>80.00</INVPOS></POSSTOCK>"
        for units in positions or ()
    )
    text = (
        "<OFX><INVSTMTRS><DTASOF>20250630<CURDEF>USD<INVTRANLIST><DTSTART>20250601<DTEND>20250630"
        f"{events}</INVTRANLIST>{f'<INVPOSLIST>{listed}</INVPOSLIST>' * (positions is not None)}"
        f"{f'<INVBAL><AVAILCASH>{cash}</INVBAL>' * (cash is not None)}</INVSTMTRS>"
        "<SECLIST><SECINFO><SECID><UNIQUEID>00100ACM1</SECID><SECNAME>Acme Works<TICKER>ACME</SECINFO></SECLIST></OFX>"
    )
    return Source("june.ofx", text.encode(), CASH)


def event(tag, day=16, **fields):
    values = "".join(f"<{name}>{value}" for name, value in fields.items())
    return f"<{tag}><FITID>{tag}{day}<DTTRADE>202506{day:02}<SECID><UNIQUEID>00100ACM1</SECID>{values}</{tag}>"


class Investor(Client):
    def __init__(self, workspace, folder):
        super().__init__(workspace, folder)
        self.main.write_text(HISTORY)

    def lots(self, symbol="ACME"):
        """The units by day of purchase and cost for each, by Beancount itself, which must find no error."""
        entries, errors, _ = loader.load_string(self.text)
        assert not errors
        held = Counter()
        for posting in (p for entry in entries for p in getattr(entry, "postings", ()) if p.units.currency == symbol):
            held[str(posting.cost.date), float(round(posting.cost.number, 4))] += posting.units.number
        return {lot: float(units) for lot, units in held.items() if units}

    def the(self, words):
        [found] = [p for p in self.waiting() if words in " ".join([p.reason, *(x.description for x in p.lines)])]
        return found


def rules_of(item):
    return [finding.rule for finding in item.findings]
