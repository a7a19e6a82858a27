"""The process in which Beancount runs, because a ledger can crash it and its plugins are code."""

import contextlib
import gc
import os
import signal
import sys
from typing import IO

import msgspec

from ledger_agents.domain.errors import Refusal
from ledger_agents.ledger import subprocess_messages as messages
from ledger_agents.ledger.load import load_unchecked


def _answer(request: messages.Load, replies: IO[bytes]) -> None:
    try:
        books, find_errors = load_unchecked(
            request.main, request.overlay, request.plugins, lambda step: messages.send(replies, messages.STARTING, step)
        )
        if request.fingerprint:
            messages.send(replies, messages.CHECKED, books.with_errors(find_errors()).fingerprint())
        else:
            messages.send(replies, messages.LOADED, books)
            messages.send(replies, messages.CHECKED, find_errors())
    except Refusal as refusal:
        messages.send(replies, messages.REFUSED, (refusal.code, refusal.message))
    except (Exception, SystemExit) as error:
        message = f"Beancount or a plugin stopped while loading {request.main}: {error!r}. Run bean-check on it."
        messages.send(replies, messages.REFUSED, ("ledger-crashed", message))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    if sys.platform == "win32":
        import msvcrt

        msvcrt.SetErrorMode(msvcrt.SEM_NOGPFAULTERRORBOX)  # or a crash waits for someone to close its dialog
    # Plugins that print or read must not reach the pipes.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    gc.freeze()
    gc.disable()  # collecting during a load makes it half as slow again
    with contextlib.suppress(EOFError, OSError):  # the parent is gone; Windows reports a broken pipe as EINVAL
        while True:
            _answer(msgspec.msgpack.decode(messages.receive(requests)[1], type=messages.Load), replies)
            gc.collect()
    os._exit(0)


if __name__ == "__main__":
    main()
