"""A small ledger on disk, and the service's calls on it in few words."""

from beancount import loader

from ledger_agents.domain.statement import Source
from ledger_agents.service import approve, review
from ledger_agents.service.edit import Edit, edit
from ledger_agents.service.reconcile import reconcile
from ledger_agents.store import audit

BANK, CARD, SAVINGS = "Assets:Bank", "Liabilities:Card", "Assets:Savings"
ACCOUNTS = (BANK, CARD, SAVINGS, "Equity:Opening", "Expenses:Coffee", "Expenses:Fuel", "Expenses:Gifts", "Income:Pay")


def entry(date, payee, amount, other, account=BANK):
    return f'\n{date} * "{payee}" ""\n  {account}  {amount} USD\n  {other}\n'


LEDGER = (
    "".join(f"2025-01-01 open {account} USD\n" for account in ACCOUNTS)
    + entry("2025-01-01", "Opening", "1000.00", "Equity:Opening")
    + "".join(
        entry(f"2025-0{month}-03", "Juniper Coffee", "-4.00", "Expenses:Coffee")
        + entry(f"2025-0{month}-09", "Comet Fuel", "-36.00", "Expenses:Fuel")
        for month in range(1, 6)
    )
    + "\n2025-06-01 balance Assets:Bank 800.00 USD\n"
)
COFFEE, FUEL = "2025-06-03,JUNIPER COFFEE 12,-4.00", "2025-06-09,COMET FUEL 77,-30.00"


def statement(*rows, account=BANK, name="june.csv"):
    header = ",".join(["date", "description", "amount", "balance"][: rows[0].count(",") + 1])
    return Source(name, "\n".join([header, *rows]).encode(), account)


class Client:
    def __init__(self, workspace, folder):
        self.workspace, self.main = workspace, folder / "main.beancount"
        self.main.write_text(LEDGER)
        self.ledger = workspace.at(self.main)

    @property
    def text(self):
        return self.main.read_text()

    def type_in(self, text):
        self.main.write_text(self.text + text)

    def set_rules(self, text):
        self.main.with_name("ledger-agents.yaml").write_text(text)

    def reconcile(self, *sources, apply="none", actor="ann"):
        return reconcile(self.ledger, sources, apply, actor)

    def waiting(self):
        return review.list_proposals(self.ledger, "ann").proposals

    def approve(self, *proposals, actor="ann"):
        return approve.approve(self.ledger, {proposal.id: proposal.version for proposal in proposals}, actor)

    def edit(self, proposal, actor="ann", **fields):
        return edit(self.ledger, proposal.id, proposal.version, Edit(**fields), actor).proposals[0]

    def speakers(self, run):
        return [turn.agent for turn in audit.turns(self.ledger.store, run) if turn.kind not in ("prepare", "commit")]

    def balance(self, account):
        """By Beancount itself, which must find no error."""
        entries, errors, _ = loader.load_string(self.text)
        assert not errors
        return str(sum(p.units.number for e in entries for p in getattr(e, "postings", ()) if p.account == account))


def ofx(name, *transactions):
    """A download for June. Each transaction is given as its tags after the date."""
    rows = "".join(f"<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>20250603{tags}</STMTTRN>" for tags in transactions)
    body = f"<CURDEF>USD<BANKTRANLIST><DTSTART>20250601<DTEND>20250630{rows}</BANKTRANLIST>"
    text = f"OFXHEADER:100\n\n<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS>{body}</STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>"
    return Source(name, text.encode(), BANK)
