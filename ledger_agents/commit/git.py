"""Records a write as one git commit of just its files. The ledger is written by then, so a failure is only a note."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from ledger_agents.commit.journal import WritePlan
from ledger_agents.store.audit import storable

_SECONDS = 120  # hooks run as for any other commit


def commit_files(plan: WritePlan, message: str) -> list[str]:
    failure = commit_paths({file.target: bool(file.new) for file in plan.files}, message)
    return [f"The ledger was written, but git did not commit it: {failure}"] if failure else []


def commit_paths(exists: Mapping[str, bool], message: str) -> str:
    """Commits the files, each given with whether it exists. Returns why git failed, or "" if it did not."""
    try:
        repositories: dict[str, list[str]] = defaultdict(list)
        for path in exists:
            folder = next(filter(Path.is_dir, Path(path).parents))  # an undo removes the folders that it empties
            top = _git(str(folder), "rev-parse", "--show-toplevel").removesuffix("\n")
            if exists[path] or _git(top, "ls-files", "--", path):  # git has never heard of some removed files
                repositories[top].append(path)
        for top, paths in repositories.items():
            _git(top, "add", "--", *paths)
            if _git(top, "diff", "--cached", "--name-only", "--", *paths):
                _git(top, "commit", "--quiet", "--only", "--file=-", "--", *paths, given=storable(message))
    except subprocess.CalledProcessError as error:
        return " ".join(os.fsdecode(error.stderr or error.stdout).split()) or str(error)
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return ""


def _git(folder: str, *arguments: str, given: str = "") -> str:
    command = ["git", "--literal-pathspecs", *arguments]
    done = subprocess.run(command, cwd=folder, input=given.encode(), capture_output=True, check=True, timeout=_SECONDS)
    return os.fsdecode(done.stdout)
