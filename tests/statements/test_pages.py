"""The pages of an MT940 or CAMT statement are one statement, and a missing page is named."""

import datetime as dt
from itertools import permutations

import pytest

from tests.statements.helpers import amounts, numbers, read, rules, statement, zipped

BALANCES = [500, 580, 660, 740]  # each of the three pages has two payments of 40.00 on one day


def swift(page, account="4410", number="12/{}", kinds=None, references=("R{}1", "R{}2")):
    opening, closing = kinds or ("M" if page > 1 else "F", "M" if page < 3 else "F")
    lines = "".join(f":61:250602C40,NTRFNONREF//{name.format(page)}\n:86:Choir dues\n" for name in references)
    return (
        f":20:A\n:25:{account}\n:28C:{number.format(page)}\n:60{opening}:C250602EUR{BALANCES[page - 1]},\n"
        f"{lines}:62{closing}:C250602EUR{BALANCES[page]},\n-\n"
    )


def balance(code, amount, interim=False):
    kind = f"<Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry>{'<SubTp><Cd>INTM</Cd></SubTp>' * interim}</Tp>"
    return f'<Bal>{kind}<Amt Ccy="EUR">{amount}</Amt><CdtDbtInd>CRDT</CdtDbtInd><Dt><Dt>2025-06-02</Dt></Dt></Bal>'


def intm(page):
    return balance("OPBD", BALANCES[page - 1], page > 1) + balance("CLBD", BALANCES[page], page < 3)


def itbd(page):
    opening, closing = "ITBD" if page > 1 else "PRCD", "ITBD" if page < 3 else "CLBD"
    return balance(opening, BALANCES[page - 1]) + balance(closing, BALANCES[page])


def repeated(page):
    return balance("OPBD", 500) + balance("CLBD", 740)


def at_the_ends(page):
    return balance("OPBD", 500) * (page == 1) + balance("CLBD", 740) * (page == 3)


def camt(page, account="4410", balances=intm, paging="StmtPgntn", name="12"):
    stated = f"<{paging}><PgNb>{page}</PgNb><LastPgInd>{str(page == 3).lower()}</LastPgInd></{paging}>" * bool(paging)
    header, own = (stated, "") if paging == "MsgPgntn" else ("", stated)
    tag = "Rpt" if paging == "RptPgntn" else "Stmt"
    lines = "".join(
        '<Ntry><Amt Ccy="EUR">40</Amt><CdtDbtInd>CRDT</CdtDbtInd><BookgDt><Dt>2025-06-02</Dt></BookgDt>'
        f"<AcctSvcrRef>R{page}{place}</AcctSvcrRef></Ntry>"
        for place in (1, 2)
    )
    return (
        f"<Document><BkToCstmrStmt><GrpHdr>{header}</GrpHdr><{tag}><Id>{name.format(page)}</Id>{own}"
        f"<Acct><Id><IBAN>{account}</IBAN></Id></Acct>{balances(page)}{lines}</{tag}></BkToCstmrStmt></Document>"
    )


STYLES = {
    "MT940": swift,
    "MT940 with no page numbers": lambda *page: swift(*page, number="12"),
    "MT940 with a statement number for each page": lambda *page: swift(*page, number="1{}/1"),
    "CAMT": camt,
    "CAMT report": lambda *page: camt(*page, paging="RptPgntn"),
    "CAMT message pages": lambda *page: camt(*page, paging="MsgPgntn", balances=itbd),
    "CAMT with INTM alone": lambda *page: camt(*page, paging=""),
    "CAMT with an id for each page": lambda *page: camt(*page, name="12-{}"),
    "CAMT with the same balances on each page": lambda *page: camt(*page, balances=repeated),
    "CAMT with balances at the ends": lambda *page: camt(*page, balances=at_the_ends),
}
styles = pytest.mark.parametrize("write", STYLES.values(), ids=STYLES)


def file_of(pages):
    pages = list(pages)
    return zipped({f"{n}.xml": page for n, page in enumerate(pages)}) if "<" in pages[0] else "".join(pages)


