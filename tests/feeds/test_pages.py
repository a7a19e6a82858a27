from decimal import Decimal

import pytest

from ledger_agents.feeds.records import now
from tests.browser import PATIENCE_MS, browser  # noqa: F401
from tests.feeds.providers import BankAccount, EnableBanking, SimpleFin, pem
from tests.server import serving
from tests.service.helpers import LEDGER


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder, checking = tmp_path_factory.mktemp("feeds"), BankAccount("Bank Checking", Decimal(800))
    checking.add(now().date(), "-4.00", "JUNIPER COFFEE 12")
    checking.add(now().date(), "-9.00", "<b>HOLD</b>", pending=True)
    (folder / "main.beancount").write_text(LEDGER)
    with (
        SimpleFin({"ACT-1": checking}) as us,
        EnableBanking({"FI01": BankAccount("Savings", Decimal(0))}) as eu,
        serving(folder, simplefin_servers=us.url, enable_banking_url=eu.url, schedule="off") as server,
    ):
        server.add("home", folder / "main.beancount")
        eu.redirect_urls.append(f"{server.url}/feeds/return")
        yield server, us, eu, folder / "main.beancount"


def test_only_an_approver_connects_and_only_to_the_operators_servers(served):
    server, us, *_ = served
    path = "/ledgers/home/feeds/api/simplefin"
    with server.client("proposer") as proposer, server.client() as approver, SimpleFin({}) as other:
        assert proposer.post(path, json={"token": us.token()}).status_code == 403
        assert approver.post(path, json={"token": other.token()}).json()["error"]["code"] == "server-not-allowed"
        assert other.requests == []
        replies = [approver.post(path, json={"token": us.token()}), proposer.get("/ledgers/home/feeds")]
        assert all("Bank Checking" in reply.text and us.password not in reply.text for reply in replies)
        assert approver.delete("/ledgers/home/feeds/api").status_code == 200


@pytest.mark.browser
def test_both_providers_are_connected_in_the_browser(served, browser):  # noqa: F811
    server, us, eu, main = served
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.goto(server.sign_in_link)
        page.get_by_role("link", name="Feeds").click()
        form = page.locator("[data-action=simplefin]")
        form.get_by_label("A name").fill("us")
        form.get_by_label("Setup token").fill(us.token())
        form.get_by_role("button").click()
        page.get_by_role("button", name="Confirm these accounts").click()
        page.get_by_text("Suggested, not yet").wait_for(state="detached")

        page.get_by_text("Connect with Enable Banking").click()
        form = page.locator("[data-action=enable-banking]")
        for name, value in {"feed": "eu", "application": eu.APPLICATION, "bank": "Fjord Bank", "country": "FI"}.items():
            form.locator(f"[name={name}]").fill(value)
        form.get_by_label("Private key").set_input_files({"name": "k.pem", "mimeType": "", "buffer": pem().encode()})
        form.get_by_role("button", name="Go to the bank").click()
        page.get_by_role("link", name="Allow").click()  # on another site, so the return carries no cookie
        assert page.get_by_label("Account for Savings").input_value() == "Assets:Savings"

        page.get_by_role("button", name="Fetch now").click()
        page.get_by_text("JUNIPER COFFEE 12").first.wait_for()
        page.goto(f"{server.url}/ledgers/home/feeds")
        page.get_by_text("<b>HOLD</b>").wait_for()
        assert us.password not in page.content() + server.log.read_text()

        with server.client() as approver:
            assert approver.post("/ledgers/home/feed-sync", json={"apply": "all"}).json()["commit"]
        page.get_by_label("Account for Bank Checking").select_option("Liabilities:Card")
        page.get_by_label("us", exact=True).get_by_role("button", name="Confirm these accounts").click()
        page.get_by_role("button", name="Keep them").wait_for()
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Take them back from Assets:Bank").click()
        page.get_by_text("An earlier link left").wait_for(state="detached")
        assert "JUNIPER COFFEE 12" not in main.read_text()
