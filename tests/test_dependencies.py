"""Every package that the product imports is declared, and not merely installed as some other package's dependency."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
OUR_PACKAGES = {"ledger_agents", "ledger_agents_api"}


def normalized(requirement):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def imported_packages():
    for folder in ("ledger_agents", "api", "alembic"):
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from (alias.name.partition(".")[0] for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    yield node.module.partition(".")[0]


def test_every_imported_package_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    declared = {normalized(requirement) for group in groups for requirement in group}
    providers = packages_distributions()  # an extra that is not installed goes by the name that is imported
    third_party = set(imported_packages()) - sys.stdlib_module_names - OUR_PACKAGES

    assert "beancount" in third_party
    assert {name for name in third_party if declared.isdisjoint(map(normalized, providers.get(name, [name])))} == set()
