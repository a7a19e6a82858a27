"""Edits a proposal's entry in the user's own editor."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from ledger_agents.cli.common import interactive, plain
from ledger_agents.domain import shell
from ledger_agents.domain.errors import Refusal
from ledger_agents.service.edit import Edit, edit
from ledger_agents.service.editor import EntryText, entry_text, tried_text
from ledger_agents.service.schemas import DecisionDocument
from ledger_agents.service.workspace import Ledger

_NOTE = ";; "
_HELP = "Keep the bank's posting, and change anything else. An empty file cancels. Lines like this one are dropped."


def edit_in_editor(ledger: Ledger, name: str, actor: str) -> DecisionDocument:
    """Opens the editor again, with the reason, for as long as the text is changed but cannot be taken."""
    first = entry_text(ledger, name)
    text, notes = first.text, [_HELP, *_findings(first)]
    while True:
        shown, text = text, _edited(text, notes)
        if not text.strip() or text == first.text:
            raise Refusal("no-edit", "The entry was left as it is.")
        try:
            tried = tried_text(ledger, name, text, actor)
            if text == shown or not interactive() or all(finding.verdict != "block" for finding in tried.findings):
                return edit(ledger, name, first.version, Edit(text=text), actor)
            notes = [*_findings(tried), "Correct it, or save it unchanged to keep it blocked."]
        except Refusal as refusal:
            if text == shown or not interactive() or refusal.code == "changed":
                refusal.message += f"\nNothing was changed. Your text was:\n{text}"
                raise
            notes = [*refusal.message.splitlines(), "Correct it, or save it unchanged to give up."]


def _findings(entry: EntryText) -> list[str]:
    return [f"{finding.verdict} {finding.rule}: {finding.message} {finding.remedy}" for finding in entry.findings]


def _edited(text: str, notes: list[str]) -> str:
    """Runs the editor on the text. The notes stand below it, so that their line numbers are the editor's."""
    default = "notepad" if sys.platform == "win32" else "vi"
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not chosen and not interactive():
        raise Refusal("no-editor", "There is no terminal and no $EDITOR. Give `edit` an option, such as --text.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "entry.beancount")
        path.write_text(text + "\n" + "".join(f"{_NOTE}{' '.join(plain(n).split())}\n" for n in notes), "utf-8")
        try:
            subprocess.run([*shell.split(chosen or default), str(path)], check=True)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            raise Refusal("no-editor", f"The editor failed: {error}. Set $EDITOR, or use `edit --text`.") from None
        lines = path.read_text("utf-8-sig", "replace").splitlines()
    return "\n".join(line for line in lines if not line.startswith(_NOTE)).rstrip() + "\n"
