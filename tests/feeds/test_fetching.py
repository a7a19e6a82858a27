import datetime as dt
import socket
import ssl
import sys
from decimal import Decimal

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization

from ledger_agents.domain.errors import Refusal
from ledger_agents.feeds.simplefin import bank_day
from ledger_agents.nightly.digest_text import brief
from ledger_agents.nightly.feed_sync import fetch_now, reconcile_fetched
from ledger_agents.service import feeds
from tests.feeds.nights import BANK, START, connect, true_lines, written
from tests.feeds.providers import DAY, BankAccount, SimpleFin, error, pem, private_key
from tests.service.helpers import entry

pytestmark = pytest.mark.usefixtures("today")


def sync(client, apply="sure"):
    return reconcile_fetched(client.ledger, fetch_now(client.ledger), apply, "ann")[0]


def codes(synced):
    return [problem.code for feed in synced.feeds for problem in feed.problems]


def link(client, provider, since=START, **more):
    connect(client, provider)
    feeds.link_accounts(client.ledger, "bank", {"ACT-1": BANK, **more}, "ann", since)


def test_an_account_is_suggested_and_fetched_only_once_it_is_confirmed(client, provider, checking):
    checking.add(START, "-4.00", "JUNIPER COFFEE 12")
    assert [(each.account, each.suggestion) for each in connect(client, provider).accounts] == [(None, BANK)]
    assert codes(sync(client)) == ["not-linked"]
    assert not written(client)


def test_a_pending_line_is_shown_and_never_written(client, provider, checking):
    checking.add(START, "-4.00", "JUNIPER COFFEE 12")
    checking.add(START, "-99.00", "COMET FUEL HOLD", pending=True)
    link(client, provider)
    synced = sync(client, "all")
    assert [line.amount for line in synced.feeds[0].accounts[0].pending] == [Decimal("-99.00")]
    assert written(client) == true_lines(checking)
    assert (synced.accounts[0].bank_balance, synced.accounts[0].difference) == (796, 0)


def test_what_a_sync_left_waiting_is_written_by_the_next_and_other_files_stay(client, simplefin, checking):
    checking.add(START, "-4.00", "JUNIPER COFFEE 12")
    client.drop("Assets/Savings/own.csv", "2025-06-02,COMET FUEL 1,-9.00")
    link(client, simplefin)
    assert [line.status for line in sync(client, "none").lines] == ["waiting"]
    assert [line.status for line in sync(client).lines] == ["applied"]
    assert client.files("inbox") == ["Assets/Savings/own.csv"]


def test_a_feed_begins_where_years_of_files_leave_off(client, provider, checking, today):
    for week in range(30):
        checking.add(START + 7 * week * DAY, f"-{10 + week}.25", "COMET FUEL 77")
    client.drop("Assets/Bank/old.csv", *(f"{x.date},{x.text} CARD,{x.amount}" for x in checking.lines[:8]))
    client.office.night("sure")
    today.day = checking.lines[-1].date
    link(client, provider, since=None)
    synced = sync(client)
    assert synced.ok and [line.status for line in synced.lines] == ["known"] * 3 + ["applied"] * 22
    assert written(client) == true_lines(checking)


def test_a_new_consent_with_a_short_history_takes_no_line_back(client, provider, checking, today):
    for day in range(10):
        checking.add(START + day * DAY, f"-1{day}.31", "COMET FUEL 77")
    today.day += 9 * DAY
    link(client, provider)
    sync(client)
    provider.numbering, provider.history_days = "B", 4
    connect(client, provider)
    assert sync(client).ok and not client.waiting()
    assert written(client) == true_lines(checking)


def test_a_changed_amount_amends_its_entry(client, provider, checking, today):
    line = checking.add(START, "-41.10", "COMET FUEL 77")
    link(client, provider)
    sync(client)
    line.amount, today.day = Decimal("-47.10"), START + DAY
    assert [line.action for line in sync(client, "all").lines] == ["amend"]
    assert written(client) == true_lines(checking)


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ((403, ""), "access-revoked"),
        ((402, ""), "payment-required"),
        ((429, ""), "rate-limit"),
        ((302, ""), "redirect"),
        ((200, ""), "empty-reply"),
        ((200, "<html>"), "bad-reply"),
        ((200, {"errlist": [], "accounts": []}), "missing-account"),
        (None, "timeout"),
    ],
)
def test_a_failure_is_named_and_loses_nothing(client, simplefin, checking, fault, code, monkeypatch):
    checking.add(START, "-4.00", "JUNIPER COFFEE 12")
    link(client, simplefin)
    with monkeypatch.context() as slow:
        if not fault:
            slow.setenv("LEDGER_AGENTS_FEED_TIMEOUT_SECONDS", "0.05")
        simplefin.fault, simplefin.delay = fault, 0 if fault else 1
        digest = client.office.night("sure")
    assert not digest.ok and codes(digest.ledgers[0]) == [code]
    assert digest.ledgers[0].feeds[0].problems[0].message in brief(digest)
    assert "/elsewhere" not in dict(simplefin.requests)
    simplefin.fault, simplefin.delay = None, 0
    assert sync(client).ok and written(client) == true_lines(checking)


