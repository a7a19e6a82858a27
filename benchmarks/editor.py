"""The editor on a large ledger, in Chromium: the time from a keystroke until the reviewer's findings are painted."""

import statistics
import tempfile
from pathlib import Path

from benchmarks.books import ACCOUNT, write_sample
from benchmarks.timing import target
from tests.browser import PATIENCE_MS, chromium
from tests.server import serving

TRANSACTIONS, LINES, KEY_MS = 10_000, 60, 150

_CLOCK = """addEventListener("keydown", ({ timeStamp }) => {
  window.judged = new Promise((done) => {
    const painted = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
    new MutationObserver(painted).observe(document.querySelector("#editor .verdict"), { childList: true });
  });
}, true);"""


def main() -> bool:
    with tempfile.TemporaryDirectory() as name, serving(folder := Path(name)) as server, chromium() as browser:
        sample = write_sample(folder, TRANSACTIONS, LINES)
        server.add("books", sample.main)
        files = {"files": ("new.csv", sample.statement.read_bytes())}
        server.client().post("/ledgers/books/runs", files=files, data={"account": ACCOUNT}).raise_for_status()
        page = browser.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.goto(server.sign_in_link)
        page.get_by_role("heading", name="Ledgers").wait_for()
        page.goto(f"{server.url}/ledgers/books")
        page.locator("tr[data-detail] .sum").first.click()
        page.keyboard.press("e")
        page.get_by_label("Account of posting 3").fill("Income:Salary")
        page.get_by_label("Amount of posting 2").fill("")
        page.get_by_label("Amount of posting 3").fill("-1")
        page.wait_for_load_state("networkidle")
        page.evaluate(_CLOCK)
        times = []
        for key in ["2", "3", "4", "Backspace", "Backspace", "Backspace"] * 5:
            page.keyboard.press(key)
            times.append(float(page.evaluate("window.judged")))
    median = statistics.median(times)
    said = f"findings follow a key in {median:.0f} ms (fastest {min(times):.0f}, slowest {max(times):.0f})"
    return target(f"{said}, at most {KEY_MS}", median <= KEY_MS)


if __name__ == "__main__":
    raise SystemExit(not main())
