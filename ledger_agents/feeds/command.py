"""Runs a user's own downloader, without a shell. Its arguments and errors may hold passwords, and are not shown."""

import os
import shlex
import shutil
import subprocess
import tempfile

from ledger_agents.domain import shell
from ledger_agents.domain.errors import Refusal
from ledger_agents.feeds.settings import FeedSettings
from ledger_agents.settings import PREFIX

OUTPUT = "output"  # the id of a command's only account
_SHELL_OPERATORS = {"|", "||", "&&", "<", ">", ">>", "2>", "2>&1"}
_BY_HAND = "Run it by hand to see why."


def resolved(command: str) -> str:
    """Returns the command with its program's full path, since a night has another PATH and folder.

    It is stored with POSIX quotes on every system.
    """
    try:
        program, *arguments = shell.split(command)
    except ValueError:
        raise Refusal("bad-command", "The command is empty, or has an unclosed quote. Correct it.") from None
    if operator := next((word for word in arguments if word in _SHELL_OPERATORS), None):
        remedy = "Put it in a script, or give it as sh -c '...'."
        raise Refusal("bad-command", f"The command runs without a shell, so {operator} does not work. {remedy}")
    if not (path := shutil.which(os.path.expanduser(program))):
        raise Refusal("bad-command", "The command's first word is no program that can be run. Give its full path.")
    return shlex.join([os.path.abspath(path), *arguments])


def output_of(command: str, folder: str) -> bytes:
    """Runs the command in the folder, and returns its standard output."""
    seconds = FeedSettings.read().feed_timeout_seconds
    environment = {name: value for name, value in os.environ.items() if not name.startswith(PREFIX)}
    with tempfile.TemporaryFile() as output:  # a pipe would wait for any child that the command leaves behind
        try:
            status = subprocess.run(
                shlex.split(command),
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=seconds,
            ).returncode
        except subprocess.TimeoutExpired:
            raise Refusal("timeout", f"The command was stopped after {seconds:g} seconds. {_BY_HAND}") from None
        except OSError as error:
            raise Refusal("command-failed", f"The command cannot start: {error.strerror}. {_BY_HAND}") from None
        if status:
            raise Refusal("command-failed", f"The command ended with status {status}. {_BY_HAND}")
        output.seek(0)
        data = output.read()
    if not data.strip():
        raise Refusal("empty-reply", "The command printed nothing. Have it print the statement to standard output.")
    return data