@pytest.mark.parametrize("version", [1, 2])
def test_one_banks_error_stops_no_other_bank(client, simplefin, checking, version):
    checking.add(START, "-4.00", "JUNIPER COFFEE 12")
    simplefin.accounts["ACT-2"], simplefin.version = BankAccount("Visa", Decimal(0)), version
    link(client, simplefin, **{"ACT-2": "Liabilities:Card"})
    simplefin.errors = [{"code": "con.auth", "msg": "Sign in \x1b[31magain", "conn_id": "CON-ACT-2"}]
    synced = sync(client)
    assert not synced.ok and "Sign in [31magain" in synced.feeds[0].problems[0].message
    assert written(client) == true_lines(checking)
    assert version == 1 or synced.feeds[0].accounts[1].fetched_through is None


def test_one_accounts_error_stops_no_other_account(client, enable_banking, checking):
    checking.add(START, "-4.00", "JUNIPER COFFEE 12")
    enable_banking.accounts = {"ACT-2": BankAccount("Visa", Decimal(0)), "ACT-1": checking}
    link(client, enable_banking, **{"ACT-2": "Liabilities:Card"})
    enable_banking.failing["ACT-2"] = error(400, "ASPSP_ERROR")
    assert codes(sync(client)) == ["bank-error"]
    assert written(client) == true_lines(checking)


def test_a_reply_without_the_known_lines_takes_none_back(client, provider, checking):
    checking.add(START, "-41.10", "COMET FUEL 77")
    link(client, provider)
    sync(client)
    checking.lines.clear()
    assert codes(sync(client, "all")) == ["empty-reply"]
    assert written(client)


def test_a_stale_balance_is_named_and_not_compared(client, provider, checking, today):
    today.day += 9 * DAY
    checking.add(today.day, "-4.00", "JUNIPER COFFEE 12")
    checking.more = {"balance-date": 1748865600, "reference_date": "2025-06-02"}
    link(client, provider)
    synced = sync(client)
    assert codes(synced) == ["stale-balance"] and synced.accounts[0].bank_balance is None
    assert written(client) == true_lines(checking)


def test_no_request_is_sent_beyond_the_days_limit(client, provider, today):
    link(client, provider)
    tries = [fetch_now(client.ledger)[0].ok for _ in range(24)]
    assert tries.count(True) == (23 if isinstance(provider, SimpleFin) else 4)
    sent = len(provider.requests)
    assert codes(sync(client)) == ["rate-limit"] and len(provider.requests) == sent
    today.day += DAY
    assert sync(client).ok


def test_a_period_beyond_one_days_requests_is_fetched_over_several_days(client, simplefin, checking, today):
    for month in range(40):
        checking.add(START + 30 * month * DAY, f"-{month}.25", "COMET FUEL 77")
    today.day = checking.lines[-1].date
    link(client, simplefin)
    assert codes(sync(client, "none")) == ["catching-up"]
    today.day += DAY
    assert codes(sync(client, "all")) == []
    assert written(client) == true_lines(checking)


def test_the_digest_warns_two_weeks_before_a_consent_ends(client, enable_banking, today):
    link(client, enable_banking)
    for days, expected in ((30, []), (31, ["consent-ending"]), (45, ["access-revoked"])):
        today.day = START + days * DAY
        assert codes(client.office.report()) == expected


def test_an_account_with_a_new_id_is_suggested_and_goes_on_where_it_was(client, simplefin, checking):
    checking.add(START, "-4.00", "JUNIPER COFFEE 12")
    link(client, simplefin)
    sync(client)
    simplefin.accounts, simplefin.numbering = {"NEW-9": checking}, "B"
    assert connect(client, simplefin).accounts[0].suggestion == BANK
    assert len(feeds.link_accounts(client.ledger, "bank", {"NEW-9": BANK}, "ann").accounts) == 1
    assert [line.status for line in sync(client).lines] == ["known"]


@pytest.mark.parametrize(
    ("moment", "zone"),
    [
        ("2025-06-03T00:00Z", "America/Los_Angeles"),
        ("2025-06-03T12:00Z", "Pacific/Honolulu"),
        ("2025-06-03T00:00-07:00", "America/New_York"),
        ("2025-06-03T23:30-04:00", "America/New_York"),
        ("2025-06-03T00:10+12:00", "Pacific/Auckland"),
    ],
)
def test_a_timestamp_gives_the_banks_day(moment, zone):
    assert bank_day(dt.datetime.fromisoformat(moment).timestamp(), zone) == dt.date(2025, 6, 3)


