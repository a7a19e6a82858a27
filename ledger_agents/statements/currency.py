"""Gives every line its currency: from the file, the user or the ledger."""

from collections import Counter
from collections.abc import Sequence

from ledger_agents.domain.books import Books
from ledger_agents.domain.errors import Choice, Refusal
from ledger_agents.domain.statement import Line, Statement
from ledger_agents.statements.file import StatementFile
from ledger_agents.statements.parsed import Decision
from ledger_agents.statements.questions import ask, preview

_TYPED_ABROAD = 0.1  # a currency this rare, which no bank has cleared, is that of a purchase and not of the account


def by_currency(statement: Statement) -> list[Statement]:
    """Returns a statement for each currency of the lines. The balances stay with the statement's own currency."""
    groups: dict[str, list[Line]] = {}
    for line in statement.lines:
        groups.setdefault(line.currency, []).append(line)
    if groups.keys() <= {statement.currency}:
        return [statement]
    own = statement.currency or next(iter(groups))
    bare = statement.replace(opening_balance=None, closing_balance=None, closing_date=None, positions=None)
    return [
        (statement if code == own else bare).replace(currency=code, lines=tuple(lines))
        for code, lines in groups.items()
    ]


def currency_answer(statements: Sequence[Statement], file: StatementFile) -> Decision | None:
    """Returns the given or saved currency, if any of the statements will take it."""
    needed = _replaces_currency(statements, file) or not all(statement.currency for statement in statements)
    return file.answer("currency") if needed else None


def _replaces_currency(statements: Sequence[Statement], file: StatementFile) -> bool:
    """Returns whether the user gave a currency to replace the file's. A file with several currencies keeps them."""
    return "currency" in file.answers and len({statement.currency for statement in statements}) == 1


def with_currencies(statements: Sequence[Statement], file: StatementFile, books: Books | None) -> list[Statement]:
    """Returns the statements with an account and a currency on every line."""
    answer, replaces = currency_answer(statements, file), _replaces_currency(statements, file)
    done = []
    for statement in statements:
        currency = statement.currency
        if answer and (replaces or not currency):
            currency = answer.value
        elif books and not currency:
            currency = _from_ledger(statement, books, file.name)
        lines = tuple(line.replace(account=statement.account, currency=currency) for line in statement.lines)
        done.append(statement.replace(currency=currency, lines=lines))
    if books:
        _check_taken(done, books, file.name)
    return done


def _from_ledger(statement: Statement, books: Books, file: str) -> str:
    """Returns the currency that the account allows or usually has, or asks if there are several."""
    account = books.accounts[statement.account]
    if len(account.currencies) == 1:
        return account.currencies[0]
    postings = [entry.postings[index] for entry, index in books.bank_postings(account.name)]
    postings = [posting for posting in postings if not posting.cost]  # securities are not the account's money
    used, cleared = Counter(p.currency for p in postings), {p.currency for p in postings if p.marks}
    usual = [code for code, count in used.most_common() if code in cleared or count > _TYPED_ABROAD * len(postings)]
    operating = [code for code in books.options.operating_currencies if account.takes(code)]
    likely = usual or operating
    if len(likely) == 1:
        return likely[0]
    codes = dict.fromkeys([*likely, *used, *account.currencies, *operating])
    choices = [Choice(code, code, preview(line.replace(currency=code) for line in statement.lines)) for code in codes]
    raise ask(file, "currency", f"The file names no currency, and nor does {account.name}. Which is it?", choices)


def _check_taken(statements: Sequence[Statement], books: Books, file: str) -> None:
    """Refuses a file that has no statement in a currency which its account allows."""
    filled = [statement for statement in statements if statement.lines]
    if filled and not any(books.accounts[s.account].takes(s.currency) for s in filled):
        account = books.accounts[filled[0].account]
        found = " and ".join(dict.fromkeys(statement.currency for statement in filled))
        message = f"{file} is in {found}, but {account.name} takes only {' and '.join(account.currencies)}."
        raise Refusal("wrong-currency", f"{message} Name the account that it belongs to.")
