"""The operating system's user. Every command imports this module, so it imports nothing heavy."""

import getpass
import os


def user() -> str:
    """Returns the audit log's name for the person at the terminal.

    The sign-in link uses the same name, so that `separate_approver` sees one person.
    """
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return f"uid-{os.getuid()}"
