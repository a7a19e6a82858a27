"""The import contracts in pyproject.toml catch what they are meant to catch."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = (ROOT / "ledger_agents", ROOT / "api" / "ledger_agents_api")
BREACHES = {
    "Only a run hands the commit function to the writer": ("service", "ledger_agents.commit.commit"),
    "Only the commit and the inbox's archive touch the disk": ("agents", "ledger_agents.commit.filesystem"),
    "Only the reviewer and the commit know the reviewer's pass": ("service", "ledger_agents.domain.review_pass"),
    "Only agents send agents' messages": ("service", "ledger_agents.agents.messages"),
    "Only the chat and the language model's client use AutoGen": ("service", "autogen_core"),
    "The proof is independent of matching": ("checks/proof", "ledger_agents.matching"),
    "Imports run one way": ("domain", "ledger_agents.store"),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """What lint-imports says of a copy of the source with every breach in it."""
    copy = tmp_path_factory.mktemp("source")
    for package in PACKAGES:
        shutil.copytree(package, copy / package.name, ignore=shutil.ignore_patterns("__pycache__"))
    for number, (package, imported) in enumerate(BREACHES.values()):
        (copy / "ledger_agents" / package / f"breach_{number}.py").write_text(f"import {imported}\n")
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache", "--config", ROOT / "pyproject.toml"]
    env = os.environ | {"COLUMNS": "200"}
    return subprocess.run(command, cwd=copy, env=env, capture_output=True, text=True, check=False).stdout


@pytest.mark.parametrize("contract", BREACHES)
def test_a_forbidden_import_breaks_its_contract(report, contract):
    assert f"{contract} BROKEN" in report


def test_only_the_reviewer_builds_a_pass():
    builds = re.compile(r"(?<!class )\bReviewPass\(|review_pass\.replace\(")
    files = [file for package in PACKAGES for file in package.rglob("*.py") if builds.search(file.read_text())]
    assert files == [ROOT / "ledger_agents" / "agents" / "reviewer.py"]