def test_a_commands_output_goes_to_the_inbox_and_its_failure_quotes_nothing(client):
    script = client.folder / "download.py"
    script.write_text("print('date,description,amount\\n2025-06-03,JUNIPER COFFEE 12,-4.00')")
    feeds.add_command(client.ledger, "own", f"{sys.executable} download.py hunter2", "ann")
    feeds.link_accounts(client.ledger, "own", {"output": BANK}, "ann")
    assert client.office.report("sure").booked == 1
    script.write_text("import sys; print('half a file'); sys.exit(sys.argv[1])")
    report = client.office.report("sure")
    assert codes(report) == ["command-failed"] and "hunter2" not in report.model_dump_json()
    assert client.files("inbox") == []


def test_a_consent_needs_the_state_that_was_sent(client, enable_banking):
    feeds.add_enable_banking(
        client.ledger, "bank", feeds.Bank(enable_banking.APPLICATION, "Fjord Bank", "FI"), pem(), "ann"
    )
    address = enable_banking.consent()
    for wrong, said in (
        (address.replace("state=", "state=x"), "an earlier request"),
        (address.partition("?")[0], "does not hold the bank's answer"),
        (address.partition("&")[0] + "&error=access_denied", 'declined or cancelled at the bank \\("access_denied'),
    ):
        with pytest.raises(Refusal, match=said):
            feeds.give_consent(client.ledger, "bank", wrong, "ann")
    assert "/sessions" not in dict(enable_banking.requests)


@pytest.mark.parametrize("address", ["http://bank.invalid", "http://127.0.0.1.invalid", "ftp://localhost", "https://"])
def test_an_address_without_https_is_refused_before_any_connection(client, simplefin, address, monkeypatch):
    client.ledger.books()
    simplefin.url = address
    monkeypatch.setattr(socket, "create_connection", lambda *_, **__: pytest.fail("connected"))
    with pytest.raises(Refusal, match="https://"):
        connect(client, simplefin)


def test_a_claim_cannot_lead_on_to_a_server_that_is_not_allowed(client, simplefin, monkeypatch):
    monkeypatch.setenv("LEDGER_AGENTS_SIMPLEFIN_SERVERS", simplefin.url)
    with SimpleFin({}) as other, pytest.raises(Refusal, match="not allowed"):
        simplefin.access_root = other.url
        feeds.add_simplefin(client.ledger, "bank", simplefin.token(), "ann")
    assert other.requests == []


def test_a_server_with_an_unknown_certificate_is_sent_nothing(client, tmp_path):
    name, key = x509.Name.from_rfc4514_string("CN=127.0.0.1"), private_key()
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, dt.datetime(2020, 1, 1), dt.datetime(2099, 1, 1))
    certificate = builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)
    (tmp_path / "server.pem").write_bytes(pem().encode() + certificate)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "server.pem")
    with SimpleFin({}, tls) as server, pytest.raises(Refusal, match="certificate"):
        connect(client, server)
    assert server.requests == []


def test_a_bank_that_stood_still_for_weeks_is_fetched_from_where_it_stopped(client, simplefin, checking, today):
    checking.more = {"balance-date": 1748865600}
    link(client, simplefin)
    today.day += 40 * DAY
    assert codes(sync(client)) == ["stale-balance"]
    checking.more = {}
    checking.add(START + DAY, "-41.10", "COMET FUEL 77")
    assert sync(client).ok and written(client) == true_lines(checking)


def test_holdings_are_compared_with_the_books_and_a_trades_cash_is_held(client, simplefin, checking):
    client.type_in(
        "\n2025-01-01 open Assets:Broker:Cash USD\n2025-01-01 open Assets:Broker:ACME ACME\n"
        '2025-01-02 * "In"\n  Assets:Broker:Cash  900.00 USD\n  Equity:Opening\n'
        '2025-02-03 * "Buy"\n  Assets:Broker:ACME  4 ACME {50.00 USD}\n  Assets:Broker:Cash\n'
    )
    checking.add(START, "-104.00", "COMET YOU BOUGHT ACME")
    checking.more = {
        "holdings": [{"symbol": "ACME", "shares": n} for n in ("5.00", "1")] + [{"symbol": "", "shares": ""}]
    }
    link(client, simplefin, **{"ACT-1": "Assets:Broker:Cash"})
    report = client.office.report("sure")
    assert [(held.security, held.broker_units, held.book_units) for held in report.holdings] == [("ACME", 6, 4)]
    assert report.booked == 0 and "only its cash" in report.waiting_lines[0].note


