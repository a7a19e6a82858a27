"""Starts and stops Beancount's child processes. The module imports little, so that a child can start early."""

import contextlib
import subprocess
import sys

Child = subprocess.Popen[bytes]
_MOST_SPARE = 2

_spare: list[Child] = []
"""Children that never ran a plugin. They hold no state, so the next ledger need not wait for a new one."""


def take() -> Child:
    with contextlib.suppress(IndexError):
        while (child := _spare.pop()).poll() is not None:
            stop(child)
        return child
    # -P: a file in the working folder must not shadow a module.
    command = [sys.executable, "-P", "-m", "ledger_agents.ledger.subprocess_main"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def keep_spare(child: Child) -> None:
    if len(_spare) < _MOST_SPARE:
        _spare.append(child)
    else:
        stop(child)


def stop(child: Child) -> None:
    child.kill()
    with contextlib.suppress(OSError), child:  # closes the pipes, which may be broken, and reaps it
        pass
