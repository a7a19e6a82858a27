"""Lets plugins and importers use the packages that the user's own `bean-check` has.

`uv tool` and pipx give this program a Python environment of its own, which lacks those packages. They are searched
after the program's own, so Beancount and its other libraries stay the versions that it was installed with.
"""

import json
import os
import re
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ledger_agents.domain.errors import Refusal
from ledger_agents.domain.shell import quoted, users_shell

SETTING = "LEDGER_AGENTS_BEAN_CHECK"  # read here, since Beancount's process has no time to import the settings
_SECONDS = 30
_PYTHON = f"Python {sys.version_info.major}.{sys.version_info.minor}"
_INTERPRETER = re.compile(rb'#! ?"?([^\n\0"]*python[\d.]*(?:\.exe)?)["\s]')  # Windows' launchers hold this line too
_BESIDE = ("python", "python3", "python.exe", "../python.exe")
_IMPORT_ERROR = re.compile(r"^\s*(?:\w+\.)*(?:ModuleNotFound|Import)Error:\s*(.+)", re.MULTILINE)
_PACKAGE_IN_CAUSE = re.compile(r"(?:No module named|from) '(\w+)")
_PACKAGE_IN_TRACEBACK = re.compile(r'File "[^"]*-packages[/\\](\w+)')
_LIST_FOLDERS = (
    "import sys; del sys.path[0]; import json, site; known = site.getsitepackages() + [site.USER_SITE]; "
    "print(json.dumps([folder for folder in sys.path if folder in known]))"
)


@contextmanager
def visible() -> Iterator[None]:
    """Adds the packages of the user's `bean-check` to the end of the import path, for the time of the block."""
    saved = list(sys.path)
    sys.path += _import_path(program) if (program := _bean_check()) else []
    try:
        yield
    finally:
        sys.path[:] = saved


def _bean_check() -> str | None:
    """Returns the `bean-check` that the setting names, or else the first on PATH that is not this environment's."""
    if named := os.environ.get(SETTING):
        if found := shutil.which(os.path.expanduser(named)):
            return found
        raise Refusal("bad-setting", f"{SETTING}: {named} is no program. Give the full path of your bean-check.")
    name = "bean-check.exe" if sys.platform == "win32" else "bean-check"
    programs = (os.path.join(folder, name) for folder in os.get_exec_path() if os.path.isabs(folder))
    own = Path(sys.executable).parent
    return next((each for each in programs if os.access(each, os.X_OK) and Path(each).parent != own), None)


@cache
def _import_path(bean_check: str) -> list[str]:
    """Returns the program's package folders, and the folders of what is installed there as editable."""
    try:
        command = [_python_of(bean_check), "-c", _LIST_FOLDERS]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=_SECONDS)
        folders = json.loads(done.stdout)
    except (OSError, ValueError, subprocess.SubprocessError):
        return []  # a broken bean-check must not stop a ledger that needs nothing from it
    saved = list(sys.path)
    for folder in folders:
        site.addsitedir(folder)
    added, sys.path[:] = [folder for folder in sys.path if folder not in saved], saved
    return added


def _python_of(program: str) -> str:
    """Returns the Python that the program names, or else the one beside it, as for a wrapper script of pyenv."""
    real = Path(program).resolve()
    named = [os.fsdecode(path) for path in _INTERPRETER.findall(real.read_bytes())]
    for python in [*named, *(str(real.parent / name) for name in _BESIDE)]:
        if os.path.isfile(python):
            return python
    raise FileNotFoundError(program)


def install_command(*packages: str) -> str:
    """Returns the command that adds packages to this program's environment. One that uv made has no pip."""
    pip = find_spec("pip")
    if not (pip and pip.origin and Path(pip.origin).is_relative_to(sys.prefix)):
        return quoted("uv", "pip", "install", "--python", sys.executable, *packages)
    command = quoted(sys.executable, "-m", "pip", "install", *packages)
    return f"& {command}" if users_shell() == "powershell" else command  # or else a quoted program is only a string


def extra_command(extra: str) -> str:
    """Returns the command that installs the packages of one of this program's extras."""
    from importlib.metadata import requires

    listed = (requirement.partition(";") for requirement in requires("ledger-agents") or ())
    return install_command(*(name.strip() for name, _, marker in listed if re.search(rf"extra == .{extra}\b", marker)))


def explain_failed_import(traceback: str, own_file: str) -> str:
    """Returns the cause and the remedy of a failed import, or nothing if the traceback shows another error.

    `own_file` is the remedy for a module that is the user's own file.
    """
    if not (causes := _IMPORT_ERROR.findall(traceback)):
        return ""
    cause = causes[-1].strip().rstrip(".")
    packages = _PACKAGE_IN_CAUSE.findall(cause) or _PACKAGE_IN_TRACEBACK.findall(traceback)
    packages = [name for name in packages if name != "ledger_agents"]
    return f"{cause}. {_remedy(packages[-1], own_file) if packages else 'Correct it.'}"


def _remedy(top: str, own_file: str) -> str:
    from importlib.metadata import packages_distributions

    program = _bean_check()
    with visible():
        packages, is_there = packages_distributions().get(top), find_spec(top)
    if packages and not find_spec(top):
        remedy = f"Install it there too: {install_command(packages[0])}"
        return f"{program} has it, but it does not load in the {_PYTHON} of ledger-agents. {remedy}"
    if is_there:
        return f"The installed {top} lacks it. Check its name, and that it is meant for Beancount 3 and {_PYTHON}."
    searched = f"It is not among the packages of {program} either." if program else "No other bean-check is on PATH."
    return (
        f"{searched} If your bean-check finds it, activate that environment, or set {SETTING} to that program's path. "
        f"If it is a file of your own, {own_file}. If it is a published package of that name: {install_command(top)}"
    )