def test_a_nightly_feed_writes_one_assertion_a_month(client, simplefin, checking, today):
    link(client, simplefin)
    for day in (0, 30, 31, 32, 61):
        today.day = START + day * DAY
        checking.add(today.day, f"-1{day}.31", "COMET FUEL 77")
        assert sync(client, "all").accounts[0].difference == 0
    asserted = [entry.date for entry in client.entries() if "asserted_by" in entry.meta]
    assert asserted == [START + 30 * DAY, START + 61 * DAY]  # June has the user's own
    assert written(client) == true_lines(checking) and not client.waiting()


def test_an_entry_typed_after_a_daytime_fetch_breaks_no_assertion(client, provider, checking, today):
    today.day = START + 30 * DAY
    checking.add(today.day - DAY, "-30.00", "COMET FUEL 77")
    checking.add(today.day, "-4.00", "JUNIPER COFFEE 12")
    link(client, provider)
    sync(client)
    client.type_in(entry(today.day, "Gift", "-12.00", "Expenses:Gifts"))
    (asserted,) = [each for each in client.entries() if "asserted_by" in each.meta]
    assert (asserted.date, asserted.amount.number, str(asserted.meta["bank_balance"])) == (today.day, 770, "770.00 USD")


def test_an_undated_balance_counts_the_lines_of_a_day_that_has_begun_only_at_the_bank(client, enable_banking, checking):
    checking.add(START + DAY, "-4.00", "JUNIPER COFFEE 12")
    link(client, enable_banking)
    assert [(each.bank_balance, each.difference) for each in sync(client).accounts] == [(796, 0)]


def test_a_night_without_news_loads_no_ledger_but_each_week_has_a_statement(client, simplefin, checking, today):
    checking.add(START, "-4.00", "JUNIPER COFFEE 12")
    link(client, simplefin)
    loaded = []
    for day in range(9):
        today.day = START + day * DAY
        checking.add(today.day, "-9.00", "COMET FUEL HOLD", pending=True)
        loaded += [day] * client.office.report("sure").loaded
    assert loaded == [0, 7] and len(client.files("archive")) == 1


def test_a_filed_fetch_stays_if_it_alone_shows_a_line_or_the_ledger_names_it(client, simplefin, checking, today):
    line = checking.add(START, "-41.10", "COMET FUEL 77")
    link(client, simplefin)
    for day in range(4):
        today.day = START + day * DAY
        line.amount = Decimal("-47.10") if day else line.amount
        checking.add(today.day, f"-{day}.31", "JUNIPER COFFEE 12")
        sync(client, "all")
        if day == 1:
            client.type_in(f"\n; see {client.files('archive')[-1]}\n")
    assert [name.split("/")[-1][:10] for name in client.files("archive")] == ["2025-06-02", "2025-06-03", "2025-06-05"]


def test_a_command_that_printed_no_statement_fails_only_until_it_prints_one(client, today):
    script = client.folder / "download.py"
    feeds.add_command(client.ledger, "own", f"{sys.executable} download.py", "ann")
    feeds.link_accounts(client.ledger, "own", {"output": BANK}, "ann")
    for output in ("Login failed for hunter2", "<html>Closed</html>"):
        script.write_text(f"print({output!r})")
        report = client.office.report("sure")
        assert [file.error.code for file in report.files] == ["no-statement"]
        assert "hunter2" not in report.model_dump_json()
    script.write_text("print('date,description,amount\\n2025-06-03,JUNIPER COFFEE 12,-4.00')")
    report = client.office.report("sure")
    assert (report.state, report.booked) == ("done", 1)
    assert [name.split("/")[-2] for name in client.files("inbox")] == [".unread"] * 2


def test_a_command_that_needs_a_shell_is_refused(client):
    with pytest.raises(Refusal, match="without a shell"):
        feeds.add_command(client.ledger, "own", f"{sys.executable} download.py > out.csv", "ann")


def test_a_file_with_a_line_that_came_after_the_last_fetch_is_not_taken_for_an_old_one(
    client, simplefin, checking, today
):
    for day in (0, 3, 6, 9):
        checking.add(START + day * DAY, f"-1{day}.31", "COMET FUEL 77")
    today.day = START + 12 * DAY
    link(client, simplefin)
    sync(client, "all")
    checking.add(START + 10 * DAY, "-4.00", "JUNIPER COFFEE 12")
    simplefin.fault = (503, "")
    client.drop("Assets/Bank/late.csv", *(f"{x.date},{x.text} CARD 4417,{x.amount}" for x in checking.booked))
    client.office.night("all")
    client.approve_all()
    assert written(client) == true_lines(checking)
