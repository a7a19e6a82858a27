import importlib
import re
from pathlib import Path

from ledger_agents.settings import FromEnvironment

ROOT = Path(__file__).parents[2]


def subclasses(parent):
    return [each for child in parent.__subclasses__() for each in (child, *subclasses(child))]


def test_the_operating_page_lists_every_setting_and_no_other():
    for top, package in (ROOT, "ledger_agents"), (ROOT / "api", "ledger_agents_api"):
        for path in (top / package).rglob("*.py"):
            if re.search(r"^class \w*Settings\(", path.read_text(), re.MULTILINE):
                importlib.import_module(".".join(path.relative_to(top).with_suffix("").parts))
    declared = {name.upper() for settings in subclasses(FromEnvironment) for name in settings.model_fields}
    table = (ROOT / "docs" / "operating.md").read_text().partition("## Settings")[2]
    assert set(re.findall(r"^\| `([A-Z_]+)` \|", table, re.MULTILINE)) == declared