def assert_whole(found):
    assert [line.bank_id for line in found.lines] == ["R11", "R12", "R21", "R22", "R31", "R32"]
    assert (found.opening_balance, found.closing_balance, found.closing_date) == (500, 740, dt.date(2025, 6, 2))
    assert (found.broken_off, found.findings) == (False, ())


@styles
def test_pages_are_one_statement_in_any_order_and_when_repeated(write):
    for order in [*permutations((1, 2, 3)), (1, 2, 2, 3), (1, 2, 3, 1, 2, 3), (3, 1, 3, 2)]:
        assert_whole(statement(file_of(map(write, order))))


@styles
def test_two_accounts_pages_may_alternate(write):
    found = read(file_of(write(page, account) for page in (1, 2, 3) for account in ("4410", "9920"))).statements
    assert [each.number for each in found] == ["4410", "9920"]
    for each in found:
        assert_whole(each)


@styles
@pytest.mark.parametrize("pages", [(1,), (2,), (3,), (1, 2), (3, 2), (1, 3)])
def test_a_statement_that_lacks_a_page_is_held_and_keeps_its_lines(write, pages):
    found = read(file_of(map(write, pages))).statements
    assert sum(len(each.lines) for each in found) == 2 * len(pages)
    assert all(each.broken_off and "broken-off" in rules(each) for each in found)


@pytest.mark.parametrize(
    ("pages", "said"), [((1, 3), "page 2"), ((1, 2), "the pages after page 2"), ((2, 3), "its first page")]
)
def test_the_missing_page_is_named(pages, said):
    assert f"statement 12 lacks {said}." in statement(file_of(map(swift, pages))).findings[0].message


@pytest.mark.parametrize("write", [swift, camt, STYLES["CAMT message pages"]])
def test_a_page_by_itself_has_its_own_balances_and_ids(write):
    found = statement(write(2))
    assert (found.opening_balance, found.closing_balance, found.closing_date) == (580, 660, None)
    assert [(line.bank_id, line.balance) for line in found.lines] == [("R21", None), ("R22", None)]


def test_a_page_by_itself_does_not_take_the_whole_statements_balances():
    found = [statement(camt(page, balances=repeated)) for page in (1, 2, 3)]
    assert [(each.opening_balance, each.closing_balance) for each in found] == [(500, None), (None, None), (None, 740)]


def test_numbered_pages_of_one_day_are_joined_although_each_calls_its_balances_final():
    assert_whole(statement(file_of(swift(page, kinds="FF") for page in (2, 1, 3))))


def test_statements_that_share_a_number_are_told_apart_by_their_balances():
    pages = [swift(1), swift(2, kinds="MF")]
    later = [page.replace("EUR", "EUR1").replace("0602", "0603").replace("//R", "//S") for page in pages]
    found = read(pages[0] + later[0] + later[1] + pages[1]).statements
    assert [(s.opening_balance, s.closing_balance, s.findings) for s in found] == [(500, 660, ()), (1500, 1660, ())]


def test_the_days_mt942_reports_are_not_pages():
    report = ":20:A\n:25:1\n:28C:4/{}\n:34F:EUR0,\n:61:250602C40,NTRF//R1\n{}-\n"
    found = read(report.format(1, "") + report.format(2, ":61:250602C7,NTRF//R2\n")).statements
    assert [(amounts(each), each.findings) for each in found] == [(numbers("40"), ()), (numbers("40 7"), ())]
    assert [line.bank_id for line in found[1].lines] == ["R1", "R2"]


@pytest.mark.parametrize("name", ["NONREF", "NOTPROVIDED", "n/a", "0000000", "250602", "2025-06-02"])
def test_a_placeholder_is_no_id(name):
    for text in (swift(1), camt(1)):
        assert [line.bank_id for line in statement(text.replace("R11", name)).lines] == ["", "R12"]


def test_a_reference_that_several_lines_share_is_no_id():
    found = statement(file_of(swift(page, references=("BATCH7", "R{}2")) for page in (1, 2, 3)))
    assert [line.bank_id for line in found.lines] == ["", "R12", "", "R22", "", "R32"]
