"""Printed commands are pasted into the real shells that are installed."""

import json
import shutil
import subprocess
import sys

import pytest

from ledger_agents.domain.shell import quoted, split

WORDS = [
    "main.beancount",
    "my books/main.beancount",
    r"C:\Users\Ann O'Neil\R&D (2026)\main.beancount",
    r"\\server\share$\main.beancount",
    "C:\\my books\\",
    "100% of %PATH% and $HOME",
    'the "best" `books`!',
    "Ann’s “books” $5",
    "amount=Paid,ignore=1",
    "a;b|c>d^e",
    "@home",
    "#1",
    "~",
    "*",
    "bücher",
]
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


@pytest.mark.parametrize(("shell", "program"), [("posix", "sh"), ("cmd", "cmd"), ("powershell", "pwsh")])
def test_every_word_arrives_as_it_was(shell, program, tmp_path):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    (tmp_path / "echo.py").write_text(ECHO)
    line = quoted(sys.executable, "echo.py", *WORDS, shell=shell)
    command = {"posix": ["sh", "-c", line], "cmd": f'cmd /s /c "{line}"', "powershell": ["pwsh", "-c", f"& {line}"]}
    done = subprocess.run(command[shell], cwd=tmp_path, capture_output=True, check=True)
    assert json.loads(done.stdout) == WORDS


def test_a_usual_windows_path_does_not_depend_on_the_guess_of_the_shell():
    path = r"C:\Users\Ann O'Neil\My books\main.beancount"
    assert {quoted(path, shell=shell) for shell in ("posix", "cmd", "powershell")} == {f'"{path}"'}


@pytest.mark.parametrize(
    ("platform", "command", "words"),
    [
        ("win32", r'"C:\Program Files\ed.exe" -w C:\Ann' + "'s", [r"C:\Program Files\ed.exe", "-w", r"C:\Ann's"]),
        ("linux", r"my\ editor -c 'set ft=#x'", ["my editor", "-c", "set ft=#x"]),
    ],
)
def test_an_editor_or_a_downloader_is_split_as_on_its_system(platform, command, words, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        found = split(command)
    assert found == words
