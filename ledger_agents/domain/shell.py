"""Writes commands that can be pasted into the user's shell, and splits commands that the user has written."""

import os
import re
import shlex
import sys
from typing import Literal

Shell = Literal["posix", "cmd", "powershell"]

_BARE = re.compile(r"[\w./-][\w./:=+-]*")
_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'[$`"%!“”„]|\\\\|\\$')  # to any of the shells
_POWERSHELL_QUOTE = re.compile("['‘’‚‛]")


def users_shell() -> Shell:
    """Returns the likely shell. On Windows, Git Bash sets MSYSTEM and cmd sets PROMPT."""
    if sys.platform != "win32" or "MSYSTEM" in os.environ:
        return "posix"
    return "cmd" if "PROMPT" in os.environ else "powershell"


def quoted(*words: object, shell: Shell | None = None) -> str:
    """Returns the words as a part of a command line, with quotes around those that need them."""
    return " ".join(_quoted(str(word), shell or users_shell()) for word in words)


def _quoted(word: str, shell: Shell) -> str:
    if _BARE.fullmatch(word):
        return word
    if shell == "posix" and "'" not in word:
        return f"'{word}'"
    if not _SPECIAL_IN_DOUBLE_QUOTES.search(word):
        return f'"{word}"'  # every shell reads this alike, so a wrong guess of the shell does no harm
    if shell == "powershell":
        return "'" + _POWERSHELL_QUOTE.sub(r"\g<0>\g<0>", word) + "'"
    if shell == "cmd":
        # A backslash before a quote is doubled. Quotes around a percent sign keep it from naming a variable.
        parts = (re.sub(r'(\\+)("|$)', r"\1\1\2", part).replace('"', '""') for part in word.split("%"))
        return "%".join(f'"{part}"' for part in parts)
    return shlex.quote(word)


def split(command: str) -> list[str]:
    """Returns the command's words. Raises `ValueError` for an unclosed quote."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":  # paths are full of backslashes, and an apostrophe is a letter
        words.escape, words.quotes = "", '"'
    return list(words)
