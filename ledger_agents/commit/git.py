"""Records a write as one git commit of just its files. The ledger is written by then, so a failure is only a note."""

import os
import subprocess
from collections import defaultdict

from ledger_agents.commit.journal import WritePlan
from ledger_agents.store.audit import storable

_SECONDS = 120  # hooks run as for any other commit


def commit_files(plan: WritePlan, message: str) -> list[str]:
    try:
        repositories: dict[str, list[str]] = defaultdict(list)
        for file in plan.files:
            top = _git(os.path.dirname(file.target), "rev-parse", "--show-toplevel").removesuffix("\n")
            if file.new or _git(top, "ls-files", "--", file.target):  # git has never heard of some removed files
                repositories[top].append(file.target)
        for top, paths in repositories.items():
            _git(top, "add", "--", *paths)
            if _git(top, "diff", "--cached", "--name-only", "--", *paths):
                _git(top, "commit", "--quiet", "--only", "--file=-", "--", *paths, given=storable(message))
    except subprocess.CalledProcessError as error:
        reason = " ".join(os.fsdecode(error.stderr or error.stdout).split())
    except (OSError, subprocess.TimeoutExpired) as error:
        reason = str(error)
    else:
        return []
    return [f"The ledger was written, but git did not commit it: {reason}"]


def _git(folder: str, *arguments: str, given: str = "") -> str:
    command = ["git", "--literal-pathspecs", *arguments]
    done = subprocess.run(command, cwd=folder, input=given.encode(), capture_output=True, check=True, timeout=_SECONDS)
    return os.fsdecode(done.stdout)
