"""Plugins and importers that are installed in the environment of the user's own bean-check, and not in ours."""

import os
import re
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from ledger_agents import user_packages
from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.shell import quoted
from ledger_agents.ledger.load import load_books
from ledger_agents.service.reconcile import reconcile
from tests.service.helpers import COFFEE, LEDGER, statement
from tests.statements.helpers import read, refusal
from tests.statements.test_importers import PDF, SCRIPT

PLUGIN = """
from beancount.core.data import Note
__plugins__ = ["run"]
def run(entries, options):
    return [*entries, Note(entries[0].meta, entries[0].date, "Assets:Bank", "the plugin ran", None, None)], []
"""
BEAN_CHECK = "bean-check.exe" if sys.platform == "win32" else "bean-check"


class Environment:
    def __init__(self, folder):
        venv.create(folder, symlinks=sys.platform != "win32")
        paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
        self.programs, self.packages = Path(paths["scripts"]), Path(paths["purelib"])
        self.python = self.programs / BEAN_CHECK.replace("bean-check", "python")
        self.add_bean_check(self.programs, self.python)

    def add_bean_check(self, folder, interpreter):
        (folder / BEAN_CHECK).write_bytes(os.fsencode(f"#!{interpreter}\nraise SystemExit\n"))
        (folder / BEAN_CHECK).chmod(0o755)


@pytest.fixture
def theirs(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "nothing"))
    monkeypatch.delenv(user_packages.SETTING, raising=False)
    yield Environment(tmp_path / "their books")
    for name in [name for name in sys.modules if name.startswith("their_")]:
        del sys.modules[name]


def loaded(folder, plugin="their_plugin"):
    (folder / "main.beancount").write_text(f'option "insert_pythonpath" "TRUE"\nplugin "{plugin}"\n{LEDGER}')
    return load_books(str(folder / "main.beancount"))


@pytest.mark.parametrize("how", ["activated", "user scripts", "wrapper", "setting", "editable", "needed by own file"])
def test_a_plugin_that_the_users_bean_check_has_is_run(theirs, tmp_path, monkeypatch, how):
    folder, programs, plugin = theirs.packages, theirs.programs, "their_plugin"
    if how == "user scripts":
        theirs.add_bean_check(programs := tmp_path, theirs.python)
    elif how == "wrapper":
        theirs.add_bean_check(programs, "/usr/bin/env bash")
    elif how == "editable":
        (folder := tmp_path / "source").mkdir()
        (theirs.packages / "their_plugin.pth").write_text(str(folder))
    elif how == "needed by own file":
        (tmp_path / f"{(plugin := 'their_own')}.py").write_text("from their_plugin import __plugins__, run")
    (folder / "their_plugin.py").write_text(PLUGIN)
    if how == "setting":
        monkeypatch.setenv(user_packages.SETTING, str(programs / BEAN_CHECK))
    else:
        monkeypatch.setenv("PATH", str(programs))
    path = list(sys.path)
    books = loaded(tmp_path, plugin)
    assert "the plugin ran" in repr(books.directives) and not books.errors and sys.path == path


def test_our_own_packages_come_first(theirs, monkeypatch):
    monkeypatch.setenv("PATH", str(theirs.programs))
    ours = list(sys.path)
    with user_packages.visible():
        assert sys.path[: len(ours)] == ours and str(theirs.packages) in sys.path[len(ours) :]


def test_a_missing_plugin_is_named_once_and_leaves_nothing_blocked(theirs, client):
    client.main.write_text(f'option "insert_pythonpath" "TRUE"\nplugin "their_plugin"\n{LEDGER}')
    with pytest.raises(Refusal) as refused:
        reconcile(client.ledger, [statement(COFFEE)], "all", "ann")
    assert refused.value.code == "missing-plugin"
    assert refused.value.message.count(user_packages.install_command("their_plugin")) == 1
    (client.folder / "their_plugin.py").write_text(PLUGIN)
    assert reconcile(client.ledger, [statement(COFFEE)], "all", "ann").commit


def test_a_package_that_was_built_for_another_python_is_named_as_it_is_published(theirs, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(theirs.programs))
    (theirs.packages / "their_plugin.py").write_text("import their_fast")
    (theirs.packages / "their_fast.py").write_text("raise ImportError('undefined symbol')")
    (about := theirs.packages / "fast_maths-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: fast-maths\nVersion: 1\n")
    (about / "top_level.txt").write_text("their_fast\n")
    with pytest.raises(Refusal, match=re.escape(user_packages.install_command("fast-maths")) + "$"):
        loaded(tmp_path)


def test_a_plugin_of_beancount_2_is_not_mended_by_an_install(theirs, tmp_path):
    with pytest.raises(Refusal, match="meant for Beancount 3"):
        loaded(tmp_path, "beancount.plugins.forecast")


def test_a_setting_that_names_no_program_is_refused(theirs, tmp_path, monkeypatch):
    monkeypatch.setenv(user_packages.SETTING, str(tmp_path / "gone"))
    with pytest.raises(Refusal, match="is no program"):
        loaded(tmp_path)


def test_an_importer_finds_its_packages_or_is_told_how(theirs, tmp_path, monkeypatch):
    (script := tmp_path / "import.py").write_text(f"import their_bank\n{SCRIPT}CONFIG = [Letters()]")
    (theirs.packages / "their_bank.py").write_text("")
    assert refusal(PDF, importers=script).message.endswith(user_packages.install_command("their_bank"))
    monkeypatch.setenv("PATH", str(theirs.programs))
    assert read(PDF, importers=script).format.startswith("importer")


def test_an_extras_command_names_this_python_and_the_extras_packages():
    command = user_packages.extra_command("ocr")
    assert quoted(sys.executable) in command and "rapidocr" in command and "openai" not in command
